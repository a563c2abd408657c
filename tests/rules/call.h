// Calls for tests, with arguments by name.
#pragma once

#include "rules/footprint.h"

// `call_of("cublasSgemm_v2", "transa=CUBLAS_OP_T m=3 lda=?")`. What is not named is 0, or an
// attribute's initial value, and `?` is unknown.
Numbers call_of(const char *symbol, const char *arguments);

void set_argument(Numbers *call, const char *name, int64_t value);
const Operand *operand_named(const Numbers *call, const char *name);

// The name of the parameter for which the call is refused, or "nothing".
const char *refused_for(const char *symbol, const char *arguments);
