# The `tidy` target, in a unity build. Each run depends on its object file, so only what changed is checked again.
find_program(CLANG_TIDY clang-tidy)
add_custom_target(tidy)

function(tidy_target target)
  # A file with no group is then compiled alone, so each object's name is known.
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    get_source_file_property(group ${source} UNITY_GROUP)
    if(group)
      set(source ${CMAKE_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_${group}_cxx.cxx)
      set(relative Unity/unity_${group}_cxx.cxx)
    else()
      file(RELATIVE_PATH relative ${CMAKE_SOURCE_DIR} ${source})
    endif()
    set(object ${CMAKE_BINARY_DIR}/CMakeFiles/${target}.dir/${relative}.o)
    if(${object}.tidy IN_LIST stamps)
      continue()
    endif()
    add_custom_command(OUTPUT ${object}.tidy
      COMMAND ${CLANG_TIDY} --quiet -p ${CMAKE_BINARY_DIR} ${source}
      COMMAND ${CMAKE_COMMAND} -E touch ${object}.tidy
      DEPENDS ${object} ${CMAKE_SOURCE_DIR}/.clang-tidy
      COMMENT "clang-tidy ${target} ${relative}")
    list(APPEND stamps ${object}.tidy)
  endforeach()
  add_custom_target(tidy_${target} DEPENDS ${stamps})
  add_dependencies(tidy tidy_${target})
endfunction()
