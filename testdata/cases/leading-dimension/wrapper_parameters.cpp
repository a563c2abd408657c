// Wrappers that mix up their parameters.
#include "../cases.h"

#include <cassert>

void an_ld(cublasHandle_t h, int m, int n, const float *a, int lda, const float *b, int ldb, float *c, int ldc)
{
    cublasSgeam(h, N, N, m, n, &one, a, lda, &one, b, ldb, c, ldb); // expect: leading-dimension "`ldc` is never used"
}

void an_increment(cublasHandle_t h, int n, const float *x, long x_step, float *y, long y_step)
{
    cublasSaxpy(h, n, &one, x, (int)y_step, y, (int)y_step); // expect: leading-dimension "`x_step` is never used"
}

void a_stride(cublasHandle_t h, int n, const void *a, int a_at, long a_step, const void *b, int b_at, long b_step, float *c, int count)
{
    cublasSgemmStridedBatched(h, N, N, n, n, n, &one, (const float *)a + a_at, n, a_step, (const float *)b + b_at, n, a_step, &zero, c, n, n * n, count); // expect: batch-stride "`b_step` is never used"
}

void checked_to_be_equal(cublasHandle_t h, int n, const float *x, int incx, float *y, int incy)
{
    assert(incx == incy);
    cublasSaxpy(h, n, &one, x, incx, y, incx);
}

void unnamed(cublasHandle_t h, int n, const float *x, int incx, float *y, int)
{
    cublasSaxpy(h, n, &one, x, incx, y, incx);
}

void one_for_both(cublasHandle_t h, int n, const float *x, float *y, int step, int verbose)
{
    cublasSaxpy(h, n, &one, x, step, y, step);
}

void one_size_for_all(cublasHandle_t h, const float *a, const float *b, float *c, int n, int repeats)
{
    cublasSgemm(h, N, N, n, n, n, &one, a, n, b, n, &zero, c, n);
}

void one_ld_for_all(cublasHandle_t h, int n, const float *a, const float *b, float *c, int ld, int device)
{
    cublasSgemm(h, N, N, n, n, n, &one, a, ld, b, ld, &zero, c, ld);
}

void the_shared_size(cublasHandle_t h, const float *a, int k, const float *b, int k_again, float *c, int n)
{
    cublasSgemm(h, T, N, n, n, k, &one, a, k, b, k, &zero, c, n);
}

#define BLAS_GEMM(name) void name(cublasHandle_t h, cublasOperation_t ta, cublasOperation_t tb, int m, int n, int k, const float *a, int lda, const float *b, int ldb, float *c, int ldc)

BLAS_GEMM(an_op)
{
    cublasSgemm(h, ta, ta, m, n, k, &one, a, lda, b, ldb, &zero, c, ldc); // expect: shape-mismatch "`tb` is never used"
}

BLAS_GEMM(only_the_pointers_exchanged)
{
    cublasSgemm(h, tb, ta, n, m, k, &one, b, lda, a, ldb, &zero, c, ldc); // expect: leading-dimension "the other way round"
}

BLAS_GEMM(by_rows)
{
    cublasSgemm(h, tb, ta, n, m, k, &one, b, ldb, a, lda, &zero, c, ldc);
}

BLAS_GEMM(exchanged_beforehand)
{
    int kept = lda;
    lda = ldb;
    ldb = kept;
    cublasSgemm(h, tb, ta, n, m, k, &one, b, lda, a, ldb, &zero, c, ldc);
}

void each_ld_before_its_pointer(cublasHandle_t h, int n, int lda, const float *a, int ldb, const float *b, int ldc, float *c)
{
    cublasSgemm(h, N, N, n, n, n, &one, a, lda, b, ldb, &zero, c, ldc);
}

void one_op_for_both(cublasHandle_t h, cublasOperation_t op, int n, const float *a, const float *b, float *c)
{
    cublasSgemm(h, op, op, n, n, n, &one, a, n, b, n, &zero, c, n);
}
