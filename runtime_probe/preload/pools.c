#include "runtime_probe/preload/pools.h"

#include "runtime_probe/include/cublas_probe_pool.h"
#include "runtime_probe/preload/state.h"

#include <search.h>
#include <stdlib.h>

typedef struct {
    int64_t start, size;
    bool is_freed;
} Block;

static void *blocks; // a search tree, in which no two overlap
static _Atomic bool has_blocks;

// Blocks that overlap compare as equal, so a search finds any one in a range.
static int compare_blocks(const void *left, const void *right)
{
    const Block *a = left, *b = right;
    return (a->start >= b->start + b->size) - (b->start >= a->start + a->size);
}

static Block *block_within(const Block *range)
{
    Block *const *node = (Block *const *)tfind(range, &blocks, compare_blocks);
    return node ? *node : NULL;
}

static void forget_within(const Block *range)
{
    for (Block *block; (block = block_within(range));) {
        tdelete(block, &blocks, compare_blocks);
        free(block);
    }
}

static void remember(const Block *range)
{
    Block *block = malloc(sizeof *block);
    if (!block)
        return;
    *block = *range;
    if (!tsearch(block, &blocks, compare_blocks))
        free(block);
    has_blocks = true; // NOLINT(clang-analyzer-unix.Malloc): the tree holds the block
}

void cublas_probe_pool_event_v1(int event, const void *start, size_t bytes)
{
    Block range = {.start = (intptr_t)start, .size = (int64_t)bytes};
    if (range.start <= 0 || range.size <= 0 || range.size > INT64_MAX - range.start)
        return;
    state_lock();
    Block *block = block_within(&range);
    if (event == CUBLAS_PROBE_BLOCK_FREED && block && block->start == range.start)
        block->is_freed = true;
    if (event == CUBLAS_PROBE_BLOCK_ALLOCATED || event == CUBLAS_PROBE_POOL_RELEASED)
        forget_within(&range);
    if (event == CUBLAS_PROBE_BLOCK_ALLOCATED)
        remember(&range);
    state_unlock();
}

bool pools_exist(void)
{
    return has_blocks;
}

void pools_narrow(int64_t address, Region *region)
{
    if (!has_blocks || address == INT64_MAX)
        return;
    state_lock();
    const Block *block = block_within(&(Block){.start = address, .size = 1});
    if (block) {
        region->start = block->start;
        region->size = block->size;
        region->is_pool_block = true;
        region->is_freed = block->is_freed;
    }
    state_unlock();
}
