// Lines of RULE:PATTERN. A report is ignored if the first matches its rule, and the second a
// function, source file or library of its stack. Both take shell wildcards.
#pragma once

#include "runtime_probe/run/symbols.h"

typedef struct {
    const char *rule, *pattern;
} Suppression;

typedef LIST(Suppression) Suppressions;

// Returns what is wrong, or NULL.
const char *suppressions_read(Arena *arena, const char *path, Suppressions *suppressions);

bool suppressions_match(const Suppressions *suppressions, Rule rule, const Stack *stack);
