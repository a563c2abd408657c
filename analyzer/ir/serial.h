// Serialises a front end's result, to send it from a worker process and to cache it.
#pragma once

#include "analyzer/ir/source.h"
#include "common/table.h"
#include "common/text.h"

// Appends to `out`.
void ir_encode(Text *out, const Lowered *lowered);

// A global with its initialiser, to be hashed: this cannot be decoded.
void ir_encode_global(Text *out, const IrVariable *global);

// The strings and types that all decoded units share. Start with `ir_pool(arena)`.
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

// Decodes one result and advances `input`. Safe on any bytes: returns false unless they are
// well-formed IR, with every enum and index in range and every operand present.
bool ir_decode(IrPool *pool, Bytes *input, Lowered *lowered);
