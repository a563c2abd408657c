#include <cublas_v2.h>

float *buffer(void);

int main(void)
{
    const float two = 2;
    cublasHandle_t h;
    cublasCreate(&h);
    return cublasSscal(h, 100, &two, buffer(), 1); // expect: out-of-bounds "small/buffer.c"
}
