# cmake -DOUTPUT=FILE.cpp "-DFILES=a|b" -P embed.cmake: writes worker_files() of
# lib/external/embedded.h, so that the installed program needs no source tree.
string(REPLACE "|" ";" files "${FILES}")
set(text "#include \"lib/external/embedded.h\"\n\nnamespace steel_sweep {\n\n")
string(APPEND text "std::span<const EmbeddedFile> worker_files() {\n")
string(APPEND text "  static constexpr EmbeddedFile kFiles[] = {\n")
foreach(path IN LISTS files)
  get_filename_component(name ${path} NAME)
  file(READ ${path} contents)
  string(APPEND text "{\"${name}\", R\"embedded(${contents})embedded\"},\n")
endforeach()
string(APPEND text "  };\n  return kFiles;\n}\n\n}  // namespace steel_sweep\n")
file(WRITE ${OUTPUT} "${text}")
