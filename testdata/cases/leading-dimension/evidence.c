// An ld held to its own operand's sizes, and to the calls before it.
#include "../cases.h"

#include <assert.h>

void its_own_width(cublasHandle_t h, int rows, int cols, const float *a, const float *x, float *y)
{
    cublasSgemv(h, N, rows, cols, &one, a, cols, x, 1, &zero, y, 1); // expect: leading-dimension "number of columns"
}

void not_following_the_op(cublasHandle_t h, cublasOperation_t op, int m, int n, int k, const float *a, const float *b, float *c)
{
    cublasSgemm(h, op, N, m, n, k, &one, a, m, b, k, &zero, c, m); // expect: leading-dimension "does not follow"
}

void following_the_op(cublasHandle_t h, cublasOperation_t op, int m, int n, int k, const float *a, const float *b, float *c)
{
    cublasSgemm(h, op, N, m, n, k, &one, a, op == N ? m : k, b, k, &zero, c, m);
}

void asserted_to_be_a_block(cublasHandle_t h, int rows, int cols, const float *a, const float *x, float *y)
{
    assert(rows <= cols);
    cublasSgemv(h, N, rows, cols, &one, a, cols, x, 1, &zero, y, 1);
}

void at_an_offset(cublasHandle_t h, int first, int rows, int cols, const float *a, const float *x, float *y)
{
    cublasSgemv(h, N, rows, cols, &one, a + first, cols, x, 1, &zero, y, 1);
}

static void top_rows(cublasHandle_t h, int rows, int size, const float *a, const float *x, float *y)
{
    cublasSgemv(h, N, rows, size, &one, a, size, x, 1, &zero, y, 1); // verdict: proved
}

static void only_ever_square(cublasHandle_t h, int rows, int cols, const float *a, const float *x, float *y)
{
    cublasSgemv(h, N, rows, cols, &one, a, cols, x, 1, &zero, y, 1); // expect: leading-dimension
}

void callers(void)
{
    top_rows(new_handle(), 3, 8, matrix(8, 8), matrix(8, 1), matrix(3, 1));
    only_ever_square(new_handle(), 8, 8, matrix(8, 8), matrix(8, 1), matrix(8, 1));
}

#define HIDDEN_LAYER                                                                               \
    cublasHandle_t h = new_handle();                                                               \
    float *hidden = matrix(6, 4), *out = matrix(12, 12), *w = matrix(12, 12);                      \
    cublasSgemm(h, N, N, 6, 4, 5, &one, matrix(6, 5), 6, matrix(5, 4), 5, &zero, hidden, 6);

void read_the_other_way_round(void)
{
    HIDDEN_LAYER
    cublasSgemm(h, N, T, 3, 4, 6, &one, w, 3, hidden, 4, &zero, out, 3); // expect: leading-dimension "an earlier call wrote"
}

void read_as_it_was_written(void)
{
    HIDDEN_LAYER
    cublasSgemm(h, N, N, 3, 4, 6, &one, w, 3, hidden, 6, &zero, out, 3); // verdict: proved
    cublasSgemm(h, N, T, 3, 6, 4, &one, w, 3, hidden, 6, &zero, out, 3); // verdict: proved
}

void reshaped(void)
{
    HIDDEN_LAYER
    cublasSgemm(h, N, N, 3, 2, 12, &one, w, 3, hidden, 12, &zero, out, 3); // verdict: proved
    cublasSgemm(h, N, N, 3, 3, 8, &one, w, 3, hidden, 8, &zero, out, 3);   // verdict: proved
}

void written_anew(void)
{
    HIDDEN_LAYER
    cublasSgemm(h, N, N, 4, 6, 5, &one, w, 4, out, 5, &zero, hidden, 4);
    cublasSgemm(h, N, T, 3, 4, 6, &one, matrix(3, 6), 3, hidden, 4, &zero, out, 3); // verdict: proved
}

// A tensor knows its rows and its count of elements, and so its columns are a quotient.
typedef struct {
    float *data;
    int rows, count;
} Tensor;

void columns_by_division(cublasHandle_t h, const Tensor *a, const float *x, float *y)
{
    int rows = a->rows, columns = a->count / a->rows;
    if (rows * columns != a->count || columns < 1)
        return;
    cublasSgemv(h, N, rows, columns, &one, a->data, columns, x, 1, &zero, y, 1); // expect: leading-dimension "number of columns"
}

void guarded_columns(cublasHandle_t h, const Tensor *a, const float *x, float *y)
{
    int rows = a->rows, columns = a->count / a->rows;
    if (rows <= columns)
        cublasSgemv(h, N, rows, columns, &one, a->data, columns, x, 1, &zero, y, 1);
}

void a_share_of_the_rows(cublasHandle_t h, const float *a, int n, int of, int parts, const float *x, float *y)
{
    cublasSgemv(h, N, n * of / parts, n, &one, a, n, x, 1, &zero, y, 1);
}

void updated_between_two_padded_copies(cublasHandle_t h, float *host, float *x)
{
    float *a = matrix(16, 13);
    cublasSetMatrix(13, 13, sizeof *a, host, 13, a, 16);
    cublasSscal(h, 13, &one, a, 1);
    cublasSger(h, 12, 12, &one, x, 1, x, 1, a + 17, 16);
    cublasSscal(h, 12, &one, a + 17, 1);
    cublasSger(h, 11, 11, &one, x, 1, x, 1, a + 34, 13); // expect: leading-dimension
    cublasGetMatrix(13, 13, sizeof *a, a, 16, host, 13);
}

// Each head has a dense slice of `t * d` elements.
void slices_of_a_batch(cublasHandle_t h, const float *q, const float *k, float *s, int heads, int t, int d)
{
    for (int i = 0; i < heads; i++) {
        cublasSgemm(h, T, N, t, t, d, &one, k + i * t * d, d, q + i * t * d, d, &zero, s + i * t * t, t);
        cublasSgemm(h, N, N, t, t, d, &one, k + i * t * d, d, q + i * t * d, d, &zero, s + i * t * t, t); // expect: leading-dimension "number of columns"
    }
}

void bands_of_a_square(cublasHandle_t h, const float *a, const float *x, float *y, int bands, int t, int n)
{
    for (int i = 0; i < bands; i++)
        cublasSgemv(h, N, t, n, &one, a + i * t, n, x, 1, &zero, y + i * t, 1);
}

void the_last_slice_must_fit(cublasHandle_t h, int heads, int t, int d)
{
    float *v = matrix(heads * t, d), *s = matrix(heads * t, t), *o = matrix(heads * t, d);
    for (int i = 0; i < heads; i++) {
        cublasSgemm(h, N, N, d, t, t, &one, v + i * t * d, d, s + i * t * t, t, &zero, o + i * t * d, d);
        cublasSgemm(h, N, N, d, t, t, &one, s + i * t * t, d, v + i * t * d, t, &zero, o + i * t * d, d); // expect: out-of-bounds "t == d"
        cublasSgemm(h, N, N, d, t, t, &one, v + i * t * d, t, s + i * t * t, d, &zero, o + i * t * d, d); // expect: leading-dimension "t == d"
    }
}

void a_gradient_taken_both_ways(cublasHandle_t h, int side, int stride, int filters, int k, const float *dy, const float *x, const float *ones, float *dw, float *db)
{
    int places = side / stride + 1;
    if (dw)
        cublasSgemm(h, T, N, k, filters, places, &one, x, places, dy, places, &zero, dw, k);
    if (db)
        cublasSgemv(h, N, filters, places, &one, dy, filters, ones, 1, &zero, db, 1); // expect: leading-dimension "an earlier call read"
}

void a_layout_for_each_flag(cublasHandle_t h, int by_rows, int by_columns, int m, int n, const float *a, const float *x, const float *z, float *y)
{
    if (by_rows)
        cublasSgemv(h, T, n, m, &one, a, n, x, 1, &zero, y, 1);
    if (by_columns)
        cublasSgemv(h, N, m, n, &one, a, m, z, 1, &zero, y, 1);
}

void a_benchmark_of_each_op(cublasHandle_t h, int m, int n, int k, const float *a, const float *b, float *c)
{
    cublasSgemm(h, N, N, m, n, k, &one, a, m, b, k, &zero, c, m);
    cublasSgemm(h, T, N, m, n, k, &one, a, k, b, k, &zero, c, m);
}

void transpose_in_place(float *a, int m, int n);

void turned_in_between(cublasHandle_t h, int m, int n, float *a, const float *x, const float *z, float *y)
{
    cublasSgemv(h, N, m, n, &one, a, m, x, 1, &zero, y, 1);
    transpose_in_place(a, m, n);
    cublasSgemv(h, N, n, m, &one, a, n, z, 1, &zero, y, 1);
}

void perhaps_all_ones(cublasHandle_t h, const float *a, const float *x, const float *z, float *y)
{
    cublasSgemv(h, N, 6, 4, &one, a, 6, x, 1, &zero, y, 1);
    cublasSgemv(h, N, 5, 3, &one, a, 5, z, 1, &zero, y, 1);
}

void m_and_k_exchanged(cublasHandle_t h, int outputs, int inputs, int batch, const float *dy, const float *x, float *dw)
{
    cublasSgemm(h, N, T, batch, inputs, outputs, &one, dy, outputs, x, inputs, &zero, dw, outputs); // expect: leading-dimension
}

void images_of_a_batch(cublasHandle_t h, int count, int side, int window, int filters, int k, const float *x, const float *w, float *y)
{
    int places = side - window + 1;
    for (int i = 0; i < count; i++)
        cublasSgemm(h, N, N, places, filters, k, &one, x, places, w, k, &zero, y + i * places * filters, filters); // expect: leading-dimension
}
