#include "../cases.h"

#include <stdio.h>

static float *by_rows(int rows, int cols)
{
    float *host = malloc(sizeof *host * rows * cols);
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < cols; j++)
            host[i * cols + j] = (float)(i - 2 * j);
    return upload(host, (size_t)rows * cols);
}

static void print_by_rows(const float *device, int rows, int cols)
{
    float *host = malloc(sizeof *host * rows * cols);
    cudaMemcpy(host, device, sizeof *host * rows * cols, cudaMemcpyDeviceToHost);
    for (const float *row = host; row < host + rows * cols; row += cols)
        for (int j = 0; j < cols; j++)
            printf("%g ", row[j]);
}

void filled_by_rows(cublasHandle_t h, int m, int n, int k)
{
    float *a = by_rows(m, k), *b = by_rows(k, n), *c = matrix(m, n);
    cublasSgemm(h, N, N, m, n, k, &one, a, m, b, k, &zero, c, m); // expect: row-major "n, m, k, &one, b, n, a, k, &zero, c, n"
}

void only_the_result_shows_it(cublasHandle_t h, const float *a, const float *b)
{
    float *c = matrix(6, 4);
    cublasSgemm(h, N, N, 6, 4, 9, &one, a, 6, b, 9, &zero, c, 6); // expect: row-major "is read here"
    print_by_rows(c, 6, 4);
}

void widths_for_lds(cublasHandle_t h, const float *a, const float *b, float *c, int p, int q, int r)
{
    cublasSgemm(h, T, N, p, q, r, &one, a, p, b, q, &zero, c, q); // expect: row-major
}

void a_running_index(cublasHandle_t h, const float *x, float *y)
{
    float host[12];
    int at = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++)
            host[at++] = (float)(i * i + j);
    cublasSgemv(h, N, 3, 4, &one, upload(host, 12), 3, x, 1, &zero, y, 1); // expect: row-major
}

void swapped(cublasHandle_t h, int m, int n, int k)
{
    float *a = by_rows(m, k), *b = by_rows(k, n), *c = matrix(m, n);
    cublasSgemm(h, N, N, n, m, k, &one, b, n, a, k, &zero, c, n);
    print_by_rows(c, m, n);
}

void transposed_by_ops(cublasHandle_t h, int m, int n, int k)
{
    float *c = matrix(m, n);
    cublasSgemm(h, T, T, m, n, k, &one, by_rows(m, k), k, by_rows(k, n), n, &zero, c, m);
    print_by_rows(c, n, m);
}

void turned_round_afterwards(cublasHandle_t h, const float *a, const float *b)
{
    float *c = matrix(6, 4), *turned = matrix(4, 6);
    cublasSgemm(h, N, N, 6, 4, 9, &one, a, 6, b, 9, &zero, c, 6);
    cublasSgeam(h, T, N, 4, 6, &one, c, 6, &zero, NULL, 4, turned, 4);
    print_by_rows(turned, 6, 4);
}

void rearrange(float *device, int rows, int cols);

void turned_round_out_of_sight(cublasHandle_t h, const float *b, float *c)
{
    float *a = by_rows(6, 9);
    rearrange(a, 6, 9);
    cublasSgemm(h, N, N, 6, 4, 9, &one, a, 6, b, 9, &zero, c, 6);
}

void turned_round_on_the_host(cublasHandle_t h, const float *x, float *y)
{
    float rows[3][4], columns[12];
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++)
            rows[i][j] = (float)(i + 5 * j);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++)
            columns[j * 3 + i] = rows[i][j];
    cublasSgemv(h, N, 3, 4, &one, upload(columns, 12), 3, x, 1, &zero, y, 1);
}

void the_same_value_everywhere(cublasHandle_t h, const float *x, float *y)
{
    float host[3][4];
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++)
            host[i][j] = 0.5f;
    cublasSgemv(h, N, 3, 4, &one, upload(host, 12), 3, x, 1, &zero, y, 1);
}

static float noise(void)
{
    static unsigned state = 1;
    state = state * 1103515245 + 12345;
    return (float)(state >> 16) / 65536;
}

void noise_of_its_own_making(cublasHandle_t h, const float *x, float *y)
{
    float host[3][4];
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++)
            host[i][j] = 2 * noise() - 1;
    cublasSgemv(h, N, 3, 4, &one, upload(host, 12), 3, x, 1, &zero, y, 1);
}

void either_order_by_a_flag(cublasHandle_t h, const float *x, float *y, int is_by_rows)
{
    float host[12];
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++)
            if (is_by_rows)
                host[i * 4 + j] = (float)(i - j);
            else
                host[j * 3 + i] = (float)(i - j);
    if (is_by_rows)
        cublasSgemv(h, T, 4, 3, &one, upload(host, 12), 4, x, 1, &zero, y, 1);
    else
        cublasSgemv(h, N, 3, 4, &one, upload(host, 12), 3, x, 1, &zero, y, 1);
}

void two_matrices_in_one_buffer(cublasHandle_t h, float *c)
{
    float host[6 * 9 + 9 * 4];
    for (int j = 0; j < 9; j++)
        for (int i = 0; i < 6; i++)
            host[j * 6 + i] = (float)(i - j);
    for (int i = 0; i < 9 * 4; i++)
        host[6 * 9 + i] = (float)i;
    float *both = upload(host, 6 * 9 + 9 * 4);
    cublasSgemm(h, N, N, 6, 4, 9, &one, both, 6, both + 6 * 9, 9, &zero, c, 6);
}

void tokens_of_all_sequences_as_one_matrix(cublasHandle_t h, const float *w, float *y)
{
    float host[2][5][8];
    for (int b = 0; b < 2; b++)
        for (int t = 0; t < 5; t++)
            for (int c = 0; c < 8; c++)
                host[b][t][c] = (float)(b + t * c);
    float *x = upload(host, 80);
    cublasSgemm(h, N, N, 3, 10, 8, &one, w, 3, x, 8, &zero, y, 3);
    cublasSgemm(h, N, N, 3, 2, 40, &one, w, 3, x, 40, &zero, y, 3);
    cublasSgemm(h, N, N, 3, 20, 4, &one, w, 3, x, 4, &zero, y, 3);
}

void a_sum_over_all_in_any_order(cublasHandle_t h, const float *a, const float *b, float *total)
{
    float *c = matrix(6, 4), host[24];
    cublasSgemm(h, N, N, 6, 4, 9, &one, a, 6, b, 9, &zero, c, 6);
    cudaMemcpy(host, c, sizeof host, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 24; i++)
        *total += host[i];
}

void checked_element_by_element(cublasHandle_t h, const float *a, const float *b, const float *want, int *wrong)
{
    float *c = matrix(6, 4), host[24];
    cublasSgemm(h, N, N, 6, 4, 9, &one, a, 6, b, 9, &zero, c, 6);
    cudaMemcpy(host, c, sizeof host, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 4; j++)
            *wrong += host[i * 4 + j] != want[i * 4 + j];
}

void compared_with_another_result(cublasHandle_t h, const float *a, const float *b, int *wrong)
{
    float *c = matrix(6, 4), *d = matrix(6, 4), first[24], second[24];
    cublasSgemm(h, N, N, 6, 4, 9, &one, a, 6, b, 9, &zero, c, 6);
    cublasSgemm(h, N, N, 6, 4, 9, &one, a, 6, b, 9, &zero, d, 6);
    cudaMemcpy(first, c, sizeof first, cudaMemcpyDeviceToHost);
    cudaMemcpy(second, d, sizeof second, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 4; j++)
            *wrong += first[i * 4 + j] != second[i * 4 + j];
}

static float *random_matrix(int count)
{
    float *host = malloc(sizeof *host * count);
    for (int i = 0; i < count; i++)
        host[i] = (float)rand() / RAND_MAX;
    return host;
}

static int differs_from_reference(const float *a, const float *b, const float *device, int m, int n, int k)
{
    float *want = malloc(sizeof *want * m * n), *got = malloc(sizeof *got * m * n);
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int p = 0; p < k; p++)
                sum += a[i * k + p] * b[p * n + j];
            want[i * n + j] = sum;
        }
    cudaMemcpy(got, device, sizeof *got * m * n, cudaMemcpyDeviceToHost);
    for (int i = 0; i < m * n; i++)
        if (got[i] - want[i] > 0.001f)
            return 1;
    return 0;
}

int held_against_a_reference(cublasHandle_t h, int m, int n, int k)
{
    float *a = random_matrix(m * k), *b = random_matrix(k * n), *c = matrix(m, n);
    cublasSgemm(h, N, N, m, n, k, &one, upload(a, m * k), m, upload(b, k * n), k, &zero, c, m); // expect: row-major "compared with"
    return differs_from_reference(a, b, c, m, n, k);
}

int agrees_with_its_reference(cublasHandle_t h, int m, int n, int k)
{
    float *a = random_matrix(m * k), *b = random_matrix(k * n), *c = matrix(m, n);
    cublasSgemm(h, N, N, n, m, k, &one, upload(b, k * n), n, upload(a, m * k), k, &zero, c, n);
    return differs_from_reference(a, b, c, m, n, k);
}

void converted_in_any_order(cublasHandle_t h, const double *wide, const float *x, float *y)
{
    float narrow[12];
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++)
            narrow[i * 4 + j] = (float)wide[i * 4 + j];
    cublasSgemv(h, N, 3, 4, &one, upload(narrow, 12), 3, x, 1, &zero, y, 1);
}

int every_element_is_the_same(cublasHandle_t h, const float *a, const float *b)
{
    float *c = matrix(6, 4), host[24], total = 0;
    cublasSgemm(h, N, N, 6, 4, 9, &one, a, 6, b, 9, &zero, c, 6);
    cudaMemcpy(host, c, sizeof host, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 4; j++) {
            total += host[i * 4 + j];
            if (host[i * 4 + j] != 9)
                return 0;
        }
    return total > 0;
}
