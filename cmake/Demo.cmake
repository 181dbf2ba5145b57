# Compiles the files of demo/ into the program, so that `hivemend demo` needs nothing beside it.
file(GLOB_RECURSE demo_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_SOURCE_DIR}/demo demo/*)
foreach(name IN LISTS demo_files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS demo/${name})
  file(READ demo/${name} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND demo_entries "{\"${name}\", \"${bytes}\"sv},\n")
endforeach()
file(CONFIGURE OUTPUT demo_files.cpp @ONLY CONTENT [[
#include "cli/demo_files.h"
using namespace std::string_view_literals;
std::vector<hivemend::DemoFile> hivemend::DemoFiles() { return {@demo_entries@}; }
]])
target_sources(cli PRIVATE ${CMAKE_BINARY_DIR}/demo_files.cpp)
