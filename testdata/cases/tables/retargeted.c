// A store through a pointer that the analysis has lost may replace a buffer.
#include <cublas_v2.h>
#include <cuda_runtime.h>

static const float two = 2;

static float *zeros(int n)
{
    float *x;
    cudaMalloc((void **)&x, n * sizeof(float));
    cudaMemset(x, 0, n * sizeof(float));
    return x;
}

void in_a_later_iteration(cublasHandle_t handle, int steps)
{
    float *large = zeros(300), *spare = zeros(30), *small = zeros(3);
    float **slot = &spare;
    for (int i = 0; i < steps; i++) {
        *slot = small;
        if (i == 4)
            slot = &large;
    }
    cublasSscal(handle, 300, &two, large, 1); // verdict: undecided
}

static float **chosen;

static void choose(float **slot, int depth)
{
    if (depth <= 0)
        chosen = slot;
    else
        choose(slot, depth - 2);
}

void after_a_recursion(cublasHandle_t handle, int depth)
{
    float *large = zeros(300), *spare = zeros(30);
    chosen = &spare;
    choose(&large, depth + 2);
    *chosen = zeros(depth > 0 ? 3 : 300);
    if (depth > 0)
        cublasSscal(handle, 300, &two, large, 1); // verdict: undecided
}
