// A template that one file instantiates and another only includes.
#pragma once

#include <cublas_v2.h>

template <class T> void scale(cublasHandle_t h, int n, T factor, T *x)
{
    cublasSscal(h, n, &factor, x, 1); // verdict: proved
}
