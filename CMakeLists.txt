cmake_minimum_required(VERSION 3.29)
project(hivemend VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(HIVEMEND_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Werror)
if(HIVEMEND_SANITIZE)
  add_compile_options(-g1 -D_GLIBCXX_ASSERTIONS -fsanitize=${HIVEMEND_SANITIZE} -fno-sanitize-recover=all)
  # These three take a good part of the compiler's time, and a null pointer crashes without them.
  if(NOT HIVEMEND_SANITIZE MATCHES fuzzer)
    add_compile_options(-fno-sanitize=null,alignment,vptr)
  endif()
  add_link_options(-fsanitize=${HIVEMEND_SANITIZE})
endif()

include(cmake/Libraries.cmake)
include(cmake/Thrift.cmake)
include(cmake/Tidy.cmake)

# Most of a file's time goes to parsing headers. With CMAKE_UNITY_BUILD the files of a folder are compiled as one, so
# their private names must differ. Without it, the headers that nearly all of them include are precompiled.
set(CMAKE_UNITY_BUILD_RELOCATABLE ON)
add_library(common_headers OBJECT EXCLUDE_FROM_ALL src/base/workers.cpp)
target_include_directories(common_headers PRIVATE src)
target_link_libraries(common_headers PRIVATE fmt::fmt)
target_precompile_headers(common_headers PRIVATE <algorithm> <chrono> <expected> <filesystem> <functional> <map> <memory> <mutex>
  <ranges> <set> <unordered_map> <variant> <vector> <fmt/format.h>)

function(group_by_folder target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endfunction()

function(compile_quickly target)
  group_by_folder(${target})
  if(NOT CMAKE_UNITY_BUILD)
    target_precompile_headers(${target} REUSE_FROM common_headers)
  endif()
  tidy_target(${target})
endfunction()

include(cmake/Modules.cmake)

# One library per folder of src/. docs/architecture.md says what each may use, and a test holds it to that.
function(hivemend_layer name)
  cmake_parse_arguments(LAYER "" "" "USES;WRAPS" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  list(REMOVE_ITEM sources ${module_sources})
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC src)
  target_link_libraries(${name} PUBLIC ${LAYER_USES} PRIVATE ${LAYER_WRAPS})
  compile_quickly(${name})
endfunction()

hivemend_layer(base USES fmt::fmt Threads::Threads
  WRAPS nlohmann_json::nlohmann_json OpenSSL::Crypto ${CMAKE_DL_LIBS} ${DEFLATE} ${ICONV} ${LZ4} ${SNAPPY} ${UTF8PROC} ${XXHASH} ${ZSTD})
hivemend_layer(host USES base WRAPS SQLite3::SQLite3)
hivemend_layer(net USES host)
hivemend_layer(types USES base)
hivemend_layer(model USES types)
hivemend_layer(schema USES model)
hivemend_layer(site USES net model WRAPS OpenSSL::Crypto pugixml::pugixml)
hivemend_layer(catalog USES site)
hivemend_layer(storage USES site)
hivemend_layer(formats USES storage schema)
hivemend_layer(engines USES schema)
hivemend_layer(sql USES model WRAPS ${GRAMMARS} ${TREE_SITTER})
hivemend_layer(scan USES catalog formats engines sql WRAPS cereal::cereal)
hivemend_layer(rules USES engines sql)
hivemend_layer(whatif USES rules site)
hivemend_layer(repair USES scan whatif)
hivemend_layer(operations USES repair)
hivemend_layer(report USES repair WRAPS pugixml::pugixml)
hivemend_layer(cli USES operations report WRAPS CLI11::CLI11 tomlplusplus::tomlplusplus)

include(cmake/Embedded.cmake)
target_compile_definitions(operations PUBLIC HIVEMEND_VERSION="${PROJECT_VERSION}")
target_compile_definitions(base PRIVATE HIVEMEND_VERSION="${PROJECT_VERSION}" HIVEMEND_MODULES="${module_names}")

hivemend_program(hivemend src/cli/main.cpp USES cli)
tidy_target(hivemend)

file(ARCHIVE_EXTRACT INPUT ${CMAKE_SOURCE_DIR}/tests/data/recorded/random/warehouse.tar.gz DESTINATION recorded)
file(GLOB fuzz_sources CONFIGURE_DEPENDS tests/fuzz/*.cpp)
add_library(fuzz_targets STATIC EXCLUDE_FROM_ALL ${fuzz_sources})
target_compile_options(fuzz_targets PRIVATE -O0)
target_compile_definitions(fuzz_targets
  PUBLIC HIVEMEND_SOURCE="${CMAKE_SOURCE_DIR}" HIVEMEND_RECORDED_FILES="${CMAKE_BINARY_DIR}/recorded")
target_link_libraries(fuzz_targets PUBLIC operations report)
compile_quickly(fuzz_targets)

# Only Clang has libFuzzer. Other builds compile its entry too, to keep it in step.
if(HIVEMEND_SANITIZE MATCHES fuzzer)
  hivemend_program(fuzzer EXCLUDE_FROM_ALL tests/libfuzzer.cpp)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzzer OBJECT EXCLUDE_FROM_ALL tests/libfuzzer.cpp)
endif()
target_link_libraries(fuzzer PRIVATE fuzz_targets)
tidy_target(fuzzer)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS tests/unit/*.cpp)
hivemend_program(unit_tests EXCLUDE_FROM_ALL ${test_sources} USES fuzz_targets thrift_module parquet_module orc_module)
target_compile_options(unit_tests PRIVATE -O0)
target_link_libraries(unit_tests PRIVATE ${THRIFT} Parquet::parquet_shared GTest::gtest_main GTest::gmock)
compile_quickly(unit_tests)

hivemend_program(batch_read EXCLUDE_FROM_ALL tests/batch_read.cpp USES scan report)
tidy_target(batch_read)

hivemend_program(write_back EXCLUDE_FROM_ALL tests/write_back.cpp USES thrift_module metastore_idl)
tidy_target(write_back)

add_library(faults MODULE EXCLUDE_FROM_ALL tests/faults.cpp)
target_link_libraries(faults PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(faults PRIVATE -fno-sanitize=all)
tidy_target(faults)

add_executable(floor EXCLUDE_FROM_ALL bench/floor.cpp)
target_link_libraries(floor PRIVATE Threads::Threads)
tidy_target(floor)
