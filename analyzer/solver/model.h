// Model finding: the search for values of symbols that satisfy a path condition.
#pragma once

#include "analyzer/solver/fact.h"

typedef struct {
    Table values; // by symbol id
} Model;

// The symbol's value; NULL if it has none.
const int64_t *model_lookup(const Model *model, const Symbol *symbol);

// Where the symbol's value is kept. It is 0 at first.
int64_t *model_slot(Model *model, const Symbol *symbol);

// UNKNOWN_NUMBER on overflow or division by zero. A symbol without a value counts as 0.
int64_t model_value(const Model *model, const Poly *poly);

// Looks for small values, distinct ones for `sizes`, under which every fact holds and every
// division by a symbol is exact. NULL if it finds none.
const Model *model_find(Algebra *algebra, const Fact *facts, const SymbolList *sizes);
