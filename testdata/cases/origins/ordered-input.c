// A test that orders two sizes from the input holds for some run.
#include "../cases.h"

int main(int argc, char **argv)
{
    int m = atoi(argv[1]), n = atoi(argv[2]);
    if (m <= n)
        return 1;
    cublasHandle_t h = new_handle();
    cublasSscal(h, n, &one, matrix(m, 1), 1); // verdict: proved
    cublasSscal(h, m, &one, matrix(n, 1), 1); // expect: out-of-bounds

    int padded = ((m + 15) & ~15) | 16, last = m | 15;
    cublasSger(h, m, n, &one, matrix(m, 1), 1, matrix(n, 1), 1, matrix(padded, n), padded); // verdict: proved
    cublasSscal(h, m, &one, matrix(last, 1), 1); // verdict: proved
}
