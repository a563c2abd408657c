#include "../cases.h"

#define ADD_PRODUCT(h, a, beta, c) cublasSgemm(h, N, N, 4, 4, 4, &one, a, 4, a, 4, beta, c, 4)

void added_to_nothing(cublasHandle_t h, const float *a)
{
    ADD_PRODUCT(h, a, &one, unwritten(4, 4)); // expect: uninitialized
}

void cleared_first(cublasHandle_t h, const float *a)
{
    float *c = unwritten(4, 4);
    cudaMemset(c, 0, 64);
    ADD_PRODUCT(h, a, &one, c);
}

void the_first_term_overwrites(cublasHandle_t h, const float *a, int terms)
{
    float *c = unwritten(4, 4);
    for (int i = 0; i < terms; i++)
        ADD_PRODUCT(h, a, i == 0 ? &zero : &one, c);
}

void a_benchmark_that_fills_nothing(cublasHandle_t h)
{
    float *a = unwritten(4, 4);
    ADD_PRODUCT(h, a, &one, unwritten(4, 4));
}

void beta_from_outside(cublasHandle_t h, const float *a, float beta)
{
    ADD_PRODUCT(h, a, &beta, unwritten(4, 4));
}

void filled_if_beta_needs_it(cublasHandle_t h, const float *a, int accumulates)
{
    float *c = accumulates ? upload(a, 16) : unwritten(4, 4), beta = accumulates ? 1 : 0;
    ADD_PRODUCT(h, a, &beta, c);
}

void accumulates_into_fresh_memory(cublasHandle_t h, const float *host)
{
    cublasSaxpy(h, 16, &one, upload(host, 16), 1, unwritten(16, 1), 1); // expect: uninitialized "updates"
}

void accumulates_into_zeros(cublasHandle_t h, const float *host, int n)
{
    float *sum = unwritten(n, 1);
    cudaMemset(sum, 0, n * sizeof *sum);
    cublasSaxpy(h, n, &one, upload(host, n), 1, sum, 1);
}

void cleared_by_elements(cublasHandle_t h, const float *host, int n)
{
    float *sum = unwritten(n, 1);
    cudaMemset(sum, 0, n);
    cublasSaxpy(h, n, &one, upload(host, n), 1, sum, 1); // expect: uninitialized "`sizeof` may be missing"
}

void copied_in_quarters(cublasHandle_t h, const float *host)
{
    float *x = unwritten(64, 1), *y = unwritten(64, 1);
    for (int i = 0; i < 4; i++)
        cudaMemcpy(x + 16 * i, host, 64, cudaMemcpyHostToDevice);
    cublasSscal(h, 64, &one, x, 1);
    cudaMemcpy(y, host, 64, cudaMemcpyHostToDevice);
    cublasSscal(h, 16, &one, y, 1);
}

void timed_without_data(cublasHandle_t h)
{
    cublasSaxpy(h, 16, &one, unwritten(16, 1), 1, unwritten(16, 1), 1);
}

void scaled_product(const void *alpha, void *beta);

void a_constant_stays_zero(void)
{
    const float beta = 0;
    scaled_product(&one, (void *)&beta);
    cublasSgemv(new_handle(), N, 4, 4, &one, matrix(4, 4), 4, matrix(4, 1), 1, &beta, unwritten(4, 1), 1); // verdict: proved
}

void beta_is_zero_for_the_first_term(int terms)
{
    cublasHandle_t h = new_handle();
    float *a = matrix(4, 4), *x = matrix(4, 1), *sum = unwritten(4, 1), beta = 0;
    for (int i = 0; i < terms; i++) {
        cublasSgemv(h, N, 4, 4, &one, a, 4, x, 1, &beta, sum, 1); // verdict: proved
        beta = 1;
    }
}
