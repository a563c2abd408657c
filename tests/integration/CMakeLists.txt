# These build other projects. The sanitizers would see nothing new in them.
if(CUBLAS_TIDY_ANALYZER AND NOT CUBLAS_TIDY_SANITIZE)
  add_suite(tidy_driver)
  add_dependencies(test_integration cublas-tidy cublas-probe manuals)
endif()
