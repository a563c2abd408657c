#include "../cases.h"

__device__ float on_device[8];
__managed__ float on_both[8];

void by_its_address(cublasHandle_t h)
{
    float *x;
    cudaGetSymbolAddress((void **)&x, on_device);
    cublasSscal(h, 8, &one, x, 1);
    cublasSscal(h, 9, &one, x, 1); // expect: out-of-bounds
}

void managed(cublasHandle_t h)
{
    cublasSscal(h, 8, &one, on_both, 1);
}

__global__ void point_at_it(float **table)
{
    table[threadIdx.x] = on_device;
}

void taken_in_a_kernel(cublasHandle_t h, float **c)
{
    float **a;
    cudaMalloc(&a, 2 * sizeof *a);
    point_at_it<<<1, 2>>>(a);
    cublasSgemmBatched(h, N, N, 2, 2, 2, &one, a, 2, a, 2, &zero, c, 2, 2);
}

void by_its_name(cublasHandle_t h)
{
    cublasSscal(h, 8, &one, on_device, 1); // expect: host-pointer "cudaGetSymbolAddress"
}
