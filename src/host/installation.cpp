#include "host/installation.h"

#include <link.h>

#include <algorithm>
#include <filesystem>

#include "base/module.h"
#include "base/text.h"

namespace hivemend {
namespace {

std::filesystem::path ProgramPath() {
  std::error_code failed;
  return std::filesystem::read_symlink("/proc/self/exe", failed);
}

/// Each host has its own, which must match its loader.
bool IsOfCLibrary(const std::string& name) {
  return name.starts_with("libnss_") || name.starts_with("ld-") ||
         Contains({"libc", "libm", "libmvec", "libdl", "librt", "libpthread", "libresolv", "libutil", "linux-vdso", ""},
                  name.substr(0, name.find(".so")));
}

std::vector<std::filesystem::path> LoadedLibraries() {
  std::vector<std::filesystem::path> libraries;
  const auto add = [](dl_phdr_info* library, std::size_t /*size*/, void* found) {
    static_cast<decltype(libraries)*>(found)->emplace_back(library->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(add, &libraries);
  return libraries;
}

/// The first of these places, counted from a library's folder, that exists. Empty if none does.
std::string BesideLibrary(std::string_view name, const Strings& places) {
  for (const std::filesystem::path& library : LoadedLibraries()) {
    if (!library.filename().string().starts_with(name)) continue;
    for (const std::string& place : places) {
      std::error_code failed;
      const std::filesystem::path found = std::filesystem::canonical(library.parent_path() / place, failed);
      if (!failed) return found;
    }
  }
  return "";
}

}  // namespace

std::string ZoneDirectory() {
  // As installed, and as in the toolchain.
  const std::string own = BesideLibrary("libsqlite3.so", {"../../share/hivemend/zoneinfo", "../share/zoneinfo"});
  return own.empty() ? "/usr/share/zoneinfo" : own;
}

std::string MySqlPluginDirectory() { return BesideLibrary("libmariadb.so", {"plugin"}); }

std::map<std::string, std::string> InstalledFiles() {
  LoadAllModules();
  std::map<std::string, std::string> files{{"bin/hivemend", ProgramPath()},
                                           {"share/hivemend/zoneinfo", ZoneDirectory()}};
  for (const std::filesystem::path& library : LoadedLibraries()) {
    if (!IsOfCLibrary(library.filename())) files.emplace("lib/hivemend" / library.filename(), library);
  }
  return files;
}

}  // namespace hivemend
