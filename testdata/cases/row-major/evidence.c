#include "../cases.h"

#include <stdio.h>

void counted(cublasHandle_t h, int m, int n, const float *x, float *y)
{
    float *a = malloc(sizeof(float) * m * n), next = 0;
    for (int r = 0; r < m; r++)
        for (int c = 0; c < n; c++)
            a[r * n + c] = next++;
    cublasSgemv(h, N, m, n, &one, upload(a, m * n), m, x, 1, &zero, y, 1); // expect: row-major
    cublasSgemv(h, T, n, m, &one, upload(a, m * n), n, x, 1, &zero, y, 1);
}

void read_from_a_file(cublasHandle_t h, FILE *file, int m, int n, const float *x, float *y)
{
    float *a = malloc(sizeof(float) * m * n);
    for (int r = 0; r < m; r++)
        for (int c = 0; c < n; c++)
            fscanf(file, "%f", &a[r * n + c]);
    cublasSgemv(h, N, m, n, &one, upload(a, m * n), m, x, 1, &zero, y, 1); // expect: row-major
    cublasSgemv(h, T, n, m, &one, upload(a, m * n), n, x, 1, &zero, y, 1);
}

void triangles(cublasHandle_t h, float *x)
{
    float lower[5][5] = {{0}}, diagonal[5][5] = {{0}}, full[5][5];
    for (int i = 0; i < 5; i++) {
        diagonal[i][i] = 2;
        for (int j = 0; j < 5; j++)
            full[i][j] = 1 + i;
        for (int j = 0; j <= i; j++)
            lower[i][j] = 1 + j;
    }
    cublasStrsv(h, CUBLAS_FILL_MODE_LOWER, N, CUBLAS_DIAG_NON_UNIT, 5, upload(lower, 25), 5, x, 1); // expect: row-major "only zeros"
    cublasStrsv(h, CUBLAS_FILL_MODE_UPPER, T, CUBLAS_DIAG_NON_UNIT, 5, upload(lower, 25), 5, x, 1);
    cublasStrsv(h, CUBLAS_FILL_MODE_LOWER, N, CUBLAS_DIAG_NON_UNIT, 5, upload(diagonal, 25), 5, x, 1);
    cublasStrsv(h, CUBLAS_FILL_MODE_LOWER, N, CUBLAS_DIAG_NON_UNIT, 5, upload(full, 25), 5, x, 1);
}

void own_product(int m, int n, int k, float *a, float *b, float *c);
void rearrange(float *a, float *scratch, int rows, int columns);

static float *by_rows(int rows, int columns)
{
    float *host = malloc(sizeof(float) * rows * columns);
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < columns; c++)
            host[r * columns + c] = r - 2 * c;
    return upload(host, rows * columns);
}

void beside_another_product(cublasHandle_t h, int m, int n, int k)
{
    float *a = by_rows(m, k), *b = by_rows(k, n), *c = matrix(m, n);
    own_product(m, n, k, a, b, c);
    own_product(m, n, k, a, b, c);
    cublasSgemm(h, N, N, m, n, k, &one, a, m, b, k, &zero, c, m); // expect: row-major
    cublasSgemm(h, N, N, n, m, k, &one, b, n, a, k, &zero, c, n);
}

void perhaps_transposed(cublasHandle_t h, int m, int n, int k)
{
    float *a = by_rows(m, k), *b = by_rows(k, n), *c = matrix(m, n);
    rearrange(a, c, m, k);
    rearrange(b, c, k, n);
    cublasSgemm(h, N, N, m, n, k, &one, a, m, b, k, &zero, c, m);
}

void perhaps_transposed_before_the_other_product(cublasHandle_t h, int m, int n, int k)
{
    float *a = by_rows(m, k), *b = by_rows(k, n), *c = matrix(m, n);
    rearrange(a, c, m, k);
    rearrange(b, c, k, n);
    own_product(m, n, k, a, b, c);
    cublasSgemm(h, N, N, m, n, k, &one, a, m, b, k, &zero, c, m);
}
