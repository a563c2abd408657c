#include "../cases.h"

// options: --checks=cublas-square-only
enum { ROWS = 32, COLS = 32, DEPTH = 8, SIDE = 32 };

void right_by_luck(cublasHandle_t h, const float *a, const float *b)
{
    cublasSgemm(h, N, N, ROWS, COLS, DEPTH, &one, a, ROWS, b, DEPTH, &zero, matrix(ROWS, COLS), COLS); // expect: square-only "ROWS == COLS"
}

void right_for_any_sizes(cublasHandle_t h, const float *a, const float *b)
{
    cublasSgemm(h, N, N, ROWS, COLS, DEPTH, &one, a, ROWS, b, DEPTH, &zero, matrix(ROWS, COLS), ROWS);
}

void square_by_design(cublasHandle_t h, const float *a)
{
    cublasSgemm(h, N, N, SIDE, SIDE, SIDE, &one, a, SIDE, a, SIDE, &zero, matrix(SIDE, SIDE), SIDE);
}
