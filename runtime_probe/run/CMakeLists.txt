# libdw is linked statically where it can be, with whatever it uses to read compressed sections.
set(dwarf_libraries)
foreach(name dw elf z lzma bz2 zstd)
  string(TOUPPER "${name}_LIBRARY" variable)
  find_library(${variable} NAMES lib${name}.a ${name})
  if(${variable})
    list(APPEND dwarf_libraries "${${variable}}")
  elseif(name MATCHES "^(dw|elf)$")
    message(FATAL_ERROR "cublas-probe needs lib${name}: on Debian, install libdw-dev")
  endif()
endforeach()

add_stage(probe_run USES tidy_rules ${dwarf_libraries} ${CMAKE_DL_LIBS} pthread)
