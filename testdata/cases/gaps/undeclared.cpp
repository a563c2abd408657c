// A function whose header is missing may take any argument by reference.
#include "../cases.h"
#include "missing_utilities.h"

void told_the_shape_of_a_buffer(cublasHandle_t h, int m, int n, float *x, float *y)
{
    float *a = (float *)malloc(sizeof(float) * m * n), *on_device = matrix(m, n);
    fill_matrix(a, m, n);
    cublasSgemv(h, CUBLAS_OP_N, m, n, &one, on_device, m - 1, x, 1, &zero, y, 1); // expect: leading-dimension
}

void asked_for_a_size(cublasHandle_t h, float *x, float *y)
{
    int m = 64, n = 32, lda = 8;
    float *a = matrix(m, n);
    choose_pitch(m, lda);
    cublasSgemv(h, CUBLAS_OP_N, 64, n, &one, a, lda, x, 1, &zero, y, 1); // verdict: undecided
}

void given_a_number_that_is_no_size_of_the_buffer(cublasHandle_t h)
{
    int count = 1000;
    float *host = (float *)malloc(64 * sizeof(float)), *x = matrix(64, 1);
    count_nonzeros(host, count);
    cublasSscal(h, count, &one, x, 1); // verdict: undecided
}

void given_a_number_with_no_value(cublasHandle_t h)
{
    int count;
    float *host = (float *)malloc(64 * sizeof(float)), *x = matrix(64, 1);
    count_nonzeros(host, count);
    cublasSscal(h, count, &one, x, 1); // verdict: undecided
}

int shared_count;

// A header in quotes is the project's own, and may know its globals.
void past_a_function_of_the_project(cublasHandle_t h)
{
    shared_count = 64;
    utilities::reset();
    cublasSscal(h, shared_count, &one, matrix(64, 1), 1); // verdict: undecided
}
