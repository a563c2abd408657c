// Short arrays of pointers or records that are read at an index which is not known, as
// `handles[omp_get_thread_num()]` and `buffers[i % 2]` are. The path is split for each entry.
#pragma once

#include "analyzer/engine/state/state.h"

typedef struct {
    const Poly *index; // NULL if the address is in no such table, or the path has settled the entry
    int64_t length;
} TableIndex;

// The open index on the way to the pointer at this address.
TableIndex short_table_index(const State *state, const Region *region, const Poly *offset);

// For a field of `a[i]`, the same field of the element that the path has found `i` to be; or NULL.
Region *short_table_field(const State *state, const Region *field);
