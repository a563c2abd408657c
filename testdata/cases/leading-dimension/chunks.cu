// Loops that walk a whole array in chunks show no pitch.
#include "../cases.h"

__global__ void ramp_in_one_block(float *p, size_t n)
{
    for (size_t i = threadIdx.x; i < n; i += blockDim.x)
        p[i] = (i % 17) * 0.1f;
}

__global__ void ramp_over_the_grid(float *p, int n)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        p[i] = (i % 17) * 0.1f;
}

__global__ void one_thread_for_each_row(float *p, int columns)
{
    for (int j = 0; j < columns; j++)
        p[j * blockDim.x + threadIdx.x] = j - 0.5f * threadIdx.x;
}

void block_stride(cublasHandle_t h)
{
    float *a = unwritten(192, 128);
    ramp_in_one_block<<<1, 256>>>(a, 192 * 128);
    cublasSgemv(h, N, 192, 4, &one, a, 192, matrix(4, 1), 1, &zero, matrix(192, 1), 1);
}

void grid_stride(cublasHandle_t h, int blocks)
{
    float *a = unwritten(192, 128), *b = unwritten(192, 128);
    ramp_over_the_grid<<<4, 64>>>(a, 192 * 128);
    ramp_over_the_grid<<<blocks, 64>>>(b, 192 * 128);
    cublasSgemv(h, N, 192, 4, &one, a, 192, matrix(4, 1), 1, &zero, matrix(192, 1), 1);
    cublasSgemv(h, N, 192, 4, &one, b, 192, matrix(4, 1), 1, &zero, matrix(192, 1), 1);
}

void chunks_on_the_host(cublasHandle_t h)
{
    float *host = (float *)malloc(192 * 128 * sizeof *host);
    for (int first = 0; first < 192 * 128; first += 256)
        for (int i = first; i < first + 256; i++)
            host[i] = (i % 17) * 0.1f;
    float *a = upload(host, 192 * 128);
    cublasSgemv(h, N, 192, 4, &one, a, 192, matrix(4, 1), 1, &zero, matrix(192, 1), 1);
}

void a_real_pitch(cublasHandle_t h)
{
    float *a = unwritten(256, 96);
    one_thread_for_each_row<<<1, 256>>>(a, 96);
    cublasSgemv(h, N, 192, 4, &one, a, 192, matrix(4, 1), 1, &zero, matrix(192, 1), 1); // expect: leading-dimension
}
