// i?amax and i?amin count from 1.
#include "../cases.h"

void pivot_rows(int n)
{
    cublasHandle_t h = new_handle();
    float *a = matrix(n, n);
    for (int k = 0; k < n; k++) {
        int pivot;
        cublasIsamax(h, n - k, a + k + k * n, 1, &pivot);
        cublasSswap(h, 1, a + k + pivot - 1 + (n - 1) * n, n, matrix(1, 1), 1); // verdict: proved
        cublasSscal(h, n, &one, a + k + pivot - 1, n);                          // verdict: proved
        cublasSscal(h, n, &one, a + k + pivot, n); // expect: out-of-bounds "counts from 1"
    }
}

void the_last_is_kept_apart(int n)
{
    cublasHandle_t h = new_handle();
    float *x = matrix(n, 1);
    int smallest;
    cublasIsamin(h, n, x, 1, &smallest);
    if (smallest < n)
        cublasSscal(h, 1, &one, x + smallest, 1); // verdict: proved
}

void a_negative_increment_finds_nothing(int n)
{
    cublasHandle_t h = new_handle();
    float *x = matrix(n, 1);
    int largest;
    cublasIsamax(h, n, x, -1, &largest);
    cublasSscal(h, 1, &one, x + largest - 1, 1); // verdict: undecided
}
