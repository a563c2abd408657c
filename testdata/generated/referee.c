// Runs every case for many sizes, and prints the lines of the calls that ever broke a rule.
#include "referee.h"

#include <stdint.h>
#include <stdio.h>

enum { BLOCKS = 16, ROOM = 1 << 14, LINES = 1 << 16 };

static float device[BLOCKS][2 * ROOM]; // each block starts in the middle of its row
static size_t sizes[BLOCKS];
static int used, is_live, stamp, written[BLOCKS][2 * ROOM];
static char broken[LINES];

int cudaMalloc(void **pointer, size_t bytes)
{
    sizes[used] = bytes / sizeof(float);
    *pointer = &device[used++][ROOM];
    return 0;
}

int cudaFree(void *pointer)
{
    sizes[((float *)pointer - device[0]) / (2 * ROOM)] = 0;
    return 0;
}

int cublasCreate(cublasHandle_t *handle)
{
    *handle = (cublasHandle_t)&is_live;
    is_live = 1;
    return 0;
}

int cublasDestroy(cublasHandle_t handle)
{
    (void)handle;
    return is_live = 0;
}

static int is_sound(const float *matrix, int rows, int columns, int ld, long long stride, int count,
                    int is_output)
{
    uintptr_t start = ((uintptr_t)matrix - (uintptr_t)device) / sizeof(float);
    if (start >= (uintptr_t)used * 2 * ROOM)
        return 0;
    size_t block = start / (2 * ROOM);
    for (int b = 0; b < count; b++)
        for (int j = 0; j < columns; j++)
            for (int i = 0; i < rows; i++) {
                long long at = (long long)(start % (2 * ROOM)) - ROOM + b * stride + j * ld + i;
                if (at < 0 || at >= (long long)sizes[block] || written[block][at] == stamp)
                    return 0;
                if (is_output)
                    written[block][at] = stamp;
            }
    return 1;
}

int referee(int line, cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m,
            int n, int k, const float *alpha, const float *a, int lda, long long stride_a,
            const float *b, int ldb, long long stride_b, const float *beta, float *c, int ldc,
            long long stride_c, int count)
{
    (void)handle, (void)alpha, (void)beta;
    int rows_a = op_a ? k : m, rows_b = op_b ? n : k;
    int is_valid = is_live && m >= 0 && n >= 0 && k >= 0 && lda >= rows_a && ldb >= rows_b &&
                   ldc >= m && lda > 0 && ldb > 0 && ldc > 0;
    stamp++;
    if (is_valid && m && n && !broken[line])
        is_valid = is_sound(c, m, n, ldc, stride_c, count, 1) &&
                   (!k || (is_sound(a, rows_a, op_a ? m : k, lda, stride_a, count, 0) &&
                           is_sound(b, rows_b, op_b ? k : n, ldb, stride_b, count, 0)));
    broken[line] |= !is_valid;
    return 0;
}

int main(void)
{
    static const int values[] = {1, 2, 3, 4, 5, 9};
    enum { VALUES = sizeof values / sizeof *values };
    for (Case *const *run = cases; *run; run++)
        for (int i = 0; i < 2 * VALUES * VALUES * VALUES; i++) {
            used = 0;
            (*run)(values[i / 2 % VALUES], values[i / 2 / VALUES % VALUES],
                   values[i / 2 / VALUES / VALUES], i % 2);
        }
    for (int line = 0; line < LINES; line++)
        if (broken[line])
            printf("%d\n", line);
    return 0;
}
