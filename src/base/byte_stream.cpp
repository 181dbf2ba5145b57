#include "base/byte_stream.h"

#include "base/wording.h"

namespace hivemend {

ByteSource SourceOf(std::string bytes) {
  return [bytes = std::move(bytes)] mutable -> Result<std::string> { return std::exchange(bytes, {}); };
}

Result<std::string_view> ByteStream::Peek(std::size_t size) {
  while (buffer_.size() - start_ < size && !ended_) {
    if (buffer_.size() - start_ > kMaxRecord) return Unsupported("a record is longer than {}", ByteSize(kMaxRecord));
    HM_ASSIGN(const std::string piece, source_());
    ended_ = piece.empty();
    buffer_.erase(0, std::exchange(start_, 0)).append(piece);
  }
  return std::string_view(buffer_).substr(start_);
}

Result<std::string_view> ByteStream::Take(std::size_t size) {
  HM_ASSIGN(const std::string_view bytes, Peek(size));
  if (bytes.size() < size) return Invalid("the data ends in the middle of a record");
  Skip(size);
  return bytes.substr(0, size);
}

Result<std::string_view> ByteStream::TakeRest() {
  HM_ASSIGN(const std::string_view bytes, Peek(SIZE_MAX));
  Skip(bytes.size());
  return bytes;
}

ByteSource ByteStream::Release() && {
  return [buffered = buffer_.substr(start_), source = std::move(source_)] mutable -> Result<std::string> {
    if (!buffered.empty()) return std::exchange(buffered, {});
    return source();
  };
}

}  // namespace hivemend
