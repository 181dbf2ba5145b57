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

include(cmake/Batches.cmake)
include(cmake/Libraries.cmake)
include(cmake/Thrift.cmake)
include(cmake/Tidy.cmake)

# One library per folder of src/. docs/architecture.md says what each may use, and a test holds it to that.
function(hivemend_layer name)
  cmake_parse_arguments(LAYER "" "" "USES;WRAPS" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  batch_sources(sources)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC src)
  target_link_libraries(${name} PUBLIC ${LAYER_USES} PRIVATE ${LAYER_WRAPS})
  tidy_target(${name})
endfunction()

hivemend_layer(base USES fmt::fmt Threads::Threads
  WRAPS Arrow::arrow_shared nlohmann_json::nlohmann_json SQLite3::SQLite3 ${DEFLATE} ${ICONV} ${UTF8PROC} ${XXHASH}
    CURL::libcurl OpenSSL::Crypto ${THRIFT} ${GSSAPI} ${KRB5})
hivemend_layer(model USES base)
hivemend_layer(catalog USES model WRAPS metastore_idl PostgreSQL::PostgreSQL ${MARIADB})
hivemend_layer(storage USES model WRAPS Arrow::arrow_shared ${AWS_S3} ${AWS_CORE} ${AWS_CRT})
hivemend_layer(formats USES storage WRAPS Parquet::parquet_shared Arrow::arrow_shared ${ORC})
hivemend_layer(engines USES model)
hivemend_layer(sql USES model)
hivemend_layer(scan USES catalog formats engines sql WRAPS cereal::cereal)
hivemend_layer(rules USES engines sql)
hivemend_layer(whatif USES rules)
hivemend_layer(repair USES scan whatif)
hivemend_layer(report USES model WRAPS pugixml::pugixml)
hivemend_layer(cli USES repair report WRAPS CLI11::CLI11 pugixml::pugixml tomlplusplus::tomlplusplus)

include(cmake/Embedded.cmake)
target_compile_definitions(cli PRIVATE HIVEMEND_VERSION="${PROJECT_VERSION}")

add_executable(hivemend src/cli/main.cpp)
target_link_libraries(hivemend PRIVATE cli)
tidy_target(hivemend)

file(ARCHIVE_EXTRACT INPUT ${CMAKE_SOURCE_DIR}/tests/data/recorded/random/warehouse.tar.gz DESTINATION recorded)
file(GLOB fuzz_sources CONFIGURE_DEPENDS tests/fuzz/*.cpp)
batch_sources(fuzz_sources)
add_library(fuzz_targets STATIC EXCLUDE_FROM_ALL ${fuzz_sources})
target_compile_options(fuzz_targets PRIVATE -O0)
target_compile_definitions(fuzz_targets
  PUBLIC HIVEMEND_SOURCE="${CMAKE_SOURCE_DIR}" HIVEMEND_RECORDED_FILES="${CMAKE_BINARY_DIR}/recorded")
target_link_libraries(fuzz_targets PUBLIC repair report)
tidy_target(fuzz_targets)

# Only Clang has libFuzzer. Other builds compile its entry too, to keep it in step.
if(HIVEMEND_SANITIZE MATCHES fuzzer)
  add_executable(fuzzer EXCLUDE_FROM_ALL tests/libfuzzer.cpp)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzzer OBJECT EXCLUDE_FROM_ALL tests/libfuzzer.cpp)
endif()
target_link_libraries(fuzzer PRIVATE fuzz_targets)
tidy_target(fuzzer)

file(GLOB test_sources CONFIGURE_DEPENDS tests/unit/*.cpp)
batch_sources(test_sources)
add_executable(unit_tests EXCLUDE_FROM_ALL ${test_sources})
target_compile_options(unit_tests PRIVATE -O0)
target_link_libraries(unit_tests PRIVATE fuzz_targets metastore_idl GTest::gtest_main GTest::gmock)
tidy_target(unit_tests)

add_executable(batch_read EXCLUDE_FROM_ALL tests/batch_read.cpp)
target_link_libraries(batch_read PRIVATE scan report)
tidy_target(batch_read)

add_executable(write_back EXCLUDE_FROM_ALL tests/write_back.cpp)
target_link_libraries(write_back PRIVATE catalog metastore_idl)
tidy_target(write_back)

add_library(faults MODULE EXCLUDE_FROM_ALL tests/faults.cpp)
target_link_libraries(faults PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(faults PRIVATE -fno-sanitize=all)
tidy_target(faults)

add_executable(floor EXCLUDE_FROM_ALL bench/floor.cpp)
target_link_libraries(floor PRIVATE Threads::Threads)
tidy_target(floor)
