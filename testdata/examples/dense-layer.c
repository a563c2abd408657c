// A dense layer on row-major data, by the usual swap of the operands.
// Fault: the result's leading dimension is the batch size, not the width of a row.
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

static float *random_on_device(int count)
{
    float *host = malloc(count * sizeof *host), *device;
    for (int i = 0; i < count; i++)
        host[i] = (float)(rand() % 7);
    cudaMalloc((void **)&device, count * sizeof *device);
    cudaMemcpy(device, host, count * sizeof *host, cudaMemcpyHostToDevice);
    free(host);
    return device;
}

int main(void)
{
    const int batch = 6, inputs = 5, outputs = 4;
    float *x = random_on_device(batch * inputs);
    float *weights = random_on_device(inputs * outputs);
    float *y;
    cudaMalloc((void **)&y, batch * outputs * sizeof *y);

    cublasHandle_t handle;
    cublasCreate(&handle);
    const float one = 1, zero = 0;
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, outputs, batch, inputs,
                &one, weights, outputs, x, inputs, &zero, y, batch);

    float last;
    cudaMemcpy(&last, y + batch * outputs - 1, sizeof last, cudaMemcpyDeviceToHost);
    printf("%g\n", last);
    cublasDestroy(handle);
    cudaFree(x);
    cudaFree(weights);
    cudaFree(y);
    return 0;
}
