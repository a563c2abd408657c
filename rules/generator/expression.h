// A term as C: an expression over `values`, in the words of rules/arithmetic.h.
#pragma once

#include "common/arena.h"
#include "rules/contract.h"

const char *term_expression(Arena *arena, const Term *term);
