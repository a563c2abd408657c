// Bytes where cuBLAS counts elements, in buffers of unknown size.
#include "../cases.h"

typedef struct {
    float x, y, z, w;
} Point;

int words(size_t bytes);

void a_length(cublasHandle_t h, int rows, int columns, float *x)
{
    cublasSscal(h, sizeof(float) * rows * columns, &one, x, 1); // expect: out-of-bounds "a number of bytes"
}

void an_increment(cublasHandle_t h, int n, const float *x, float *y)
{
    cublasSaxpy(h, n, &one, x, sizeof *x, y, 1); // expect: out-of-bounds "incx"
}

void a_stride(cublasHandle_t h, int n, int count, const float *a, const float *b, float *c)
{
    cublasSgemmStridedBatched(h, N, N, n, n, n, &one, a, n, n * n * sizeof(float), b, n, 0, &zero, c, n, n * n, count); // expect: out-of-bounds "strideA"
}

static void scale(cublasHandle_t h, int n, float *x)
{
    cublasSscal(h, n, &one, x, 1);
}

void through_a_wrapper(cublasHandle_t h, int n, float *x)
{
    scale(h, n * sizeof(float), x); // expect: out-of-bounds
}

void records_as_numbers(cublasHandle_t h, int n, Point *points, int sizeof_row)
{
    cublasSscal(h, n, &one, &points->x, sizeof(Point) / sizeof(float));
    cublasSscal(h, n * sizeof(Point) >> 2, &one, &points->x, 1);
    cublasSscal(h, 4 * words(n * sizeof(Point)), &one, &points->x, 1);
    cublasSscal(h, 4 * sizeof_row, &one, &points->x, 1);
}

void a_copy_of_bytes(int n, const float *host, float *x)
{
    cublasSetVector(n * sizeof(float), 1, host, 1, x, 1);
}

void with_room_for_it(int n)
{
    cublasSscal(new_handle(), n * sizeof(float), &one, matrix(n, 4), 1); // verdict: proved
}
