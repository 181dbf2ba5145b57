#pragma once

#include <string_view>

#include "storage/store.h"

namespace hivemend {

/// Bytes in memory, which must outlive it.
class MemoryFile : public InputFile {
 public:
  explicit MemoryFile(std::string_view bytes) : bytes_(bytes) {}

  std::uint64_t Size() const override { return bytes_.size(); }
  std::size_t CheapRead() const override { return kLocalPage; }
  Status ReadInto(std::uint64_t offset, std::size_t size, char* buffer) const override {
    bytes_.copy(buffer, size, offset);
    return {};
  }

 private:
  std::string_view bytes_;
};

}  // namespace hivemend
