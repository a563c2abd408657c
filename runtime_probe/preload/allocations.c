#include "runtime_probe/preload/allocations.h"

#include "runtime_probe/preload/call.h"
#include "runtime_probe/preload/pools.h"
#include "runtime_probe/preload/ranges.h"
#include "runtime_probe/preload/state.h"

#include <pthread.h>
#include <stdlib.h>

enum { RECENT_BITS = 9 };

typedef struct {
    int64_t address;
    uint64_t version; // of the ranges
    Room room;
} Recent;

static Ranges allocated, mapped;
static bool is_distrusted;

// Each thread has its own latest answers, which it reads without the lock.
static THREAD_LOCAL Recent *recents;
static pthread_key_t cleanup;
static bool has_cleanup;

static void drop_recents(void *table)
{
    free(table);
    recents = NULL;
}

__attribute__((constructor)) static void prepare_cleanup(void)
{
    has_cleanup = pthread_key_create(&cleanup, drop_recents) == 0;
}

Room room_in(const Memory *memory)
{
    const Region *region = &memory->region;
    int64_t end = region->start + region->size;
    return (Room){region->start > memory->mapped_start ? region->start : memory->mapped_start,
                  end < memory->mapped_end ? end : memory->mapped_end, region->device,
                  .is_device_only = region->space == SPACE_DEVICE};
}

void allocations_note(int64_t start, bool is_mapping)
{
    Memory memory;
    driver_memory_at(start, &memory);
    Room room = room_in(&memory);
    if (room.start != start || room.end <= start)
        return;
    state_lock();
    if (!is_distrusted)
        ranges_put(is_mapping ? &mapped : &allocated,
                   (Region){memory.region.space, room.device, start, .size = room.end - start});
    state_unlock();
}

void allocations_forget(int64_t start, int64_t size)
{
    state_lock();
    ranges_remove(&allocated, start, size);
    ranges_remove(&mapped, start, size);
    state_unlock();
}

void allocations_forget_all(void)
{
    allocations_forget(0, INT64_MAX);
}

void allocations_distrust(void)
{
    state_lock();
    is_distrusted = true;
    state_unlock();
    allocations_forget_all();
}

static Room search(int64_t address)
{
    state_lock();
    const Region *mapping = ranges_find(&mapped, address);
    const Region *found = mapping ? mapping : ranges_find(&allocated, address);
    Region whole = found ? *found : (Region){0};
    state_unlock();
    Region part = whole;
    pools_narrow(address, &part);
    if (part.is_freed || part.start < whole.start ||
        part.start + part.size > whole.start + whole.size)
        return (Room){0};
    return (Room){part.start, part.start + part.size, part.device, part.space == SPACE_DEVICE,
                  mapping && !part.is_pool_block};
}

static Recent *recent_for(int64_t address)
{
    return &recents[(uint64_t)address * UINT64_C(0x9E3779B97F4A7C15) >> (64 - RECENT_BITS)];
}

static __attribute__((noinline)) Room search_and_keep(int64_t address)
{
    if (!recents && has_cleanup) {
        recents = calloc(1 << RECENT_BITS, sizeof *recents);
        pthread_setspecific(cleanup, recents);
    }
    uint64_t version = ranges_version; // first, so that a change meanwhile outdates the answer
    Room room = search(address);
    if (recents)
        *recent_for(address) = (Recent){address, version, room};
    return room;
}

Room allocations_room_at(int64_t address)
{
    const Recent *recent = recents ? recent_for(address) : NULL;
    if (recent && recent->address == address && recent->version == ranges_version)
        return recent->room;
    return search_and_keep(address);
}
