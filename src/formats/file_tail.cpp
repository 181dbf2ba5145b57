#include "formats/file_tail.h"

#include "base/wording.h"

namespace hivemend {

Result<FileTail> FileTail::Read(const InputFile& file, std::size_t first_read) {
  const std::uint64_t size = std::min<std::uint64_t>(file.Size(), first_read);
  HM_ASSIGN(std::string bytes, file.Read(file.Size() - size, size));
  return FileTail(file, std::move(bytes));
}

Result<std::string_view> FileTail::Footer(std::uint64_t size, std::size_t from_end) {
  if (size > file_->Size() || size + from_end > file_->Size()) {
    return Invalid("its footer claims {}, more than the file holds", ByteSize(size));
  }
  if (size > kMaxFooter)
    return Unsupported("its footer of {} is over the limit of {}", ByteSize(size), ByteSize(kMaxFooter));
  needed_ = std::max(needed_, size + from_end);
  if (size + from_end > bytes_.size()) {
    HM_ASSIGN(const std::string front, file_->Read(file_->Size() - size - from_end, size + from_end - bytes_.size()));
    bytes_.insert(0, front);
  }
  return bytes().substr(bytes_.size() - size - from_end, size);
}

// It grows at once and shrinks slowly: a second read costs more than a longer first one.
void TailSizer::See(const FileTail& tail) {
  constexpr std::size_t kLongest = std::size_t{4} << 20;
  const std::size_t wanted = std::min(tail.needed() + tail.needed() / 8, kLongest);
  const std::size_t size = size_;
  if (tail.needed() > size || wanted < size - size / 8) size_ = std::max(wanted, size - size / 32);
}

}  // namespace hivemend
