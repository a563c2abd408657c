// In each function the buffer may be freed through a pointer that the analysis has lost.
#include <cstdarg>
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <numeric>

static const float two = 2;

static float *zeros(int n)
{
    float *x;
    cudaMalloc(&x, n * sizeof(float));
    cudaMemset(x, 0, n * sizeof(float));
    return x;
}

static void free_all(int count, ...)
{
    va_list buffers;
    va_start(buffers, count);
    for (int i = 0; i < count; i++)
        cudaFree(va_arg(buffers, float *));
    va_end(buffers);
}

void by_a_variadic_function(cublasHandle_t handle)
{
    float *x = zeros(8);
    free_all(1, x);
    cublasSscal(handle, 8, &two, x, 1); // verdict: undecided
}

static void scale_next(cublasHandle_t handle, ...)
{
    va_list buffers;
    va_start(buffers, handle);
    cublasSscal(handle, 8, &two, va_arg(buffers, float *), 1);
    va_end(buffers);
}

void no_host_pointer(cublasHandle_t handle)
{
    scale_next(handle, zeros(8));
}

void when_a_ring_comes_round(cublasHandle_t handle)
{
    float *x = zeros(8), *ring[16] = {x};
    int head = 1;
    for (int i = 0; i < 100; i++) {
        float **slot = &ring[head];
        cudaFree(*slot);
        *slot = zeros(4);
        head = (head + 1) % 16;
    }
    cublasSscal(handle, 8, &two, x, 1); // verdict: undecided
}

struct Block {
    float *data;
    int size;
};

void by_the_closure_of_an_algorithm(cublasHandle_t handle)
{
    float *x = zeros(8);
    Block blocks[] = {{zeros(4), 4}, {x, 8}};
    std::accumulate(blocks, blocks + 2, 0, [](int freed, Block &block) {
        cudaFree(block.data);
        return freed + block.size;
    });
    cublasSscal(handle, 8, &two, x, 1); // verdict: undecided
}
