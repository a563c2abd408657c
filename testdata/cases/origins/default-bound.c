// A loop whose bound is an option.
#include "../cases.h"

int main(int argc, char **argv)
{
    cublasHandle_t h = new_handle();
    int steps = argc > 1 ? atoi(argv[1]) : 48;
    float *roomy = matrix(8, 48), *tight = matrix(8, 40), *fitted = matrix(8, steps);
    for (int i = 0; i < steps; i++) {
        cublasSscal(h, 8, &one, fitted + 8 * i, 1); // verdict: proved
        cublasSscal(h, 8, &one, roomy + 8 * i, 1);  // verdict: conditional
        cublasSscal(h, 8, &one, tight + 8 * i, 1);  // expect: out-of-bounds
    }
    return 0;
}
