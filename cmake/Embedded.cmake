# Compiles the files of demo/, Spark's driver and the HTML report's page into the program, so that it needs nothing beside it.
function(file_as_literal path variable)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  set(${variable} "\"${bytes}\"sv" PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE demo_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_SOURCE_DIR}/demo demo/*)
foreach(name IN LISTS demo_files)
  file_as_literal(demo/${name} bytes)
  string(APPEND demo_entries "{\"${name}\", ${bytes}},\n")
endforeach()
file_as_literal(src/cli/spark/driver.py spark_driver)
file(CONFIGURE OUTPUT embedded.cpp @ONLY CONTENT [[
#include "cli/commands/demo_files.h"
#include "cli/spark/job.h"
using namespace std::string_view_literals;
std::vector<hivemend::DemoFile> hivemend::DemoFiles() { return {@demo_entries@}; }
std::string_view hivemend::SparkDriverScript() { return @spark_driver@; }
]])
target_sources(cli PRIVATE ${CMAKE_BINARY_DIR}/embedded.cpp)

file(READ src/report/page/page.html page)
foreach(part IN ITEMS page.css words.js elements.js picture.js findings.js overview.js view.js)
  file(READ src/report/page/${part} text)
  string(REPLACE "/* ${part} */" "${text}" page "${page}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/report/page/${part} src/report/page/page.html)
endforeach()
string(HEX "${page}" hex)
string(REGEX REPLACE "(..)" "\\\\x\\1" report_page "${hex}")
file(CONFIGURE OUTPUT embedded_page.cpp @ONLY CONTENT [[
#include "report/report_page.h"
using namespace std::string_view_literals;
std::string_view hivemend::ReportPageTemplate() { return "@report_page@"sv; }
]])
target_sources(report PRIVATE ${CMAKE_BINARY_DIR}/embedded_page.cpp)
