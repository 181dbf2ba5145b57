#include "base/module.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "base/fatal.h"
#include "base/text.h"

namespace hivemend {

const void* LoadModule(std::string_view name) {
  // The release is in the name, so that a long run never loads a part of the one that replaced it.
  void* const library = dlopen(fmt::format("libhivemend-{}-{}.so", name, HIVEMEND_VERSION).c_str(), RTLD_NOW);
  const void* const exports = library == nullptr ? nullptr : dlsym(library, fmt::format("hivemend_{}", name).c_str());
  if (exports == nullptr)
    throw Fatal(
        fmt::format("cannot load its {} module, for lack of memory or because the installation has "
                    "changed: {}",
                    name, dlerror()));
  return exports;
}

void LoadAllModules() {
  for (const std::string_view name : Split(HIVEMEND_MODULES, ' ')) LoadModule(name);
}

}  // namespace hivemend
