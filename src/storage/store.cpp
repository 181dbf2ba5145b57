#include "storage/store.h"

#include <algorithm>

namespace hivemend {

Result<std::string> InputFile::Read(std::uint64_t offset, std::uint64_t size) const {
  if (offset > Size() || size > Size() - offset) return Invalid("it points past its own end");
  std::string bytes;
  Status status;
  bytes.resize_and_overwrite(size, [&](char* buffer, std::size_t /*capacity*/) {
    status = ReadInto(offset, size, buffer);
    return size;
  });
  HM_TRY(status);
  return bytes;
}

ByteSource InputFile::Source() const {
  return [this, offset = std::uint64_t{0}] mutable {
    const std::uint64_t size = std::min(std::clamp<std::uint64_t>(offset, 16 << 10, 1 << 20), Size() - offset);
    offset += size;
    return Read(offset - size, size);
  };
}

}  // namespace hivemend
