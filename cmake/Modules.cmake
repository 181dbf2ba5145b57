# Loading all the libraries takes ten times as long as the rest of a start. So the files that wrap a slow one are a module,
# which base/module.h loads on first use. A module finds the rest of the code in the program.
function(hivemend_module name)
  cmake_parse_arguments(MODULE "" "" "FILES;EXCEPT;WRAPS" ${ARGN})
  list(TRANSFORM MODULE_FILES PREPEND src/)
  list(TRANSFORM MODULE_EXCEPT PREPEND ${CMAKE_SOURCE_DIR}/src/)
  file(GLOB sources CONFIGURE_DEPENDS ${MODULE_FILES})
  list(REMOVE_ITEM sources ${MODULE_EXCEPT})
  add_library(${name}_module SHARED ${sources})
  set_target_properties(${name}_module PROPERTIES OUTPUT_NAME hivemend-${name}-${PROJECT_VERSION}
    LIBRARY_OUTPUT_DIRECTORY modules BUILD_RPATH "$ORIGIN;${toolchain_libraries}" BUILD_RPATH_USE_ORIGIN ON)
  target_include_directories(${name}_module PRIVATE src)
  target_compile_options(${name}_module PRIVATE -fno-semantic-interposition)
  target_link_libraries(${name}_module PRIVATE fmt::fmt ${MODULE_WRAPS})
  group_by_folder(${name}_module)
  tidy_target(${name}_module)
  set(modules ${modules} ${name} PARENT_SCOPE)
  set(module_sources ${module_sources} ${sources} PARENT_SCOPE)
endfunction()

hivemend_module(streams FILES base/streams/*.cpp WRAPS Arrow::arrow_shared)
hivemend_module(pattern FILES base/pattern.cpp WRAPS ${RE2})
hivemend_module(net FILES net/http.cpp net/kerberos.cpp net/gss_context.cpp WRAPS CURL::libcurl ${GSSAPI} ${KRB5})
hivemend_module(mysql FILES catalog/database/mysql_connection.cpp WRAPS ${MARIADB})
hivemend_module(postgresql FILES catalog/database/postgresql_connection.cpp WRAPS PostgreSQL::PostgreSQL)
hivemend_module(thrift FILES catalog/thrift/*.cpp net/thrift_record.cpp EXCEPT catalog/thrift/thrift_back_end.cpp
  WRAPS net_module metastore_idl)
hivemend_module(aws FILES net/aws/*.cpp WRAPS ${AWS_IDENTITY} ${AWS_STS} ${AWS_CORE} ${AWS_CRT})
hivemend_module(s3 FILES storage/s3/s3_*.cpp EXCEPT storage/s3/s3_type.cpp WRAPS aws_module ${AWS_S3} ${AWS_CORE} ${AWS_CRT})
hivemend_module(gcs FILES storage/gcs/gcs_client.cpp WRAPS Arrow::arrow_shared)
hivemend_module(azure FILES storage/azure/azure_c*.cpp WRAPS ${AZURE_BLOBS} ${AZURE_STORAGE} ${AZURE_IDENTITY} ${AZURE_CORE})
hivemend_module(parquet FILES formats/parquet/*.cpp WRAPS thrift_module Parquet::parquet_shared Arrow::arrow_shared ${THRIFT})
hivemend_module(orc FILES formats/orc/*.cpp WRAPS ${ORC})

list(JOIN modules " " module_names)
list(TRANSFORM modules APPEND _module)

# For a program that may load them.
function(hivemend_program name)
  cmake_parse_arguments(PROGRAM "" "" "USES" ${ARGN})
  add_executable(${name} ${PROGRAM_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE ${PROGRAM_USES} catalog formats)
  set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON
    LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,base,host,net,types,model,schema,site,catalog,storage,formats")
  add_dependencies(${name} ${modules})
endfunction()
