// One fault that is reached in thousands of ways is one finding, and soon found.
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

void beside_it(cublasHandle_t h)
{
    float *a = matrix(20, 1);
    level12(h, a);
    cublasSscal(h, 21, &one, a, 1); // expect: out-of-bounds
}

// Not every link of a long chain is an entry, but a slip in any is found.
static int link0(cublasHandle_t h, float *a, int ld)
{
    return cublasSger(h, 4, 3, &one, a, 1, a + 4, 1, a + 8, ld); // expect: leading-dimension "`link18` is called here"
}

#define LINK(name, inner) static int name(cublasHandle_t h, float *a, int ld) { return a ? inner(h, a, ld) : 1; }
#define SIX_LINKS(name, inner) \
    LINK(name##a, inner) LINK(name##b, name##a) LINK(name##c, name##b) \
    LINK(name##d, name##c) LINK(name##e, name##d) LINK(name, name##e)

SIX_LINKS(link6, link0)
SIX_LINKS(link12, link6)
SIX_LINKS(link18, link12)

static int slips(cublasHandle_t h, float *a)
{
    return link18(h, a, 2);
}

int on_top(cublasHandle_t h, float *a)
{
    return slips(h, a);
}
