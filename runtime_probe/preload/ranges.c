#include "runtime_probe/preload/ranges.h"

#include <search.h>
#include <stdlib.h>

_Atomic uint64_t ranges_version = 1;

// Regions that overlap compare as equal, so a search finds any one in a range.
static int compare(const void *left, const void *right)
{
    const Region *a = left, *b = right;
    __int128 distance = (__int128)a->start - b->start;
    return (distance >= b->size) - (-distance >= a->size);
}

static Region *any_within(const Ranges *ranges, int64_t start, int64_t size)
{
    Region *const *node =
        (Region *const *)tfind(&(Region){.start = start, .size = size}, &ranges->tree, compare);
    return node ? *node : NULL;
}

const Region *ranges_find(const Ranges *ranges, int64_t address)
{
    return any_within(ranges, address, 1);
}

void ranges_remove(Ranges *ranges, int64_t start, int64_t size)
{
    for (Region *region; size > 0 && (region = any_within(ranges, start, size));) {
        ranges_version++;
        tdelete(region, &ranges->tree, compare);
        free(region);
    }
}

void ranges_put(Ranges *ranges, Region region)
{
    ranges_remove(ranges, region.start, region.size);
    ranges_version++;
    Region *kept = malloc(sizeof *kept);
    if (!kept)
        return;
    *kept = region;
    if (!tsearch(kept, &ranges->tree, compare))
        free(kept);
} // NOLINT(clang-analyzer-unix.Malloc): the tree holds it
