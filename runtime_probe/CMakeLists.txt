# cublas-probe builds without libclang.
