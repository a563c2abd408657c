find_library(YAML_LIBRARY yaml REQUIRED)

add_stage(tidy_lint USES tidy_clang_text tidy_fortran ${YAML_LIBRARY})
