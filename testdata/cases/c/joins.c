// Paths meet again, although each has allocated for itself or copied a whole record.
#include "../cases.h"

struct Shape {
    int rows, cols, pads[2];
};

struct Network {
    float *activations;
    int length;
};

static const struct Shape *tall(struct Shape *shape)
{
    *shape = (struct Shape){8, 2, {1, 0}};
    return shape;
}

#define MAY_REPLACE(shape) if (rand() & 1) shape = wide;

void copies_records(void)
{
    struct Shape first, wide = {2, 8, {0, 1}}, a = *tall(&first), b = a, c = a, d = a, e = a;
    MAY_REPLACE(a) MAY_REPLACE(b) MAY_REPLACE(c) MAY_REPLACE(d) MAY_REPLACE(e)
    cublasHandle_t h = new_handle();
    float *x = matrix(16, 1);
    cublasSscal(h, a.rows * a.cols, &one, x, 1);               // verdict: proved
    cublasSscal(h, e.rows * e.cols, &one, x, 1);               // verdict: proved
    cublasSscal(h, first.rows * 2 + first.pads[0], &one, x, 1); // expect: out-of-bounds
    cublasDestroy(h);
}

void allocates_on_each_path(void)
{
    float *left = matrix(4, 1), *right = matrix(4, 1), *p, *buffers[5];
#define STAGE(i) if (rand() & 1) p = left; else p = right; buffers[i] = matrix(16, 1); p = NULL;
    STAGE(0) STAGE(1) STAGE(2) STAGE(3) STAGE(4)
    cublasHandle_t h = new_handle();
    if (rand() & 1) p = left; else p = right;
    cublasSscal(h, 4, &one, p, 1);           // verdict: proved
    cublasSscal(h, 16, &one, buffers[4], 1); // verdict: proved
    cublasSscal(h, 17, &one, buffers[3], 1); // expect: out-of-bounds
    cublasDestroy(h);
}

void allocates_twice_on_one_path(void)
{
    float *buffers[2];
    for (int i = 0; i < 2; i++)
        buffers[i] = matrix(16, 1);
    cudaFree(buffers[0]);
    cublasHandle_t h = new_handle();
    cublasSscal(h, 16, &one, buffers[1], 1); // verdict: proved
    cublasSscal(h, 16, &one, buffers[0], 1); // expect: lifetime
    cublasDestroy(h);
}

static void forward(cublasHandle_t h, struct Network *network)
{
    if (!network->activations)
        network->activations = matrix(network->length, 1);
    cublasSscal(h, network->length, &one, network->activations, 1); // verdict: proved
}

void allocates_in_the_first_iteration(int steps, int length)
{
    struct Network network = {NULL, length};
    cublasHandle_t h = new_handle();
    for (int step = 0; step < steps; step++)
        forward(h, &network);
    cublasDestroy(h);
}

void leaves_an_empty_matrix_null(int rows, int cols)
{
    float *a = rows * cols ? matrix(rows, cols) : NULL, *x = matrix(cols, 1), *y = matrix(rows, 1);
    cublasHandle_t h = new_handle();
    cublasSgemv(h, N, rows, cols, &one, a, rows, x, 1, &zero, y, 1); // verdict: proved
    cublasDestroy(h);
}

void takes_the_largest_index(const int (*edges)[2], int count)
{
    int last = 0;
    for (int i = 0; i < count; i++) {
        last = last < edges[i][0] ? edges[i][0] : last;
        last = last < edges[i][1] ? edges[i][1] : last;
    }
    cublasHandle_t h = new_handle();
    float *a = matrix(last + 1, last + 1), *x = matrix(last + 1, 1), *y = matrix(last + 1, 1);
    cublasSgemv(h, N, last + 1, last + 1, &one, a, last + 1, x, 1, &zero, y, 1); // verdict: proved
    cublasDestroy(h);
}
