// The size is set by a statement that cannot be read without the missing header.
#include "../cases.h"
#include "reader.h"

void sized_by_lost_code(cublasHandle_t h, const float *a, const float *x, float *y)
{
    struct {
        int rows;
    } shape = {0};
    missing::Reader<float>::open("rows").into(shape.rows) = unknown::value<>;
    cublasSgemv(h, N, shape.rows, 4, &one, a, shape.rows, x, 1, &zero, y, 1);
}
