#pragma once

#include <atomic>
#include <cstddef>
#include <functional>

namespace hivemend {

/// A budget of threads shared by nested loops. The threads that a loop over tables no longer needs go to the loops
/// over the partitions and files of the tables that are left.
class Workers {
 public:
  explicit Workers(int threads) : idle_(threads - 1) {}

  /// Calls `task` once for each index below `count`, from any thread, and returns when all are done.
  void ForEach(std::size_t count, const std::function<void(std::size_t)>& task);

 private:
  bool TakeIdle();

  std::atomic<int> idle_;
};

}  // namespace hivemend
