#include "base/workers.h"

#include <future>
#include <vector>

namespace hivemend {

bool Workers::TakeIdle() {
  for (int idle = idle_.load(); idle > 0;) {
    if (idle_.compare_exchange_weak(idle, idle - 1)) return true;
  }
  return false;
}

void Workers::ForEach(std::size_t count, const std::function<void(std::size_t)>& task) {
  std::atomic<std::size_t> next = 0;
  const auto help = [&] {
    for (std::size_t index = next++; index < count; index = next++) task(index);
    ++idle_;
  };
  std::vector<std::future<void>> helpers;
  for (std::size_t index = next++; index < count; index = next++) {
    try {
      while (next < count && helpers.size() + 1 < count && TakeIdle())
        helpers.push_back(std::async(std::launch::async, help));
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the budget is one less, and the others do its
                                          // share.
    }
    task(index);
  }
  if (helpers.empty()) return;
  ++idle_;  // This thread only waits now, so an inner loop may start another in its place.
  for (std::future<void>& helper : helpers) helper.wait();
  --idle_;
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace hivemend
