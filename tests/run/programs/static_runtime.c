// `static_runtime WAY` makes a sound call, loses its memory through a statically linked CUDA
// runtime, and makes the call again. WAY is free, async, reset, or shrink: a smaller allocation at
// the same address.
#include "tests/run/stand_in/api.h"

#include <string.h>

enum { LENGTH = 100 };

int cudaMalloc(float **start, size_t size);
int cudaMallocAsync(float **start, size_t size, Stream stream);
int cudaFree(void *start);
int cudaFreeAsync(void *start, Stream stream);
int cudaDeviceSynchronize(void);
int cudaDeviceReset(void);

static int lose(const char *way, float *x)
{
    float *again;
    if (strcmp(way, "async") == 0)
        return cudaFreeAsync(x, NULL) || cudaDeviceSynchronize();
    if (strcmp(way, "reset") == 0)
        return cudaDeviceReset() || cudaFree(NULL);
    return cudaFree(x) || (strcmp(way, "shrink") == 0 && (cudaMalloc(&again, 4) || again != x));
}

int main(int argc, char **argv)
{
    const float two = 2;
    const size_t size = LENGTH * sizeof(float);
    Handle handle;
    float *x;
    if (argc != 2 || cublasCreate_v2(&handle) ||
        (strcmp(argv[1], "async") == 0 ? cudaMallocAsync(&x, size, NULL) : cudaMalloc(&x, size)))
        return 2;
    return cublasSscal_v2(handle, LENGTH, &two, x, 1) || cudaDeviceSynchronize() ||
           lose(argv[1], x) || cublasSscal_v2(handle, LENGTH, &two, x, 1);
}
