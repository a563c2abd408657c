add_stage(tidy_driver USES tidy_clang_text tidy_fortran tidy_analysis tidy_lint)

add_executable(cublas-tidy main.c)
target_link_libraries(cublas-tidy PRIVATE tidy_driver)
add_dependencies(cublas-tidy tidy_clang_module)
