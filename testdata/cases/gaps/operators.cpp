// An operator that clang could not resolve changes its operands at most. It is no call of its
// first operand, which could change every global.
#include "../cases.h"

struct Point {
    int x, y;
};
bool operator==(const Point &a, const Point &b);

int count;

int main()
{
    cublasHandle_t handle;
    cublasCreate(&handle);
    count = 100;
    float *x, two = 2;
    cudaMalloc(&x, count * sizeof *x);
    cudaMemset(x, 0, count * sizeof *x);
    Point corner = {1, 2};
    int depth = 3;
    if (corner.z == depth)
        depth = 0;
    cublasSscal(handle, count, &two, x, 1); // verdict: proved
    cublasDestroy(handle);
}
