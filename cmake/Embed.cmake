# embed_files(target symbol FOLDER dir FILES file...)
# Compiles the files into the target as `const EmbeddedFile symbol[]` (common/embedded.h), each
# named by its path from the folder. They may be outputs of custom commands in the same directory.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(embed_files target symbol)
    cmake_parse_arguments(PARSE_ARGV 2 embed "" "FOLDER" "FILES")
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c")
    add_custom_command(
      OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" "-DSYMBOL=${symbol}" "-DFOLDER=${embed_FOLDER}"
              "-DFILES=${embed_FILES}" "-DOUTPUT=${output}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      DEPENDS ${embed_FILES} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      COMMENT "Embedding ${symbol}"
      VERBATIM)
    target_sources(${target} PRIVATE "${output}")
  endfunction()
  return()
endif()

# What follows runs at build time.
set(code "#include \"common/embedded.h\"\n\nconst EmbeddedFile ${SYMBOL}[] = {\n")
foreach(path IN LISTS FILES)
  file(RELATIVE_PATH name "${FOLDER}" "${path}")
  file(SIZE "${path}" size)
  file(READ "${path}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND code "    {\"${name}\", \"${bytes}\", ${size}},\n")
endforeach()
file(WRITE "${OUTPUT}" "${code}    {0},\n};\n")
