// Arrays of pointers that a kernel fills.
#include "../cases.h"

__global__ void by_thread(float **table, float *base, int stride, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        table[i] = base + i * stride;
}

__global__ void leaves_early(float **a, float **b, float *base, size_t stride, int count)
{
    const unsigned i = threadIdx.x + blockDim.x * blockIdx.x;
    if (i >= count)
        return;
    a[i] = base;
    b[i] = &base[stride * i];
}

__global__ void by_block(float **table, float *base, int stride)
{
    table[blockIdx.x] = base + blockIdx.x * stride;
}

template <class Number> __global__ void striding(Number **table, Number *base, int stride, int count)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        table[i] = base + i * stride;
}

__global__ void alone(float **table, float *base, int stride, int count)
{
    if (threadIdx.x == 0)
        for (int i = 0; i < count; i++)
            table[i] = base + i * stride;
}

__global__ void in_a_plane(float **table, float *base, int stride)
{
    int i = threadIdx.y * blockDim.x + threadIdx.x;
    table[i] = base + i * stride;
}

__global__ void every_other(float **table, float *base, int stride, int count)
{
    int i = threadIdx.x;
    if (i % 2 == 0)
        table[i] = base + i * stride;
    else
        table[i] = base + (count - i) * stride;
}

static float **new_table(int count)
{
    float **table;
    cudaMalloc(&table, count * sizeof *table);
    return table;
}

static float **good_table(int count)
{
    float **table = new_table(count);
    by_thread<<<(count + 127) / 128, 128>>>(table, matrix(16, count), 16, count);
    return table;
}

#define MULTIPLY(c, count) cublasSgemmBatched(new_handle(), N, N, 4, 4, 4, &one, good_table(count), 4, good_table(count), 4, &zero, c, 4, count)

void right(int count)
{
    MULTIPLY(good_table(count), count); // verdict: proved
}

void right_in_other_dress(int count)
{
    float **c = new_table(count), **d = new_table(count), **e = new_table(count);
    leaves_early<<<dim3((count + 31) / 32), dim3(32)>>>(d, c, matrix(16, count), 16, count);
    MULTIPLY(c, count); // verdict: proved
    by_block<<<count, 1>>>(e, matrix(16, count), 16);
    MULTIPLY(e, count); // verdict: proved
}

void right_on_a_small_grid(int count)
{
    float **c = new_table(count), **d = new_table(count), **e = new_table(count);
    striding<<<4, 32>>>(c, matrix(16, count), 16, count);
    MULTIPLY(c, count); // verdict: proved
    alone<<<1, 1>>>(d, matrix(16, count), 16, count);
    MULTIPLY(d, count); // verdict: proved
    alone<<<1, 32>>>(e, matrix(16, count), 16, count);
    MULTIPLY(e, count); // verdict: proved
}

void not_followed(int count)
{
    float **c = new_table(64), **d = new_table(64), **e = new_table(count);
    in_a_plane<<<1, dim3(8, 8)>>>(c, matrix(16, 64), 16);
    MULTIPLY(c, 64); // verdict: undecided
    every_other<<<1, 64>>>(d, matrix(16, 64), 16, 64);
    MULTIPLY(d, 64); // verdict: undecided
    by_thread<<<1, 256>>>(e, matrix(16, count), 16, count);
    MULTIPLY(e, count); // verdict: undecided
}

void filled_twice(void)
{
    float **c = new_table(8), *host = (float *)malloc(512);
    by_thread<<<1, 8>>>(c, host, 16, 8);
    by_thread<<<1, 8>>>(c, matrix(16, 8), 16, 8);
    MULTIPLY(c, 8);
}

void too_few_threads(void)
{
    float **c = new_table(20);
    by_thread<<<1, 16>>>(c, matrix(16, 20), 16, 20);
    MULTIPLY(c, 20); // expect: batch-array "never set"
}

void into_host_memory(int count)
{
    float **c = new_table(count);
    striding<<<4, 32>>>(c, (float *)malloc(64 * count), 16, count);
    MULTIPLY(c, count); // expect: batch-array "points to host memory"
}

void stride_in_bytes(int count)
{
    float **c = new_table(count);
    by_thread<<<(count + 127) / 128, 128>>>(c, matrix(16, count), 16 * sizeof(float), count);
    MULTIPLY(c, count); // expect: out-of-bounds
}
