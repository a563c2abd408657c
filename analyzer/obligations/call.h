// A recorded call as the checks see it: its contract, evaluated symbolically in one scenario.
#pragma once

#include "analyzer/engine/state/engine.h"
#include "analyzer/solver/prove.h"
#include "analyzer/solver/scenario.h"

typedef enum {
    USE_DIRECT,
    USE_TABLE, // the array of pointers of a batched operand
    USE_ENTRY, // a matrix that the table points to
    USE_GROUP_ARRAY,
} UseKind;

// Memory that the call touches. The shape is in elements, as in Operand.
typedef struct {
    UseKind kind;
    ParamIndex param;
    const Operand *operand; // NULL for a group array
    const Poly *index;      // of an entry
    Value pointer;
    Space space;

    bool is_described;
    const Poly *rows, *columns, *pitch, *count, *stride;
    int64_t element_size; // 0 if unknown
    DataType type;
    Place place;
    Answer is_touched;
    Answer is_read;
    bool is_written;

    const Poly *first, *end; // the bytes of its region that it may use; NULL `end` is unknown
    bool is_pool_block;      // those bytes are the pointer's PoolBlock
    const Poly *untested;    // what the program takes for granted of a tensor, for `end` to hold
    LIST(Pattern) patterns;  // how the program lays out the same data, in the region's offsets
} Use;

typedef struct Call Call;
typedef LIST(Call *) CallList;

struct Call {
    Engine *engine;
    const Record *record;
    const Routine *routine;
    Scenario scenario;
    // a test that the scenario splits on, though the program never makes it
    const Poly *supposition;
    const Gap *exit_gap; // a call on the path that may not return
    bool is_coarse; // one stand-in for too many scenarios; it can be proved or open, but not faulty
    bool shows_a_block; // an operand is provably the top block of a taller matrix
    bool is_vacuous;    // the path contradicts the assumption that sizes are at least 1
    int group;          // of a grouped call; -1 if the groups are not known

    const Fact *facts; // the scenario's, and the assumptions about sizes
    SymbolList sizes;  // the free symbols that the call's sizes are made of
    Value *arguments;  // for this group
    Numbers numbers;   // the arguments that are constant
    LIST(Use) uses;

    const struct Geometry *geometry; // see geometry_of
    const struct Corrections *corrections;
    Table *earlier_uses;      // the entry's earlier uses of matrices: see other_calls.c
    const CallList *siblings; // all scenarios and paths of this call in this entry
    LIST(struct Fault *) faults;
    LIST(struct Obligation) obligations;
    Agreement agreement; // as in Meaning
    const char *evidence;
    LIST(struct Fault *) findings; // the faults that can be reported
};

// One Call for each scenario and group; a coarse one for each group if there are too many, or if
// `may_split` is false.
void calls_of_record(const Record *record, bool may_split, CallList *calls);

// The same call with other arguments. NULL if that needs a choice that the scenario has not made.
Call *call_vary(const Call *call, const Value *arguments);

// NULL if unknown.
const Poly *call_integer(const Call *call, ParamIndex param);
const Poly *call_term(Call *call, const Term *term);
Answer call_term_holds(Call *call, const Term *term, Answer if_absent);

// The parameter that the term comes down to in this scenario, or NO_PARAM.
ParamIndex call_term_param(Call *call, const Term *term);

// Reads memory as it was at the call.
Value call_load(Call *call, Value pointer, const Poly *index, const IrType *type);

// workspace.c: the size that the query would give for the use's workspace.
const Poly *workspace_need(Call *call, const Operand *workspace, Value pointer);

void call_list_uses(Call *call);
bool use_is_matrix(const Use *use);
const Poly *in_bytes(const Use *use, const Poly *elements);
bool use_is_scalar(const Use *use);
Object use_object(const Call *call, const Use *use); // the Object of its whole allocation

// tensors.c. These give nothing unless the operand points into a tensor.
DataType use_tensor_type(Call *call, const Use *use);
void use_find_tensor_extent(Call *call, Use *use);
bool use_tensor_pattern(Call *call, const Use *use, Pattern *pattern);

// The elements from the start of one block to its end.
const Poly *use_block_span(const Use *use);
