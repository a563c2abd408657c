#include "runtime_probe/preload/plans.h"

#include "runtime_probe/preload/memory.h"
#include "runtime_probe/preload/pools.h"

#include <pthread.h>
#include <stdlib.h>

enum { PLANS_PER_THREAD = 256, ALIGNMENT_BITS = 7 };

static THREAD_LOCAL Plan *plans;
static pthread_key_t cleanup;
static bool has_cleanup;

static void forget_plans(void *table)
{
    free(table);
    plans = NULL;
}

__attribute__((constructor)) static void prepare_cleanup(void)
{
    has_cleanup = pthread_key_create(&cleanup, forget_plans) == 0;
}

uint64_t plan_pointer_mask(const Routine *routine)
{
    uint64_t mask = 0;
    for (ParamIndex i = 0; i < routine->param_count; i++)
        mask |= (uint64_t)(routine->params[i].passing == PASS_POINTER) << i;
    return mask;
}

static uint64_t scrambled(uint64_t value, uint64_t position)
{
    unsigned __int128 product =
        (unsigned __int128)(value + position * UINT64_C(0x9E3779B97F4A7C15)) *
        UINT64_C(0xD6E8FEB86659FD93);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

// Of an address the contract asks only whether it is null, and how it is aligned.
uint64_t plan_key(const Call *call, uint64_t pointer_mask)
{
    const Numbers *numbers = &call->numbers;
    uint64_t key = scrambled((uintptr_t)call->return_address, MAX_PARAMS + 1) +
                   scrambled((uint64_t)call->device, MAX_PARAMS + 3) +
                   scrambled((uintptr_t)numbers->routine, MAX_PARAMS + 2);
    for (ParamIndex i = 0; i < numbers->routine->param_count; i++, pointer_mask >>= 1) {
        uint64_t value = (uint64_t)numbers->values[i];
        key += scrambled(pointer_mask & 1 ? (value & ALIGNMENT_BITS) * 2 + !value : value,
                         (uint64_t)i + 1);
    }
    return key;
}

static int64_t watched_bytes_at(const Reach *reach, int64_t address)
{
    int64_t bytes = 0;
    host_read(&bytes, address, reach->watched_bytes);
    return bytes;
}

static bool is_in_place(const Reach *reach, int64_t address, Memory *recent)
{
    if (address <= 0 || address > FARTHEST_ADDRESS)
        return false;
    int64_t lowest = address + reach->lowest, end = address + reach->end;
    if (reach->is_on_host)
        return host_was_readable(lowest) && host_was_readable(end - 1) &&
               (!reach->watched_bytes || watched_bytes_at(reach, address) == reach->seen);
    const Region *region = &recent->region;
    if (address < region->start || address - region->start >= region->size)
        driver_memory_at(address, recent);
    return lowest >= region->start && end <= region->start + region->size &&
           end <= recent->mapped_end && region->device == reach->device;
}

// Operands that lie as they did in the sound call share no more than they did then.
static bool are_apart(const Reach *a, const Reach *b, const int64_t *values)
{
    int64_t distance = values[b->pointer] - values[a->pointer];
    return a->is_scalar || b->is_scalar || !(a->is_written || b->is_written) ||
           distance + b->lowest >= a->end || distance + b->end <= a->lowest ||
           distance == b->seen - a->seen;
}

bool plan_vouches_for(const Call *call, uint64_t key)
{
    const Plan *plan = plans ? &plans[key % PLANS_PER_THREAD] : NULL;
    if (!plan || plan->key != key || pools_exist())
        return false;
    Memory recent = {0};
    for (const Reach *reach = plan->reaches; reach < plan->reaches + plan->count; reach++) {
        if (!is_in_place(reach, call->numbers.values[reach->pointer], &recent))
            return false;
        for (const Reach *earlier = plan->reaches; earlier < reach; earlier++)
            if (!are_apart(earlier, reach, call->numbers.values))
                return false;
    }
    return true;
}

void plan_add(Plan *plan, const Call *call, const Operand *operand, const Footprint *footprint,
              int device)
{
    const Numbers *numbers = &call->numbers;
    Place place = operand_place(operand, numbers);
    if (plan->count < 0 || plan->count == MAX_REACHES || place == PLACE_ANYWHERE) {
        plan->count = -1;
        return;
    }
    Reach *reach = &plan->reaches[plan->count++];
    *reach = (Reach){.pointer = (uint8_t)operand->pointer,
                     .is_on_host = place == PLACE_HOST,
                     .is_written = operand->access & ACCESS_WRITE,
                     .is_scalar = operand->form == FORM_SCALAR,
                     .device = device,
                     .lowest = footprint_lowest(footprint) - footprint->start,
                     .end = footprint_end(footprint) - footprint->start,
                     .seen = footprint->start};
    if (reach->is_on_host && reach->is_scalar && !reach->is_written &&
        operand->type_param != NO_PARAM && host_was_readable(footprint->start)) {
        reach->watched_bytes = (uint8_t)(footprint->run < 8 ? footprint->run : 8);
        reach->seen = watched_bytes_at(reach, footprint->start);
    }
}

void plan_keep(const Plan *plan)
{
    if (plan->count < 0 || !has_cleanup)
        return;
    if (!plans) {
        plans = calloc(PLANS_PER_THREAD, sizeof *plans);
        pthread_setspecific(cleanup, plans);
    }
    if (plans)
        plans[plan->key % PLANS_PER_THREAD] = *plan;
}
