#include "../cases.h"

// options: --unified-memory
void pageable_memory_is_in_reach(cublasHandle_t h, int n)
{
    cublasSscal(h, n, &one, malloc(n * sizeof(float)), 1);
}
