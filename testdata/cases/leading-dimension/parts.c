// Loops and copies that take only a part of a matrix, and random data.
#include "../cases.h"

enum { ORDER = 6, PITCH = 8 };

static float *lower_triangle(void)
{
    static float a[PITCH * ORDER];
    for (int column = 0; column < ORDER; column++)
        for (int row = column; row < ORDER; row++)
            a[column * PITCH + row] = 1 + row + 3 * column;
    return upload(a, PITCH * ORDER);
}

void from_the_diagonal_down(cublasHandle_t h, float *x)
{
    cublasStrmv(h, CUBLAS_FILL_MODE_LOWER, N, CUBLAS_DIAG_NON_UNIT, ORDER, lower_triangle(), PITCH, x, 1);
}

void a_triangle_at_another_pitch(cublasHandle_t h, float *x)
{
    cublasStrmv(h, CUBLAS_FILL_MODE_LOWER, N, CUBLAS_DIAG_NON_UNIT, ORDER, lower_triangle(), ORDER, x, 1); // expect: leading-dimension "8 floats apart"
}

void along_a_band(cublasHandle_t h, float *x, float *y)
{
    float a[40 * 40] = {0};
    for (int column = 0; column < 37; column++)
        for (int below = 0; below < 3; below++)
            a[column * 40 + column + below] = column - below;
    cublasSgemv(h, N, 40, 40, &one, upload(a, 40 * 40), 40, x, 1, &zero, y, 1);
}

void a_column_of_padding_overlooked(cublasHandle_t h, float *x, float *y)
{
    float a[41 * 40];
    for (int column = 0; column < 40; column++)
        for (int row = 0; row < 40; row++)
            a[column * 41 + row] = column - row;
    cublasSgemv(h, N, 40, 40, &one, upload(a, 41 * 40), 40, x, 1, &zero, y, 1); // expect: leading-dimension
}

static float *large_host_matrix(void)
{
    float *a = malloc(50 * 40 * sizeof *a);
    for (int column = 0; column < 40; column++)
        for (int row = 0; row < 50; row++)
            a[column * 50 + row] = column - row;
    return a;
}

void blocks_and_slices(void)
{
    cublasSetMatrix(7, 9, sizeof(float), large_host_matrix(), 50, matrix(7, 9), 7);
    cublasSetMatrix(40, 50, sizeof(float), large_host_matrix(), 40, matrix(40, 50), 40);
    cublasSetMatrix(25, 20, sizeof(float), large_host_matrix(), 25, matrix(25, 20), 25);
    cublasSetMatrix(7, 9, sizeof(float), large_host_matrix(), 7, matrix(7, 9), 7); // expect: leading-dimension
}

enum { ROWS = 5, COLUMNS = 3 };

// The product of a random matrix by rows, with a reference that is or is not held against it.
#define AGAINST_A_REFERENCE(op, m, n, ld, ending)                                                  \
    float a[ROWS * COLUMNS], x[COLUMNS], y[ROWS], *on_device = matrix(ROWS, 1), worst = 0;         \
    for (int i = 0; i < ROWS * COLUMNS; i++)                                                       \
        a[i] = rand();                                                                             \
    for (int i = 0; i < COLUMNS; i++)                                                              \
        x[i] = rand();                                                                             \
    cublasSgemv(h, op, m, n, &one, upload(a, ROWS * COLUMNS), ld, upload(x, COLUMNS), 1, &zero,    \
                on_device, 1);                                                                     \
    cudaMemcpy(y, on_device, sizeof y, cudaMemcpyDeviceToHost);                                    \
    for (int i = 0; i < ROWS; i++) {                                                               \
        float sum = 0;                                                                             \
        for (int j = 0; j < COLUMNS; j++)                                                          \
            sum += a[i * COLUMNS + j] * x[j];                                                      \
        ending;                                                                                    \
    }                                                                                              \
    return worst

float checked_and_right(cublasHandle_t h)
{
    AGAINST_A_REFERENCE(T, COLUMNS, ROWS, COLUMNS, worst += (sum - y[i]) * (sum - y[i]));
}

float only_timed(cublasHandle_t h)
{
    AGAINST_A_REFERENCE(N, ROWS, COLUMNS, ROWS, worst += sum);
}

float checked_and_wrong(cublasHandle_t h)
{
    AGAINST_A_REFERENCE(N, ROWS, COLUMNS, ROWS, worst += (sum - y[i]) * (sum - y[i])); // expect: row-major
}

void one_row_less(int m)
{
    cublasSger(new_handle(), m - 1, 2, &one, matrix(m, 1), 1, matrix(2, 1), 1, matrix(m, 2), m - 1); // verdict: conditional
}

void a_sum_is_the_same_in_any_order(cublasHandle_t h)
{
    float *a = upload(large_host_matrix(), 50 * 40);
    cublasSgeam(h, N, N, 40, 50, &one, a, 40, &one, a, 40, matrix(40, 50), 40);
}

float so_is_a_checksum(cublasHandle_t h, const float *x, const float *y)
{
    float *reference = large_host_matrix(), *on_device = matrix(40, 50), result[40 * 50], sum = 0;
    cublasSgemm(h, N, N, 40, 50, 1, &one, x, 40, y, 1, &zero, on_device, 40);
    cudaMemcpy(result, on_device, sizeof result, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 40 * 50; i++)
        sum += result[i] - reference[i];
    return sum;
}

void columns_that_grow(cublasHandle_t h, float *x)
{
    float a[9 * 8] = {0};
    for (int column = 0; column < 8; column++)
        for (int row = 0; row < column + 2; row++)
            a[column * 9 + row] = column - row;
    cublasStrmv(h, CUBLAS_FILL_MODE_UPPER, N, CUBLAS_DIAG_UNIT, 8, upload(a, 72), 9, x, 1);
    cublasStrmv(h, CUBLAS_FILL_MODE_UPPER, N, CUBLAS_DIAG_UNIT, 8, upload(a, 72), 8, x, 1); // expect: leading-dimension
}
