// An ld that is the wrong one of the call's sizes, where nothing tells how large the buffers are.
#include "../cases.h"

#include <assert.h>

void the_inner_size(cublasHandle_t h, int m, int n, int k, float *a, float *b, float *c)
{
    cublasSgemm(h, N, N, m, n, k, &one, a, m, b, k, &zero, c, k); // expect: leading-dimension "no size of the stored C"
}

void one_more_for_a_bias(cublasHandle_t h, int m, int n, int k, float *a, float *b, float *c)
{
    cublasSgemm(h, N, T, m, n, k + 1, &one, a, m, b, k + 1, &zero, c, m); // expect: leading-dimension
}

void flattened(cublasHandle_t h, const int *extents, int rank, int n, int k, float *a, float *b, float *c)
{
    int m = 1;
    for (int i = 0; i < rank; i++)
        m *= extents[i];
    cublasSgemm(h, N, N, n, m, k, &one, b, n, a, k, &zero, c, m); // expect: leading-dimension
}

void layer_by_layer(cublasHandle_t h, const int *width, int layers, int batch, float **w, float **x)
{
    for (int i = 0; i < layers; i++)
        cublasSgemm(h, T, N, width[i + 1], batch, width[i], &one, w[i], width[i + 1], x[i], width[i], &zero, x[i + 1], width[i + 1]); // expect: leading-dimension
}

void in_whole_tiles(cublasHandle_t h, int m, int n, int k)
{
    assert(m % 32 == 0 && n % 32 == 0 && k % 32 == 0);
    cublasSgemm(h, N, N, m, n, k, &one, matrix(m, k), m, matrix(k, n), k, &zero, matrix(m, n), n); // expect: leading-dimension "m == n"
}

void one_ld_for_all(cublasHandle_t h, int m, int n, int k, float *a, float *b, float *c)
{
    const int ld = m;
    cublasSgemm(h, N, N, m, n, k, &one, a, ld, b, ld, &zero, c, ld);
}

void known_to_be_taller(cublasHandle_t h, int m, int n, int k, float *a, float *b, float *c)
{
    if (m <= k)
        cublasSgemm(h, N, N, m, n, k, &one, a, m, b, k, &zero, c, k);
}

void allocated_taller(cublasHandle_t h, int m, int n, int k, float *a, float *b)
{
    cublasSgemm(h, N, N, m, n, k, &one, a, m, b, k, &zero, matrix(k, n), k);
}

void further_down(cublasHandle_t h, int m, int n, int k, int first, float *a, float *b, float *c)
{
    cublasSgemm(h, N, N, m, n, k, &one, a, m, b, k, &zero, c + first, k);
}

void one_column(cublasHandle_t h, int m, int k, float *a, float *x, float *y)
{
    cublasSgemm(h, N, N, m, 1, k, &one, a, m, x, m, &zero, y, m);
}

static void project(cublasHandle_t h, int m, int n, int k, float *a, float *b, float *c)
{
    cublasSgemm(h, T, N, m, n, k, &one, a, k, b, k, &zero, c, k);
}

void a_caller_shows_the_block(cublasHandle_t h)
{
    project(h, 3, 5, 8, matrix(8, 3), matrix(8, 5), matrix(8, 5));
}

void rows_that_a_loop_counts(cublasHandle_t h, const int *is_kept, int n, int k, float *a, float *b, float *c)
{
    int kept = 0;
    for (int i = 0; i < n; i++)
        kept += is_kept[i];
    cublasSgemm(h, T, N, kept, n, k, &one, a, k, b, k, &zero, c, n);
}

typedef struct {
    int rows, columns;
    float *data;
} Dense;

void by_another_name(cublasHandle_t h, const Dense *a, const Dense *b, Dense *c)
{
    assert(c->rows == a->rows && c->columns == b->columns);
    cublasSgemm(h, N, N, a->rows, b->columns, a->columns, &one, a->data, a->rows, b->data, b->rows, &zero, c->data, c->columns); // expect: leading-dimension
}

int height(Dense *matrix), width(Dense *matrix);

void from_getters(cublasHandle_t h, Dense *a, float *x, float *y)
{
    cublasSgemv(h, N, height(a), width(a), &one, a->data, width(a), x, 1, &zero, y, 1); // expect: leading-dimension
    cublasSgemv(h, N, height(a), width(a), &one, a->data, height(a), x, 1, &zero, y, 1);
    cublasSgemv(h, N, width(a), width(a), &one, a->data, width(a), x, 1, &zero, y, 1);
}

void bands_from_getters(cublasHandle_t h, int count, Dense *b, float *a, float *c)
{
    cublasSgemm(h, N, N, count, width(b), width(b), &one, a, width(b), b->data, width(b), &zero, c, width(b));
}

void after_a_test_for_overflow(cublasHandle_t h, int m, int n, float *a, float *x, float *y)
{
    if ((long)m * n < 1 << 30)
        cublasSgemv(h, N, m, n, &one, a, n, x, 1, &zero, y, 1); // expect: leading-dimension
}

void a_batch_by_hand(cublasHandle_t h, int m, int n, int count, long stride, float *a, float *x, float *y)
{
    for (int i = 0; i < count; i++)
        cublasSgemv(h, N, m, n, &one, a + i * stride, n, x, 1, &zero, y, 1); // expect: leading-dimension
    for (int i = 0; i < count; i++)
        cublasSgemv(h, N, m, n, &one, a + i * m, n, x, 1, &zero, y + i * m, 1);
}

void worked_out_sizes(cublasHandle_t h, int side, int window, int filters, float *a, float *x, float *y)
{
    int places = (side - window + 1) * (side - window + 1);
    cublasSgemv(h, N, places, filters, &one, a, filters, x, 1, &zero, y, 1); // expect: leading-dimension
    cublasSgemv(h, N, side - window, side, &one, a, side, x, 1, &zero, y, 1);
}

void an_upload_by_rows(int m, int n, const float *host, float *a)
{
    cublasSetMatrix(m, n, sizeof(float), host, n, a, n); // expect: leading-dimension
}

void inspect(int *m, int *n);

void perhaps_changed(cublasHandle_t h, int m, int n, float *a, float *x, float *y)
{
    inspect(&m, &n);
    cublasSgemv(h, N, m, n, &one, a, n, x, 1, &zero, y, 1); // expect: leading-dimension
}

void perhaps_still_square(cublasHandle_t h, int n, float *a, float *x, float *y)
{
    int m = n;
    inspect(&m, &n);
    cublasSgemv(h, N, m, n, &one, a, n, x, 1, &zero, y, 1);
}

void perhaps_still_in_order(cublasHandle_t h, int m, int n, float *a, float *x, float *y)
{
    assert(m <= n);
    inspect(&m, &n);
    cublasSgemv(h, N, m, n, &one, a, n, x, 1, &zero, y, 1);
}

void a_sum_by_rows(cublasHandle_t h, int m, int n, const float *a, const float *x, float *c)
{
    cublasSdgmm(h, CUBLAS_SIDE_LEFT, m, n, a, n, x, 1, c, n); // expect: leading-dimension
}

int has_room(const float *c);

void allocated_on_one_path(cublasHandle_t h, int m, int n, int k, const float *a, const float *b, float *c)
{
    if (has_room(c))
        c = matrix(m + n, n);
    else
        c = matrix(m, n);
    cublasSgemm(h, N, N, m, n, k, &one, a, m, b, k, &zero, c, n); // expect: leading-dimension
}

int is_transposed(int problem);

void an_op_that_may_never_be_chosen(int m, int n, int k, const float *a, float *c)
{
    float *b = matrix(k, n);
    cublasSgemm(new_handle(), N, is_transposed(0) ? T : N, m, n, k, &one, a, m, b, k, &zero, c, m);
}
