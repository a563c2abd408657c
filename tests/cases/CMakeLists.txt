add_suite()
add_dependencies(test_cases cublas-tidy)
