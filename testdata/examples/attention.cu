// The attention scores of each head, as one strided batch.
// Fault: the scores' stride is that of the inputs, so neighbouring heads overwrite each other.
#include <cublas_v2.h>
#include <cuda_runtime.h>

__global__ void fill(float *values, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        values[i] = 0.01f * i;
}

int main()
{
    const int heads = 3, tokens = 6, width = 4;
    float *queries, *keys, *scores;
    cudaMalloc(&queries, heads * tokens * width * sizeof(float));
    cudaMalloc(&keys, heads * tokens * width * sizeof(float));
    cudaMalloc(&scores, heads * tokens * tokens * sizeof(float));
    fill<<<1, 128>>>(queries, heads * tokens * width);
    fill<<<1, 128>>>(keys, heads * tokens * width);

    cublasHandle_t handle;
    cublasCreate(&handle);
    const float scale = 0.5f, zero = 0;
    cublasSgemmStridedBatched(handle, CUBLAS_OP_T, CUBLAS_OP_N, tokens, tokens, width, &scale,
                              keys, width, tokens * width, queries, width, tokens * width, &zero,
                              scores, tokens, tokens * width, heads);
    bool failed = cudaDeviceSynchronize() != cudaSuccess;
    cublasDestroy(handle);
    return failed;
}
