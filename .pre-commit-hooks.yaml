- id: cublas-tidy
  name: cublas-tidy
  description: Finds faulty cuBLAS calls. Needs cublas-tidy on PATH.
  language: system
  entry: cublas-tidy
  files: '(?i)\.(c|cc|cpp|cxx|cu|h|hh|hpp|hxx|cuh|f|for|f90|f95|f03|f08|cuf)$'
  # In one run, calls are followed from file to file.
  require_serial: true
