#include "tensor.h"

void tensor_multiply(cublasHandle_t h, Tensor a, Tensor b, Tensor c)
{
    const float one = 1, zero = 0;
    cublasSgemm(h, CUBLAS_OP_N, CUBLAS_OP_N, c.rows, c.cols, a.cols, &one,
                a.data, a.rows, // expect: host-pointer "memory.c"
                b.data, b.rows, // expect: leading-dimension "main.c"
                &zero, c.data, c.rows);
}
