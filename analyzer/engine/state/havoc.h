// Havoc: making unknown whatever code that was not followed may have changed. What becomes unknown
// remembers the engine's current gap (see gap_here), so that a verdict can name it.
#pragma once

#include "analyzer/engine/state/state.h"

// What a gap may do to all the memory that it can reach.
typedef struct {
    Fill fill;           // what the values become; FILL_INHERITED if it writes nothing
    const Effects *only; // if not NULL, it writes only the fields and kinds of element named there
    bool spares_other_globals; // it writes no global except those that `only` names
    const NameSet *roots;      // if not NULL, the only globals that it names
    bool is_by_device;         // it reads pointers anywhere, but cannot write pageable host memory
    Disposal disposal;
    bool is_shallow;         // it reaches only the first object, and not what that points to
    bool aliases;            // it may keep the pointers that it finds
    bool escapes;            // a store through an unknown pointer may change what it finds
    bool calls;              // it may call the functions whose addresses it finds
    bool runs_on;            // it leaves work running on an unknown stream
    Assumptions assumptions; // what a proof that crosses the gap assumes
} Havoc;

void havoc_value(State *state, Value value, const Havoc *havoc);
void havoc_globals(State *state, const Havoc *havoc);

// Havocs the globals with these keys that have no region yet.
void havoc_later_globals(Engine *engine, const NameSet *keys);

// A copy of what a pointer points to. Havocking the copy changes only what is reachable from that
// object, and not the object itself.
Value memory_contents(State *state, Value value);

// Havocs what the value points to, and all that is reachable from it.
void memory_havoc(State *state, Value value);

// Like memory_havoc, but leaves the first object itself unchanged.
void memory_havoc_beyond(State *state, Value value);

// Havocs only the integers in the region and in its fields.
void memory_havoc_numbers(State *state, Region *region);

// Havocs the target of a pointer that the engine stops tracking, and marks it as aliased.
void memory_lose_pointer(State *state, Value value);

// Leaves the values as they are, but a later free, or store to a field, through an unknown pointer
// may reach all that the value leads to.
void memory_let_escape(State *state, Value value);

// The pointers that come from the gap, at any depth, may lead to what `target` does.
void memory_stand_for(State *state, const Gap *gap, Value target);

// Before a store of more than a field or a floating-point number: havocs what the region may be.
void memory_havoc_stood_for(State *state, Region *region);

// Models a free through an unknown pointer: any aliased region may be the one that is freed.
void memory_dispose_aliased(State *state, Disposal disposal);
