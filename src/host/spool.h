#pragma once

#include <cstdint>
#include <string>

#include "base/result.h"
#include "host/descriptor.h"

namespace hivemend {

/// A local file that is written from its start, and can be read meanwhile.
class Spool {
 public:
  /// Replaces what is there. Only its owner may read it.
  static Result<Spool> At(const std::string& path);
  /// In TMPDIR, with no name, so that a kill leaves nothing behind.
  static Result<Spool> Temporary();

  Status Append(std::string_view bytes);
  Status ReadInto(std::uint64_t offset, std::size_t size, char* buffer) const;

  std::uint64_t size() const { return size_; }
  int descriptor() const { return *descriptor_; }

 private:
  Spool(int descriptor, std::string name);

  SharedDescriptor descriptor_;
  std::string name_;
  std::uint64_t size_ = 0;
};

}  // namespace hivemend
