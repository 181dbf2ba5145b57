#include "access_log.h"

namespace hivemend {

AccessLog::Hook AccessLog::Failing(std::string prefix, ErrorKind kind) {
  return [prefix = std::move(prefix), kind](const std::string& access) -> Status {
    if (access.starts_with(prefix)) return Fail(kind, "injected fault");
    return {};
  };
}

Status AccessLog::Read(const std::string& access) {
  {
    const std::scoped_lock lock(mutex_);
    all_.push_back(access);
  }
  return before ? before(access) : Status();
}

Status AccessLog::Change(const std::string& access, const std::function<Status()>& make) {
  HM_TRY(Read(access));
  HM_TRY(make());
  {
    const std::scoped_lock lock(mutex_);
    changes_.push_back(access);
  }
  return after ? after(access) : Status();
}

Strings AccessLog::StartingWith(std::string_view prefix) const {
  const std::scoped_lock lock(mutex_);
  Strings found = all_;
  std::erase_if(found, [&](const std::string& access) { return !access.starts_with(prefix); });
  return found;
}

Strings AccessLog::changes() const {
  const std::scoped_lock lock(mutex_);
  return changes_;
}

void AccessLog::Clear() {
  const std::scoped_lock lock(mutex_);
  all_.clear();
  changes_.clear();
}

}  // namespace hivemend
