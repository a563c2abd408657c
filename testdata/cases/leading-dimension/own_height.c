// Bands of a taller matrix, in buffers of unknown size.
#include "../cases.h"

void a_band_of_the_result(cublasHandle_t h, int m, int n, int k, int band, const float *a, const float *b, float *c)
{
    for (int i = 0; i < m; i += band)
        cublasSgemm(h, T, N, band, n, k, &one, a + i * k, k, b, k, &zero, c + i, band); // expect: leading-dimension "overwrites"
}

void a_band_of_an_input(cublasHandle_t h, int m, int n, int k, int band, const float *a, const float *b, float *c)
{
    for (int i = 0; i < m; i += band) {
        int rows = m - i < band ? m - i : band;
        cublasSgemm(h, N, N, rows, n, k, &one, a + i, rows, b, k, &zero, c + i, m); // expect: leading-dimension "the same rows of C"
    }
}

void bands(cublasHandle_t h, int m, int n, int k, int band, const float *a, const float *b, float *c)
{
    for (int i = 0; i < m; i += band)
        cublasSgemm(h, N, N, band, n, k, &one, a + i, m, b, k, &zero, c + i, m);
}

void packed_bands(cublasHandle_t h, int m, int n, int k, int band, const float *a, const float *b, float *c)
{
    for (int i = 0; i < m; i += band)
        cublasSgemm(h, N, N, band, n, k, &one, a + i * k, band, b, k, &zero, c + i, m);
}

void a_sliding_window(cublasHandle_t h, int steps, int width, int taps, const float *x, const float *w, float *y)
{
    for (int t = 0; t < steps; t++)
        cublasSgemv(h, N, width, taps, &one, x + t * width, width, w, 1, &zero, y + t * width, 1);
}

void overlap_and_add(cublasHandle_t h, int taps, int width, int n, int k, const float *w, const float *x, float *y)
{
    for (int t = 0; t < taps; t++)
        cublasSgemm(h, N, N, width, n, k, &one, w + t * width * k, width, x, k, &one, y + t * width, width);
}

void one_column_at_a_time(cublasHandle_t h, int m, int n, int k, const float *a, const float *b, float *c)
{
    for (int j = 0; j < n; j++)
        cublasSgemm(h, N, N, m, 1, k, &one, a, m, b + j * k, k, &zero, c + j * m, m);
}
