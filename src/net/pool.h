#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace hivemend {

/// Idle connections, kept for the next thread that needs one.
template <typename Connection>
class Pool {
 public:
  /// Null when none is idle.
  std::unique_ptr<Connection> Take() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return nullptr;
    std::unique_ptr<Connection> connection = std::move(idle_.back());
    idle_.pop_back();
    return connection;
  }

  void Return(std::unique_ptr<Connection> connection) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(connection));
  }

  void Clear() {
    const std::scoped_lock lock(mutex_);
    idle_.clear();
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Connection>> idle_;
};

}  // namespace hivemend
