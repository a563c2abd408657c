#include "scale.h"

void finish(cublasHandle_t h)
{
    cublasDestroy(h);
}
