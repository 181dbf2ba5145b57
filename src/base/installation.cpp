#include "base/installation.h"

#include <link.h>

#include <algorithm>
#include <filesystem>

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

}  // namespace

std::string ZoneDirectory() {
  for (const std::filesystem::path& place : {ProgramPath().parent_path().parent_path() / "share/hivemend/zoneinfo",
                                             std::filesystem::path(HIVEMEND_ZONEINFO)}) {
    if (std::error_code failed; std::filesystem::exists(place, failed)) return place;
  }
  return "/usr/share/zoneinfo";
}

std::map<std::string, std::string> InstalledFiles() {
  using Files = std::map<std::string, std::string>;
  Files files{{"bin/hivemend", ProgramPath()}, {"share/hivemend/zoneinfo", ZoneDirectory()}};
  const auto add = [](dl_phdr_info* library, std::size_t /*size*/, void* found) {
    const std::string name = std::filesystem::path(library->dlpi_name).filename();
    if (!IsOfCLibrary(name)) static_cast<Files*>(found)->emplace("lib/hivemend/" + name, library->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(add, &files);
  return files;
}

}  // namespace hivemend
