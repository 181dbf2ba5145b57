# Most of a file's time goes to parsing headers, so a build that nobody waits on file by file compiles several as one.
# Private names must therefore differ within a folder.
option(HIVEMEND_BATCHES "Compile the files of a folder together" OFF)

# Replaces the list in `variable` with files that each include up to 20 of it.
function(batch_sources variable)
  if(NOT HIVEMEND_BATCHES)
    return()
  endif()
  foreach(source IN LISTS ${variable})
    file(RELATIVE_PATH folder ${CMAKE_SOURCE_DIR} ${source})
    cmake_path(GET folder PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} folder)
    list(LENGTH seen_${folder} count)
    list(APPEND seen_${folder} ${source})
    math(EXPR number "${count} / 20")
    list(APPEND batches ${folder}_${number})
    # A relative path lets ccache serve another checkout.
    file(RELATIVE_PATH included ${CMAKE_BINARY_DIR}/batches ${source})
    string(APPEND text_${folder}_${number} "#include \"${included}\"  // NOLINT(bugprone-suspicious-include)\n")
  endforeach()
  list(REMOVE_DUPLICATES batches)
  foreach(batch IN LISTS batches)
    file(CONFIGURE OUTPUT ${CMAKE_BINARY_DIR}/batches/${batch}.cpp CONTENT "${text_${batch}}" @ONLY)
    list(APPEND result ${CMAKE_BINARY_DIR}/batches/${batch}.cpp)
  endforeach()
  set(${variable} ${result} PARENT_SCOPE)
endfunction()
