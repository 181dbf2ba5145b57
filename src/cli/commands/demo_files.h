#pragma once

#include <string_view>
#include <vector>

namespace hivemend {

struct DemoFile {
  std::string_view path;
  std::string_view bytes;
};

/// The files of demo/, which the build compiles in.
std::vector<DemoFile> DemoFiles();

}  // namespace hivemend
