#include "runtime_probe/preload/pools.h"

#include "runtime_probe/include/cublas_probe_pool.h"
#include "runtime_probe/preload/ranges.h"
#include "runtime_probe/preload/state.h"

static Ranges blocks;
static _Atomic bool has_blocks;

void cublas_probe_pool_event_v1(int event, const void *start, size_t bytes)
{
    Region block = {.start = (intptr_t)start, .size = (int64_t)bytes};
    if (block.start <= 0 || block.size <= 0 || block.size > INT64_MAX - block.start)
        return;
    state_lock();
    const Region *known = ranges_find(&blocks, block.start);
    if (event == CUBLAS_PROBE_BLOCK_FREED && known && known->start == block.start)
        ranges_put(&blocks, (Region){.start = known->start, .size = known->size, .is_freed = true});
    if (event == CUBLAS_PROBE_POOL_RELEASED)
        ranges_remove(&blocks, block.start, block.size);
    if (event == CUBLAS_PROBE_BLOCK_ALLOCATED) {
        has_blocks = true;
        ranges_put(&blocks, block);
    }
    state_unlock();
}

bool pools_exist(void)
{
    return has_blocks;
}

void pools_narrow(int64_t address, Region *region)
{
    if (!has_blocks)
        return;
    state_lock();
    const Region *block = ranges_find(&blocks, address);
    if (block) {
        region->start = block->start;
        region->size = block->size;
        region->is_pool_block = true;
        region->is_freed = block->is_freed;
    }
    state_unlock();
}
