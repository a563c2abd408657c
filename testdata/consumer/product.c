#include "shapes.h"

#include <cublas_v2.h>
#include <cuda_runtime.h>

void product(cublasHandle_t handle)
{
    float *a, *b, *c;
    cudaMalloc((void **)&a, ROWS * DEPTH * sizeof(float));
    cudaMalloc((void **)&b, DEPTH * COLUMNS * sizeof(float));
    cudaMalloc((void **)&c, ROWS * COLUMNS * sizeof(float));
    const float one = 1, zero = 0;
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, ROWS, COLUMNS, DEPTH,
                &one, a, ROWS, b, DEPTH, &zero, c, COLUMNS);
}
