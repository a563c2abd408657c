#include <cuda_runtime.h>

float *buffer(void)
{
    float *p;
    cudaMalloc((void **)&p, 10 * sizeof *p);
    return p;
}
