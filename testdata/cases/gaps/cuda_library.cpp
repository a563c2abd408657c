// A function of another CUDA library is no macro, even if its declaration is missing.
#include "../cases.h"

#include <cudnn_of_another_version.h>

void fills_only_what_it_is_given(cublasHandle_t h, void *dnn)
{
    float *x = unwritten(8, 1), *y = unwritten(8, 1);
    cudnnSetTensorToOnes(dnn, x);
    cublasSaxpy(h, 8, &one, x, 1, y, 1); // expect: uninitialized
}
