version: 1
checks: [cublas-square-only, -cublas-stream]
warnings-as-errors: 'cublas-row-*'
fail-on: error
exclude: [third_party, '*.generated.cu']
baseline: cublas-tidy-baseline.json
flags: [-Iinclude, -DUSE_CUDA]
allocators:
  - function: pool_floats     # float *pool_floats(Pool *pool, int count)
    space: device
    size-argument: 2
    element-bytes: 4
accessors:
  - function: Blob::cpu_data
    space: host
