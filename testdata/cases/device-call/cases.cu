#include "../cases.h"

__global__ void kernel(cublasHandle_t h, float *x)
{
    cublasSscal(h, 8, x, x + 1, 1); // expect: device-call "10.0"
}

__global__ void fill(float **table, float *all)
{
    table[threadIdx.x] = all + 16 * threadIdx.x;
}

void a_table_filled_by_a_kernel(cublasHandle_t h, const float *const *a)
{
    float **c;
    cudaMalloc(&c, 4 * sizeof *c);
    fill<<<1, 4>>>(c, matrix(16, 4));
    cublasSgemmBatched(h, N, N, 4, 4, 4, &one, a, 4, a, 4, &zero, c, 4, 4);
}

__host__ __device__ void on_either_side(cublasHandle_t h, float *x)
{
#ifndef __CUDA_ARCH__
    cublasSscal(h, 8, &one, x, 1);
#endif
}
