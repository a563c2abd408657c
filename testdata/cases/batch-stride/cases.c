#include "../cases.h"

#define BATCH(h, m, n, k, a, lda, sa, b, sb, c, ldc, sc, count) cublasSgemmStridedBatched(h, N, N, m, n, k, &one, a, lda, sa, b, k, sb, &zero, c, ldc, sc, count)

void results_overlap(cublasHandle_t h, const float *a, const float *b)
{
    int m = 64, n = 32, k = 16;
    cublasSgemmStridedBatched(h, N, N, m, n, k, &one, a, m, m * k, b, k, k * n, &zero, matrix(m * n, 9), m, m * k, 9); // expect: batch-stride "m * n"
}

void all_in_one_place(cublasHandle_t h, const float *a, const float *b, float *c, int n, int count)
{
    BATCH(h, n, n, n, a, n, n * n, b, n * n, c, n, 0, count); // expect: batch-stride
}

void in_bytes(cublasHandle_t h, const float *b, float *c)
{
    BATCH(h, 4, 4, 4, matrix(16, 3), 4, 16 * sizeof(float), b, 16, c, 4, 16, 3); // expect: batch-stride "counts elements"
}

void between_the_matrices(cublasHandle_t h, const float *b, float *c, int n, int count)
{
    BATCH(h, n, n, n, matrix(n * n, count), n, n, b, n * n, c, n, n * n, count); // expect: batch-stride "apart"
}

void one_after_another(int m, int n, int k, int count)
{
    BATCH(new_handle(), m, n, k, matrix(m * k, count), m, m * k, matrix(k * n, count), k * n, matrix(m * n, count), m, m * n, count); // verdict: proved
}

void an_input_shared_by_all(int n, int count)
{
    BATCH(new_handle(), n, n, n, matrix(n, n), n, 0, matrix(n * n, count), 0, matrix(n * n, count), n, n * n, count); // verdict: proved
}

void heads_side_by_side(int depth, int heads, int tokens)
{
    int width = depth * heads;
    BATCH(new_handle(), depth, tokens, tokens, matrix(width, tokens), width, depth, matrix(tokens * tokens, heads), tokens * tokens, matrix(width, tokens), width, depth, heads); // verdict: proved
}

void a_sliding_window(cublasHandle_t h, const float *b, float *c)
{
    BATCH(h, 4, 4, 4, matrix(4, 6), 4, 4, b, 16, c, 4, 16, 3);
}

void last_to_first(void)
{
    BATCH(new_handle(), 4, 4, 4, matrix(16, 3) + 32, 4, -16, matrix(16, 3), 16, matrix(16, 3) + 32, 4, -16, 3); // verdict: proved
}

void a_batch_of_one(cublasHandle_t h, const float *a, const float *b, float *c)
{
    BATCH(h, 4, 4, 4, a, 4, 0, b, 0, c, 4, 0, 1);
}

void no_stride_for_a_batch_of_one(cublasHandle_t h, const float *a, const float *b, float *c, int count)
{
    BATCH(h, 4, 4, 4, a, 4, 16, b, 16, c, 4, count > 1 ? 16 : 0, count);
}

void stacked_with_the_wrong_ld(cublasHandle_t h, float *a, float *b, float *c, int m, int n, int count)
{
    cublasSgemmStridedBatched(h, N, N, m, n, n, &one, a, m, m * n, b, n, n * n, &zero, c, n, m * n, count); // expect: leading-dimension "only when m == n"
}

void stacked_with_padding(cublasHandle_t h, float *a, float *b, float *c, int m, int n, int ld, int count)
{
    cublasSgemmStridedBatched(h, N, N, m, n, n, &one, a, m, m * n, b, n, n * n, &zero, c, ld, ld * n, count);
}

void side_by_side(cublasHandle_t h, float *a, float *b, float *c, int m, int n, int count)
{
    cublasSgemmStridedBatched(h, N, N, m, n, n, &one, a, m, m * n, b, n, n * n, &zero, c, m * count, m, count);
}
