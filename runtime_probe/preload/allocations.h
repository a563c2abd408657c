// The allocations that are known to be live. Asking the driver would be most of a call's cost, so
// its answer is kept, but only for memory that was seen to be allocated: whatever code did that
// reaches the driver through the hooks, and so will not free it unseen.
//
// This knowledge can only let a call pass. That a call is faulty is always the driver's word.
#pragma once

#include "runtime_probe/preload/driver.h"

void allocations_note(int64_t start, bool is_mapping);
void allocations_forget(int64_t start, int64_t size); // all that overlap this
void allocations_forget_all(void);
void allocations_distrust(void); // for good, because memory might be freed unseen

// What a pointer may reach: its allocation, or its block of a pool. Empty if that is not known.
typedef struct {
    int64_t start, end;
    int device;
    bool is_device_only; // neither pinned nor managed
    bool is_mapping;     // by cuMemMap
} Room;

Room allocations_room_at(int64_t address);
Room room_in(const Memory *memory); // of a reserved range, only the part that one mapping backs
