#include "../cases.h"

// options: --checks=-*,cublas-unchecked-status
int statuses(cublasHandle_t h, float *x)
{
    cublasSscal(h, 8, &one, x, 1); // expect: unchecked-status
    (void)cublasSscal(h, 8, &one, x, 1);
    if (cublasSscal(h, 8, &one, x, 1) != CUBLAS_STATUS_SUCCESS)
        return 1;
    cublasDestroy(h);
    return 0;
}
