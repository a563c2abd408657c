// Bringing paths together. Integers that differ become selects, which lose nothing; paths that
// differ in a known pointer or in what is alive stay apart while there is room.
#pragma once

#include "analyzer/engine/state/state.h"

enum { MAX_PATHS = 8 };

// Leaves at most `limit` states in the list.
void states_merge(StateList *states, size_t limit);

// The type under which a cell's value is read back.
const IrType *cell_type(Engine *engine, const Cell *cell);
