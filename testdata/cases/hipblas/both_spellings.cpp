// A port to HIP that maps CUDA's names to HIP's, and uses both.
#include <hip/hip_runtime.h>
#include <hipblas/hipblas.h>

#define cudaError_t hipError_t
#define cudaSuccess hipSuccess
#define cudaMalloc hipMalloc
#define cudaMemset hipMemset

void scale(void)
{
    hipblasHandle_t handle;
    hipblasCreate(&handle);
    float *x, *y, one = 1;
    hipError_t status = hipMalloc((void **)&x, 8 * sizeof *x);
    if (status != hipSuccess || cudaMalloc((void **)&y, 8 * sizeof *y) != cudaSuccess)
        return;
    hipMemset(x, 0, 8 * sizeof *x);
    cudaMemset(y, 0, 8 * sizeof *y);
    hipblasSscal(handle, 8, &one, x, 1); // verdict: proved
    hipblasSscal(handle, 8, &one, y, 1); // verdict: proved
    hipblasSscal(handle, 9, &one, x, 1); // expect: out-of-bounds
}
