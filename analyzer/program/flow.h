// The order in which a function's blocks run, and its loops.
#pragma once

#include "analyzer/ir/ir.h"

typedef LIST(uint32_t) BlockList;

// The function's body counts as the outermost loop.
typedef struct Loop {
    uint32_t header;
    const struct Loop *parent;
    BlockList steps;  // Its own blocks and the headers of its inner loops, in reverse postorder.
    BlockList blocks; // all its blocks, including those of inner loops
} Loop;

typedef struct {
    Loop body;
    bool *can_return; // by block; if not, every path from it aborts or throws
    Loop **innermost; // by block; NULL if the block is unreachable
} Flow;

// `is_dead_end` tells which blocks call a function that never returns.
Flow *flow_analyse(Arena *arena, const IrFunction *function, const bool *is_dead_end);
bool loop_contains(const Flow *flow, const Loop *loop, uint32_t block);
