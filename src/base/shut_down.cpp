#include "base/shut_down.h"

#include <mutex>
#include <vector>

namespace hivemend {
namespace {

std::mutex endings_mutex;
std::vector<void (*)()> endings;

}  // namespace

void AtShutDown(void (*end)()) {
  const std::scoped_lock lock(endings_mutex);
  endings.push_back(end);
}

void ShutDown() {
  const std::scoped_lock lock(endings_mutex);
  for (const auto end : endings) end();
}

}  // namespace hivemend
