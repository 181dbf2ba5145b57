#include "base/module.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <future>
#include <thread>

#include "base/fatal.h"
#include "base/text.h"

namespace hivemend {

namespace {

const void* Open(std::string_view name) {
  // The release is in the name, so that a long run never loads a part of the one that replaced it.
  void* const library = dlopen(fmt::format("libhivemend-{}-{}.so", name, HIVEMEND_VERSION).c_str(), RTLD_NOW);
  const void* const exports = library == nullptr ? nullptr : dlsym(library, fmt::format("hivemend_{}", name).c_str());
  if (exports != nullptr) return exports;
  throw Fatal(fmt::format("cannot load its {} module, for lack of memory or because the installation has changed: {}",
                          name, dlerror()));
}

}  // namespace

// Arrow's allocator takes the thread that loaded it for the main one, and crashes once that has ended.
const void* LoadModule(std::string_view name) {
  if (syscall(SYS_gettid) == getpid()) return Open(name);
  std::packaged_task<const void*()> load([name] { return Open(name); });
  std::future<const void*> exports = load.get_future();
  try {
    std::thread([load = std::move(load)] mutable {
      load();
      while (true) pause();
    }).detach();
  } catch (const std::system_error& error) {
    throw Fatal(WordsFor(error));
  }
  return exports.get();
}

void LoadAllModules() {
  for (const std::string_view name : Split(HIVEMEND_MODULES, ' ')) LoadModule(name);
}

}  // namespace hivemend
