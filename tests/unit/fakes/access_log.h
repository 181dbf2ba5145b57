#pragma once

#include <functional>
#include <mutex>

#include "base/result.h"
#include "base/text.h"

namespace hivemend {

/// What was asked of the fakes, as lines such as "list /a/b" and "alter shop.orders". A test injects its faults here.
class AccessLog {
 public:
  using Hook = std::function<Status(const std::string& access)>;

  /// Called before each access. Its failure takes the access's place.
  Hook before;
  /// Called after each change has been made. Its failure stands for an answer that was lost.
  Hook after;

  /// A hook that fails the accesses which start with `prefix`.
  static Hook Failing(std::string prefix, ErrorKind kind = ErrorKind::kUnreadable);

  Status Read(const std::string& access);
  Status Change(const std::string& access, const std::function<Status()>& make);

  Strings StartingWith(std::string_view prefix) const;
  Strings changes() const;
  void Clear();

 private:
  mutable std::mutex mutex_;
  Strings all_;
  Strings changes_;
};

}  // namespace hivemend
