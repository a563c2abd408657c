// A front end's result as bytes, for the way from a worker process and for the cache.
#pragma once

#include "analyzer/ir/source.h"
#include "common/table.h"
#include "common/text.h"

// Appends to `out`.
void ir_encode(Text *out, const Lowered *lowered);

// What the units of one run have in common. Start with `ir_pool(arena)`.
typedef struct IrPool {
    Arena *arena;
    Table strings, types;

    // If set, gives the name under which a file appears in locations and as a unit's path.
    const char *(*spell)(struct IrPool *pool, const char *path);
} IrPool;

IrPool ir_pool(Arena *arena);

typedef struct {
    const char *next, *end;
} Bytes;

// Reads one result and moves past it. Takes any bytes: false unless they are well-formed IR, with
// every enum and index in range and every operand that its kind needs.
bool ir_decode(IrPool *pool, Bytes *input, Lowered *lowered);
