find_package(Threads REQUIRED)
find_package(Arrow CONFIG REQUIRED)
find_package(Parquet CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(GTest CONFIG REQUIRED)
find_package(SQLite3 REQUIRED)

# ORC's own CMake package cannot find its dependencies in a conda prefix.
find_library(ORC orc REQUIRED)
find_library(ICONV iconv REQUIRED)
find_library(UTF8PROC utf8proc REQUIRED)
find_library(XXHASH xxhash REQUIRED)
find_path(ZONEINFO UTC PATH_SUFFIXES share/zoneinfo REQUIRED)

# The program finds the toolchain's libraries by itself, with no environment activated. RPATH rather than RUNPATH,
# so that a gateway host's LD_LIBRARY_PATH cannot slip Hadoop's own copies in.
cmake_path(GET ORC PARENT_PATH CMAKE_BUILD_RPATH)
add_link_options(LINKER:--disable-new-dtags LINKER:--as-needed)
