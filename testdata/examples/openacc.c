// One step of a diffusion, with OpenACC keeping the data on the device.
// Fault: `next` is missing from use_device, so cuBLAS gets its host address.
#include <cublas_v2.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    const int n = 8;
    double *step = calloc(n * n, sizeof *step);
    double *heat = calloc(n, sizeof *heat), *next = calloc(n, sizeof *next);
    for (int i = 0; i < n * n; i++)
        step[i] = 1.0 / n;
    heat[0] = 100;

    cublasHandle_t handle;
    cublasCreate(&handle);
    const double one = 1, zero = 0;
#pragma acc data copyin(step[0:n * n], heat[0:n]) copyout(next[0:n])
    {
#pragma acc host_data use_device(step, heat)
        cublasDgemv(handle, CUBLAS_OP_N, n, n, &one, step, n, heat, 1,
                    &zero, next, 1);
    }
    cublasDestroy(handle);

    printf("%g\n", next[0]);
    free(step);
    free(heat);
    free(next);
    return 0;
}
