// The helpers of NVIDIA's samples are known, though their headers are missing.
#include "../cases.h"

#include <helper_cuda.h>
#include <helper_functions.h>

static float *x;

int main(int argc, char **argv)
{
    findCudaDevice(argc, (const char **)argv);
    int n = getCmdLineArgumentInt(argc, (const char **)argv, "n");
    cublasHandle_t h = new_handle();
    x = matrix(n, 1);
    StopWatchInterface *timer = NULL;
    sdkCreateTimer(&timer);
    getLastCudaError("setting up");
    checkCudaErrors(cublasSscal(h, n, &one, x, 1));     // verdict: proved
    checkCudaErrors(cublasSscal(h, n + 1, &one, x, 1)); // expect: out-of-bounds
}
