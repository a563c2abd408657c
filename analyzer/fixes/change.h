// A change to one argument, in terms that have both a value and a spelling.
#pragma once

#include "analyzer/fixes/correction.h"

typedef enum {
    TO_ARGUMENT, // what is passed for `source`
    TO_OPPOSITE, // the other op, fill or side than that
    TO_PRODUCT,  // of the arguments for `source` and `factor`
    TO_ELEMENTS, // it was given in bytes of the operand `source`
    TO_ROWS,     // of the operand `source`, under whichever op it is given
    TO_AT_LEAST_ONE,
    TO_VARIABLE,
    TO_CONSTANT,
} Replacement;

typedef struct {
    ParamIndex param;
    Replacement replacement;
    ParamIndex source, factor;
    const IrVariable *variable;
    int64_t constant;
    const char *name; // of the constant
} Change;

typedef struct {
    ChangeKind kind;
    LIST(Change) changes;
    size_t mistakes; // that it supposes the programmer made; exchanging arguments is one
} Candidate;

typedef LIST(Candidate) CandidateList;

// NULL if the changes cannot be made to this call.
Call *candidate_apply(const Candidate *candidate, Call *call);

// The edits at one level of wrappers. False if the candidate cannot be written there.
bool candidate_spell(const Candidate *candidate, const Call *call, int level, Fix *fix);

// A way to write the value at the call: another argument, a variable or a named constant.
bool change_to_value(Call *call, ParamIndex param, const Poly *value, Change *change);

// candidates.c
CandidateList list_candidates(Call *call);
