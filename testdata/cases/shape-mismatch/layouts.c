// cublasLt layouts whose sizes are parameters.
#include "../cases.h"
#include "../descriptors.h"

#include <assert.h>

#define PRODUCT(op, a_layout, b_layout) cublasLtMatmul(lt, product(op), &one, a, a_layout, b, b_layout, &zero, c, layout(m, n), c, layout(m, n), NULL, NULL, 0, 0)
#define WRAPPER(name) void name(cublasLtHandle_t lt, cublasOperation_t op, int m, int n, int k, int other, const float *a, const float *b, float *c)

WRAPPER(not_as_it_is_stored)
{
    PRODUCT(T, layout(m, k), layout(k, n)); // expect: shape-mismatch "right only when k == m"
}

WRAPPER(by_rows)
{
    PRODUCT(N, layout(m, k), layout(n, k)); // expect: shape-mismatch "right only when n == k"
}

WRAPPER(not_following_the_op)
{
    PRODUCT(op, layout(m, k), layout(k, n)); // expect: shape-mismatch
}

WRAPPER(following_the_op)
{
    PRODUCT(op, layout(op == N ? m : k, op == N ? k : m), layout(k, n));
}

WRAPPER(one_op_only)
{
    assert(op == N);
    PRODUCT(op, layout(m, k), layout(k, n));
}

WRAPPER(checked_to_be_square)
{
    assert(m == k);
    PRODUCT(T, layout(m, k), layout(k, n));
}

WRAPPER(each_with_its_own_sizes)
{
    PRODUCT(N, layout(m, k), layout(other, n));
}
