// Merges paths at a join. Integers that differ become selects, which lose nothing. Paths that
// differ in a known pointer or in a lifetime stay apart, up to a limit.
#pragma once

#include "analyzer/engine/state/state.h"

// Leaves at most `limit` states in the list.
void states_merge(StateList *states, size_t limit);

// The type under which a cell's value is read back.
const IrType *cell_type(Engine *engine, const Cell *cell);
