// Strides that are the size of another operand's matrices, in buffers of unknown size.
#include "../cases.h"

#include <assert.h>

#define PRODUCT(a_step, b_step, c_step) cublasSgemmStridedBatched(h, N, N, m, n, k, &one, a, m, a_step, b, k, b_step, &zero, c, m, c_step, count)
#define WRAPPER(name) void name(cublasHandle_t h, int m, int n, int k, int count, const float *a, const float *b, float *c)

WRAPPER(that_of_an_input)
{
    PRODUCT(m * k, k * n, m * k); // expect: batch-stride "the size of a matrix of A"
}

WRAPPER(exchanged)
{
    PRODUCT(k * n, m * k, m * n); // expect: batch-stride "the size of a matrix of B"
}

WRAPPER(dense_or_shared)
{
    PRODUCT(m * k, k * n, m * n);
    PRODUCT(0, k * n, m * n);
}

WRAPPER(known_to_have_room)
{
    assert(n <= k);
    PRODUCT(m * k, k * n, m * k);
}

static WRAPPER(into_wider_slots)
{
    PRODUCT(m * k, k * n, m * k);
}

void a_caller_that_shows_the_slots(void)
{
    into_wider_slots(new_handle(), 4, 2, 8, 3, matrix(32, 3), matrix(16, 3), matrix(32, 3));
}

void allocated_with_room(cublasHandle_t h, int m, int n, int k, int count, const float *a, const float *b)
{
    float *c = matrix(m * k, count);
    PRODUCT(m * k, k * n, m * k);
}
