#include "../cases.h"

void in_the_allocation(cublasHandle_t h)
{
    int n = 50000;
    cublasSscal_64(h, (int64_t)n * n, &one, matrix(n * n, 1), 1); // expect: size-overflow "2500000000"
}

void in_the_offset(cublasHandle_t h, float *x)
{
    for (int i = 0; i < 5000; i++)
        cublasSscal(h, 8, &one, x + i * 1000000, 1); // expect: size-overflow
}

void widened_first(cublasHandle_t h, float *x)
{
    for (int i = 0; i < 5000; i++)
        cublasSscal(h, 8, &one, x + (size_t)i * 1000000, 1);
}

void just_fits(cublasHandle_t h, float *x)
{
    int n = 46340;
    cublasSscal(h, n * n, &one, x, 1);
}

void left_to_the_caller(cublasHandle_t h, float *x, int n)
{
    cublasSscal(h, n * n, &one, x, 1);
}

void a_hash_may_wrap(cublasHandle_t h, float *x)
{
    unsigned key = 123456789;
    cublasSscal(h, 8, &one, x + key * 2654435761U % 16, 1);
}

void kept_in_a_narrow_variable(cublasHandle_t h)
{
    size_t count = 1200000000;
    unsigned bytes = count * sizeof(float);
    float *x;
    cudaMalloc((void **)&x, bytes);
    cublasSscal(h, count, &one, x, 1); // expect: size-overflow "cut down"
}

void narrowed_and_still_whole(cublasHandle_t h)
{
    size_t count = 1000000000;
    unsigned bytes = count * sizeof(float);
    float *x;
    cudaMalloc((void **)&x, bytes);
    cublasSscal(h, count, &one, x, 1);
}
