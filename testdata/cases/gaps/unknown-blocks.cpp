// A macro of a missing header decides which blocks run together, as a test framework's does.
#include "../cases.h"

#include <unseen_framework.h>

void one_block_each_run()
{
    float *x = matrix(8, 1);
    SCENARIO("frees") { cudaFree(x); }
    SCENARIO("uses") { cublasSscal(new_handle(), 8, &one, x, 1); } // verdict: undecided
    SCENARIO("overruns") { cublasSscal(new_handle(), 9, &one, matrix(8, 1), 1); } // expect: out-of-bounds
}
