if(CUBLAS_TIDY_ANALYZER)
  add_suite(tidy_driver)
  add_dependencies(test_driver cublas-tidy cublas-probe)
endif()
