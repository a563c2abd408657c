// Enough to compile product.c without a CUDA toolkit.
#include <stddef.h>
int cudaMalloc(void **, size_t);
