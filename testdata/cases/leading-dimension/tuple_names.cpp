// Sizes that come out of a tuple have the names that the program gives them.
#include "../cases.h"

#include <tuple>

std::tuple<int, int> shape();

void tied(cublasHandle_t handle, const float *a, const float *b, float *c, int k)
{
    const float one = 1;
    int rows, columns;
    std::tie(rows, columns) = shape();
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, rows, columns, k, &one, a, rows, b, k, &one, c,
                columns); // expect: leading-dimension "rows = 3, columns = 2"
}

void held(cublasHandle_t handle, const float *a, const float *b, float *c, int k,
          const std::tuple<int, int> &size)
{
    const float one = 1;
    const int rows = std::get<0>(size), columns = std::get<1>(size);
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, rows, columns, k, &one, a, rows, b, k, &one, c,
                columns); // expect: leading-dimension "get<0>(size) = 3"
}
