# embed(TARGET FUNCTION BASE FILE...) defines one of the functions of lib/io/files/embedded.h. A file
# under the folder BASE is named by its path from there, and any other by its own name.
function(embed target function base)
  list(JOIN ARGN "|" joined)
  add_custom_command(OUTPUT ${function}.cpp
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DBASE=${base} -DFILES=${joined}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM)
  set_source_files_properties(${function}.cpp PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
  target_sources(${target} PRIVATE ${function}.cpp)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  string(REPLACE "|" ";" files "${FILES}")
  set(text "#include \"lib/io/files/embedded.h\"\n\nusing namespace std::literals;\n\n")
  string(APPEND text "std::span<const steel_sweep::EmbeddedFile> steel_sweep::${FUNCTION}() {\n")
  string(APPEND text "  static constexpr EmbeddedFile kFiles[] = {\n")
  foreach(path IN LISTS files)
    file(RELATIVE_PATH name ${BASE} ${path})
    if(name MATCHES "^\\.\\./")
      get_filename_component(name ${path} NAME)
    endif()
    file(READ ${path} contents)
    string(APPEND text "{\"${name}\", R\"embedded(${contents})embedded\"sv},\n")
  endforeach()
  string(APPEND text "  };\n  return kFiles;\n}\n")
  file(WRITE ${FUNCTION}.cpp "${text}")
endif()
