// Two paths that stay apart are merged crosswise at every step. What an unfollowed callee changed
// must not be copied from one to the other each time, or the analysis never ends.
#include "../cases.h"

struct Statistics {
    int swaps;
};

static void count(struct Statistics *statistics, int depth)
{
    statistics->swaps++;
    if (depth)
        count(statistics, depth - 1);
}

#define STEP if (rand() & 1) { float *t = x; x = y; y = t; count(statistics, rand()); }
#define TEN_STEPS STEP STEP STEP STEP STEP STEP STEP STEP STEP STEP

void swaps_buffers(cublasHandle_t h, struct Statistics *statistics)
{
    float *x = matrix(16, 1), *y = matrix(16, 1);
    TEN_STEPS TEN_STEPS TEN_STEPS TEN_STEPS TEN_STEPS
    cublasSscal(h, 17, &one, x, 1); // expect: out-of-bounds
    cublasSscal(h, 16, &one, y, 1);
}

typedef struct {
    int is_resident;
    float *resident, *staged;
} Storage;

void one_of_the_callers_arrays(cublasHandle_t h, const Storage *storage, int n)
{
    float *x = storage->is_resident ? storage->resident : storage->staged;
    cublasSscal(h, n, &one, x, 1); // verdict: conditional
}
