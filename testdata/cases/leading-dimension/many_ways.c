// One fault that is reached in a quarter of a million ways is one finding, and soon found.
#include "../cases.h"

static void level0(cublasHandle_t h, float *a)
{
    cublasSger(h, 4, 3, &one, a, 1, a + 4, 1, a + 8, 2); // expect: leading-dimension
}

#define TWICE(name, inner) static void name(cublasHandle_t h, float *a) { inner(h, a); inner(h, a); }
#define SIX_LEVELS(name, inner) \
    TWICE(name##a, inner) TWICE(name##b, name##a) TWICE(name##c, name##b) \
    TWICE(name##d, name##c) TWICE(name##e, name##d) TWICE(name, name##e)

SIX_LEVELS(level6, level0)
SIX_LEVELS(level12, level6)
SIX_LEVELS(level18, level12)

void beside_it(cublasHandle_t h)
{
    float *a = matrix(20, 1);
    level18(h, a);
    cublasSscal(h, 21, &one, a, 1); // expect: out-of-bounds
}
