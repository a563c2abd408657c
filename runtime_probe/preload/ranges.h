// Sets of regions in which no two overlap. Call these with the state's lock.
#pragma once

#include "runtime_probe/preload/protocol.h"

typedef struct {
    void *tree;
} Ranges;

// Changes with every set. What was read from them holds for as long as this stays the same.
extern _Atomic uint64_t ranges_version;

const Region *ranges_find(const Ranges *ranges, int64_t address); // or NULL
void ranges_put(Ranges *ranges, Region region);                  // in place of all that it overlaps
void ranges_remove(Ranges *ranges, int64_t start, int64_t size); // all that overlap this
