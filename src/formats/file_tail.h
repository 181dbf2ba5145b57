#pragma once

#include <algorithm>
#include <atomic>
#include <string>
#include <string_view>

#include "storage/store.h"

namespace hivemend {

/// The end of a file, where Parquet and ORC keep their footers.
class FileTail {
 public:
  /// One read of this much nearly always holds the whole footer.
  static constexpr std::size_t kFirstRead = std::size_t{16} << 10;
  /// Larger footers are refused before they are read.
  static constexpr std::size_t kMaxFooter = std::size_t{64} << 20;

  static Result<FileTail> Read(const InputFile& file, std::size_t first_read = kFirstRead);

  /// How much of the end of the file has been asked for.
  std::size_t needed() const { return needed_; }

  std::string_view bytes() const { return bytes_; }
  /// The `size` bytes that end `from_end` bytes before the end of the file, read now if they have not been.
  Result<std::string_view> Footer(std::uint64_t size, std::size_t from_end);

 private:
  FileTail(const InputFile& file, std::string bytes) : file_(&file), bytes_(std::move(bytes)) {}

  const InputFile* file_;
  std::string bytes_;
  std::size_t needed_ = 0;
};

/// Learns how long one table's footers are, so that a single read holds the next one and little more.
class TailSizer {
 public:
  std::size_t FirstRead(const InputFile& file) const { return std::max(file.CheapRead(), size_.load()); }
  void See(const FileTail& tail);

 private:
  std::atomic<std::size_t> size_ = FileTail::kFirstRead;
};

}  // namespace hivemend
