#pragma once

#include <memory>
#include <string>

#include "base/result.h"

namespace hivemend {

/// A new directory that only this user can enter. It goes, with all in it, when its last copy does.
class ScratchDirectory {
 public:
  /// In TMPDIR if no parent is given.
  static Result<ScratchDirectory> Make(const std::string& parent);

  const std::string& path() const { return *path_; }
  std::string Child(const std::string& name) const { return *path_ + "/" + name; }

 private:
  std::shared_ptr<const std::string> path_;
};

}  // namespace hivemend
