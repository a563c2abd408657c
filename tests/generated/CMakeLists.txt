add_suite()
add_dependencies(test_generated cublas-tidy)
target_compile_definitions(test_generated PRIVATE C_COMPILER="${CMAKE_C_COMPILER}")
