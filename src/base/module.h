#pragma once

#include <string_view>

namespace hivemend {

/// The address of what the module exports. It throws Fatal.
const void* LoadModule(std::string_view name);
void LoadAllModules();

/// The functions of a part of the program that wraps a library which is slow to load. The first call loads it.
/// `Exports` is a struct of them, with the `kName` under which cmake/Modules.cmake lists it.
template <typename Exports>
const Exports& Module() {
  static const auto* const exports = static_cast<const Exports*>(LoadModule(Exports::kName));
  return *exports;
}

#define HM_EXPORT(Exports, name) extern "C" const Exports hivemend_##name

}  // namespace hivemend
