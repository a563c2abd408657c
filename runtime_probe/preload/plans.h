// Programs repeat a few shapes, and all that the contract says of a call follows from its shape.
// So a sound call leaves a plan: how far each pointer reaches. The next call of that shape has only
// its pointers checked, and gets the full check if anything about them is not plainly in order.
#pragma once

#include "runtime_probe/preload/call.h"

enum { MAX_REACHES = 8 };

typedef struct {
    uint8_t pointer; // a ParamIndex
    bool is_on_host, is_written, is_scalar;
    uint8_t watched_bytes; // of a scalar whose type only its bits can tell
    int device;
    int64_t lowest, end; // from the pointer
    int64_t seen;        // in the sound call: a scalar's watched bytes, or else the pointer
} Reach;

typedef struct {
    uint64_t key;
    int count; // -1 if the call depends on more than a plan can hold
    Reach reaches[MAX_REACHES];
} Plan;

uint64_t plan_pointer_mask(const Routine *routine); // a bit for each Param that is an address
uint64_t plan_key(const Call *call, uint64_t pointer_mask);

bool plan_vouches_for(const Call *call, uint64_t key);

void plan_add(Plan *plan, const Call *call, const Operand *operand, const Footprint *footprint,
              int device);
void plan_keep(const Plan *plan);
