# The `tidy` target. Each file's run depends on its object file, so only what changed is checked again.
find_program(CLANG_TIDY clang-tidy)
add_custom_target(tidy)

function(tidy_target target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(IS_PREFIX CMAKE_BINARY_DIR ${source} is_batch)
    if(is_batch)
      file(RELATIVE_PATH relative ${CMAKE_BINARY_DIR} ${source})
    else()
      file(RELATIVE_PATH relative ${CMAKE_SOURCE_DIR} ${source})
    endif()
    set(object ${CMAKE_BINARY_DIR}/CMakeFiles/${target}.dir/${relative}.o)
    add_custom_command(OUTPUT ${object}.tidy
      COMMAND ${CLANG_TIDY} --quiet -p ${CMAKE_BINARY_DIR} ${source}
      COMMAND ${CMAKE_COMMAND} -E touch ${object}.tidy
      DEPENDS ${object} ${CMAKE_SOURCE_DIR}/.clang-tidy
      COMMENT "clang-tidy ${relative}")
    list(APPEND stamps ${object}.tidy)
  endforeach()
  add_custom_target(tidy_${target} DEPENDS ${stamps})
  add_dependencies(tidy tidy_${target})
endfunction()
