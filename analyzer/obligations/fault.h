// The faults that the checks record on a call, with their messages.
#pragma once

#include "analyzer/obligations/geometry.h"
#include "analyzer/obligations/obligations.h"
#include "analyzer/solver/model.h"
#include "common/text.h"

// A corrected version of the call, with the edits that make it.
typedef struct {
    Call *call;
    int level; // where its edits are: see source.h
    Fix fix;
    FixList rivals;
} Correction;

typedef struct Fault {
    Call *call;
    Rule rule;
    Ruling ruling;
    ParamIndex culprit;         // the argument that is blamed
    const Use *use;             // the operand that is affected, or NULL
    DataType held;              // the operand's real type, for a fault of type
    const Narrowing *narrowing; // the product that overflows, if that is the fault
    bool is_also_suspect;       // it stands as a suspicion, even if its path does not
    int level;
    const Correction *correction;
    const Model *model; // example values; without them there is no finding
    const char *message;
    const char *obstacle; // why the probe cannot replay it, or NULL
    const char *example;  // the failure, described with the model's values
    LIST(Note) notes;
} Fault;

// Proved if the pointer's allocation is known; otherwise conditional or undecided, by its origin.
Ruling ruling_on_origin(const Call *call, Value pointer);

// Records a fault. `given` has the call, rule, ruling and culprit, and optionally a use and a
// correction.
Fault *fault_report(Fault given);
void fault_say(Fault *fault, const char *format, ...) PRINTF_LIKE(2);
void fault_note(Fault *fault, Location location, const char *format, ...) PRINTF_LIKE(3);

// The first fault of the rule on the call, or NULL.
Fault *call_fault(const Call *call, Rule rule);

// words.c
const char *param_name(const Call *call, ParamIndex param);
const char *use_name(const Call *call, const Use *use);           // "A", "A[2]"
const char *quote_argument(const Fault *fault, ParamIndex param); // "`rows` (12)"
const char *quote_term(const Fault *fault, const Term *term, const Poly *value);
const char *quote_pointer(const Fault *fault, const Use *use);
const char *introduce_operand(const Fault *fault, const Use *use); // "A is `a`, which", or "`A`"
const char *buffer_name(const Fault *fault, const Use *use);       // or NULL
const char *quote_buffer(const Fault *fault, const Use *use);
const char *count_elements(const Use *use, const Poly *bytes); // "rows*cols floats"
const char *space_name(Space space);
void note_enclosing_call(Fault *fault,
                         const Frame *frame);       // the call through which that frame was entered
void note_allocation(Fault *fault, const Use *use); // where it is allocated, and its size
void note_origin(Fault *fault, const Use *use);     // where it is allocated, and its space
void note_managed_heap(Fault *fault, const Use *use); // suggests --unified-memory
void note_pattern(Fault *fault, const Use *use, const Pattern *pattern);
void explain_limit(Fault *fault, const Limit *limit); // adds the notes and the example
