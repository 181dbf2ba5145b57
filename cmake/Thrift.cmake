# The metastore's client, generated from our own IDL. record.thrift is not generated: record_types.h stands for it.
set(idl ${CMAKE_SOURCE_DIR}/src/catalog/thrift)
set(generated ${CMAKE_BINARY_DIR}/idl)
file(CONFIGURE OUTPUT ${generated}/record_types.h CONTENT "#include \"net/thrift_record.h\"\n")
add_custom_command(OUTPUT ${generated}/Metastore.cpp ${generated}/Metastore.h ${generated}/metastore_types.cpp
  COMMAND ${THRIFT_COMPILER} --gen cpp:no_skeleton,no_default_operators -out ${generated} ${idl}/metastore.thrift
  DEPENDS ${idl}/metastore.thrift ${idl}/record.thrift)

add_library(metastore_idl STATIC ${generated}/Metastore.cpp ${generated}/metastore_types.cpp)
target_compile_options(metastore_idl PRIVATE -w -O0 -fPIC)
target_include_directories(metastore_idl PRIVATE src)
target_include_directories(metastore_idl SYSTEM PUBLIC ${generated} ${THRIFT_HEADERS})
target_link_libraries(metastore_idl PUBLIC ${THRIFT})
