#pragma once

#include <cublas_v2.h>

typedef struct {
    float *data;
    int rows, cols;
} Tensor;

Tensor tensor_new(int rows, int cols);
Tensor tensor_on_host(int rows, int cols);
void tensor_multiply(cublasHandle_t h, Tensor a, Tensor b, Tensor c);

// Two units include this, and it is reported once.
static inline void scale_corner(cublasHandle_t h, float *a, const float *x, const float *factor)
{
    cublasSger(h, 4, 2, factor, x, 1, x, 1, a, 3); // expect: leading-dimension
}
