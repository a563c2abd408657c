#include "tensor.h"

#include <cuda_runtime.h>
#include <stdlib.h>

Tensor tensor_new(int rows, int cols)
{
    Tensor made = {NULL, rows, cols};
    cudaMalloc((void **)&made.data, sizeof(float) * rows * cols);
    return made;
}

Tensor tensor_on_host(int rows, int cols)
{
    return (Tensor){calloc(rows * cols, sizeof(float)), rows, cols};
}
