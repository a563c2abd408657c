// Shorthand for the cases.
#pragma once

#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <stdlib.h>
#include <string.h>

#define N CUBLAS_OP_N
#define T CUBLAS_OP_T

static const float one = 1, zero = 0;

static inline float *unwritten(size_t rows, size_t cols)
{
    float *p;
    cudaMalloc((void **)&p, rows * cols * sizeof *p);
    return p;
}

static inline float *matrix(size_t rows, size_t cols)
{
    float *p = unwritten(rows, cols);
    cudaMemset(p, 0, rows * cols * sizeof *p);
    return p;
}

static inline float *upload(const void *host, size_t count)
{
    float *p = unwritten(count, 1);
    cudaMemcpy(p, host, count * sizeof *p, cudaMemcpyHostToDevice);
    return p;
}

static inline cublasHandle_t new_handle(void)
{
    cublasHandle_t h;
    return cublasCreate(&h) == CUBLAS_STATUS_SUCCESS ? h : NULL;
}

static inline cudaStream_t new_stream(unsigned flags)
{
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, flags);
    return stream;
}

// Puts a function beyond what the engine inlines.
#define TEN(x) x x x x x x x x x x
#define TOO_LONG_TO_FOLLOW                                                                         \
    volatile int waste = 0;                                                                        \
    TEN(TEN(TEN(waste++; waste++; waste++; waste++; waste++; waste++; waste++;)))
