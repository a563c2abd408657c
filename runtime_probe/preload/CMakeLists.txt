add_executable(stub-generator generator/main.c generator/fast_checks.c
  ../../rules/generator/expression.c)
set_target_properties(stub-generator PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(stub-generator PRIVATE tidy_rules)
add_custom_command(
  OUTPUT stubs.c
  COMMAND stub-generator stubs.c
  DEPENDS stub-generator
  COMMENT "Generating the preload library's stubs")

file(GLOB sources CONFIGURE_DEPENDS *.c)
# The rules that each call evaluates are compiled here again, to be optimised with their callers.
list(APPEND sources ../../rules/numbers.c ../../rules/footprint.c ../../rules/data_type.c)
add_library(probe_preload OBJECT ${sources} stubs.c)
target_compile_options(probe_preload PRIVATE -fno-plt)
target_link_libraries(probe_preload PUBLIC tidy_rules ${CMAKE_DL_LIBS} pthread)
add_library(cublas-probe-preload MODULE)
target_link_libraries(cublas-probe-preload PRIVATE probe_preload)
include(CheckIPOSupported)
set(can_optimise_whole OFF)
if(NOT CUBLAS_TIDY_FUZZ)
  check_ipo_supported(RESULT can_optimise_whole)
endif()
set_target_properties(probe_preload cublas-probe-preload PROPERTIES
  INTERPROCEDURAL_OPTIMIZATION_RELEASE ${can_optimise_whole}
  INTERPROCEDURAL_OPTIMIZATION_RELWITHDEBINFO ${can_optimise_whole})
target_link_options(cublas-probe-preload PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" "LINKER:-Bsymbolic,-z,now")
set_property(TARGET cublas-probe-preload PROPERTY LINK_DEPENDS
  "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")

# dlsym.c says why it needs these. The stubs are all alike, and nothing is gained by studying them.
set_source_files_properties(dlsym.c PROPERTIES COMPILE_OPTIONS "-O2;-fno-lto;-fno-sanitize=all")
set_source_files_properties(stubs.c PROPERTIES COMPILE_OPTIONS "-O1;-fno-lto;-g0;-fno-sanitize=all")
# These call many functions through one type, as the calling convention allows.
set_source_files_properties(hooks.c workspace.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=undefined)
