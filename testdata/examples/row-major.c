// Projects five samples of three features onto two axes.
// Fault: C arrays are stored by rows, and the call describes them as if stored by columns.
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <stdio.h>

enum { SAMPLES = 5, FEATURES = 3, AXES = 2 };

int main(void)
{
    float x[SAMPLES][FEATURES], w[FEATURES][AXES], y[SAMPLES][AXES];
    for (int s = 0; s < SAMPLES; s++)
        for (int f = 0; f < FEATURES; f++)
            x[s][f] = (float)(s * s + f);
    for (int f = 0; f < FEATURES; f++)
        for (int a = 0; a < AXES; a++)
            w[f][a] = (float)(f - 2 * a);

    float *d_x, *d_w, *d_y;
    cudaMalloc((void **)&d_x, sizeof x);
    cudaMalloc((void **)&d_w, sizeof w);
    cudaMalloc((void **)&d_y, sizeof y);
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    cudaMemcpy(d_w, w, sizeof w, cudaMemcpyHostToDevice);

    cublasHandle_t handle;
    cublasCreate(&handle);
    const float one = 1, zero = 0;
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, SAMPLES, AXES, FEATURES,
                &one, d_x, SAMPLES, d_w, FEATURES, &zero, d_y, SAMPLES);
    cudaMemcpy(y, d_y, sizeof y, cudaMemcpyDeviceToHost);

    for (int s = 0; s < SAMPLES; s++)
        printf("%g %g\n", y[s][0], y[s][1]);
    cublasDestroy(handle);
    cudaFree(d_x);
    cudaFree(d_w);
    cudaFree(d_y);
    return 0;
}
