#include "tensor.h"

int main(void)
{
    cublasHandle_t h;
    cublasCreate(&h);
    tensor_multiply(h, tensor_new(4, 9), tensor_new(9, 5), tensor_new(4, 5));
    tensor_multiply(h, tensor_new(4, 9), tensor_new(7, 5), tensor_new(4, 5));
    tensor_multiply(h, tensor_on_host(4, 9), tensor_new(9, 5), tensor_new(4, 5));
    return 0;
}
