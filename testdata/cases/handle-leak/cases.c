#include "../cases.h"

// options: --checks=cublas-handle-leak
void forgotten(float *x)
{
    cublasHandle_t h;
    cublasCreate(&h); // expect: handle-leak
    cublasSscal(h, 8, &one, x, 1);
}

void destroyed(float *x)
{
    cublasHandle_t h;
    cublasCreate(&h);
    cublasSscal(h, 8, &one, x, 1);
    cublasDestroy(h);
}

cublasHandle_t kept;

void kept_for_later(void)
{
    cublasCreate(&kept);
}

void handed_to_the_caller(cublasHandle_t *h)
{
    cublasCreate(h);
}
