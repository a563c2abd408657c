// One run of the checker, from the inputs to the exit status.
#pragma once

#include "analyzer/driver/options.h"

typedef enum {
    STATUS_CLEAN = 0,
    STATUS_FINDINGS = 1,
    STATUS_TROUBLE = 2, // wrong usage, or an input that could not be checked
} Status;

Status check(Arena *arena, const Options *options);
