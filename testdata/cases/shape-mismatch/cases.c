#include "../cases.h"
#include "../descriptors.h"

void sizes_exchanged(cublasHandle_t h, const float *x)
{
    int rows = 30, cols = 7;
    cublasSgemv(h, N, cols, rows, &one, matrix(rows, cols), rows, matrix(cols, 1), 1, &zero, matrix(rows, 1), 1); // expect: shape-mismatch
}

void wrong_op(cublasHandle_t h)
{
    int rows = 30, cols = 7;
    cublasSgemv(h, T, rows, cols, &one, matrix(rows, cols), rows, matrix(cols, 1), 1, &zero, matrix(rows, 1), 1); // expect: shape-mismatch "CUBLAS_OP_N"
}

void layouts_disagree(cublasLtHandle_t lt, const float *a, const float *b, float *d)
{
    cublasLtMatrixLayout_t la = layout(8, 4), lb = layout(4, 6), ld = layout(8, 6);
    cublasLtMatmul(lt, product(T), &one, a, la, b, lb, &zero, d, ld, d, ld, NULL, NULL, 0, 0); // expect: shape-mismatch
}

void layouts_agree(cublasLtHandle_t lt, const float *a, const float *b, float *d)
{
    cublasLtMatrixLayout_t la = layout(4, 8), lb = layout(4, 6), ld = layout(8, 6);
    cublasLtMatmul(lt, product(T), &one, a, la, b, lb, &zero, d, ld, d, ld, NULL, NULL, 0, 0);
}

void layout_follows_the_op(cublasLtHandle_t lt, const float *a, const float *b, float *d, int turn, int m, int k)
{
    cublasLtMatrixLayout_t la = turn ? layout(k, m) : layout(m, k), lb = layout(k, 6), ld = layout(m, 6);
    cublasLtMatmul(lt, product(turn ? T : N), &one, a, la, b, lb, &zero, d, ld, d, ld, NULL, NULL, 0, 0);
}

void sizes_that_the_caller_matches(cublasLtHandle_t lt, const float *a, const float *b, float *d, int p, int q)
{
    cublasLtMatrixLayout_t la = layout(8, p), lb = layout(q, 6), ld = layout(8, 6);
    cublasLtMatmul(lt, product(N), &one, a, la, b, lb, &zero, d, ld, d, ld, NULL, NULL, 0, 0); // verdict: conditional
}

void a_corner_of_larger_buffers(cublasHandle_t h)
{
    cublasSgemm(h, N, N, 3, 4, 5, &one, matrix(30, 30), 30, matrix(30, 30), 30, &zero, matrix(30, 30), 30);
}

static float *by_columns(int rows, int cols)
{
    float *host = malloc(sizeof *host * rows * cols);
    for (int j = 0; j < cols; j++)
        for (int i = 0; i < rows; i++)
            host[j * rows + i] = (float)(i - 2 * j);
    return upload(host, (size_t)rows * cols);
}

void transposed_for_nothing(cublasHandle_t h, float *c, int m, int n, int k)
{
    float *a = by_columns(m, k), *b = by_columns(k, n);
    cublasSgemm(h, T, T, m, n, k, &one, a, k, b, n, &zero, c, m); // expect: shape-mismatch "CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, a, m, b, k"
    cublasSgemm(h, N, N, m, n, k, &one, a, m, b, k, &zero, c, m);
}

void sizes_swapped_but_not_operands(cublasHandle_t h)
{
    float *a = matrix(6, 10), *b = matrix(10, 4);
    cublasSgemm(h, N, N, 4, 6, 10, &one, a, 4, b, 10, &zero, matrix(6, 4), 4); // expect: shape-mismatch "wrong way round"
    cublasSgemm(h, N, N, 4, 6, 10, &one, b, 4, a, 10, &zero, matrix(6, 4), 4);
}

void from_the_wrong_side(cublasHandle_t h)
{
    cublasStrsm(h, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, N, CUBLAS_DIAG_UNIT, 50, 4, &one, matrix(4, 4), 4, matrix(50, 4), 50); // expect: shape-mismatch "CUBLAS_SIDE_RIGHT"
}

void from_the_right_side(cublasHandle_t h)
{
    cublasStrsm(h, CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_UPPER, N, CUBLAS_DIAG_UNIT, 50, 4, &one, matrix(4, 4), 4, matrix(50, 4), 50);
}

void packed_and_full(cublasHandle_t h, const float *x, float *y)
{
    const float full[] = {1, 2, 2, 3}, packed[] = {1, 2, 3}, padded[4] = {1, 2, 3};
    cublasSspmv(h, CUBLAS_FILL_MODE_LOWER, 2, &one, upload(packed, 3), x, 1, &zero, y, 1);
    cublasSspmv(h, CUBLAS_FILL_MODE_LOWER, 2, &one, upload(padded, 4), x, 1, &zero, y, 1);
    cublasSspmv(h, CUBLAS_FILL_MODE_LOWER, 2, &one, upload(full, 4), x, 1, &zero, y, 1); // expect: shape-mismatch "packed"
}
