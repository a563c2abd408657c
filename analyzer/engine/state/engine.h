// The state that all paths of one run of the interpreter share, and the record of each cuBLAS call.
// The records are checked after the run.
#pragma once

#include "analyzer/engine/state/layout.h"
#include "analyzer/program/analysis.h"
#include "analyzer/program/reach.h"

// One activation of a function.
typedef struct Frame {
    Function *function;
    const struct Frame *caller;
    const IrInstruction *site; // the call, in the caller
    int depth;
    Region **locals;    // by IrVariable.index; made when first used
    const Value *given; // the arguments
    size_t given_count;
    Value result; // where the result goes
    uint32_t birth;
    bool has_handlers; // it or a caller may catch an exception, so throws are followed
} Frame;

// A cuBLAS call, on one path.
typedef struct Record {
    const Routine *routine;
    const IrInstruction *site;
    const Frame *frame;
    State *state;                     // just before the call
    Value *arguments;                 // one for each Param, attributes too
    const Poly *device;               // the current device
    Value workspace, workspace_bytes; // from cublasSetWorkspace; null for the default

    const struct Event *event;  // its result in the trace, or NULL
    const struct Moment *start; // of a solver, which has no such result; or NULL
    uint32_t time;
    bool is_stand_in; // see order_begin_iteration

    // What the program went on to do with each operand, by ParamIndex.
    struct LaterUses {
        Contents *contents;
        LIST(Race) later_races; // with copies and kernels that come after the call
        Location stale_read; // where the host copy is read though the result was never copied back
    } *outputs;
} Record;

typedef LIST(Record *) RecordList;

// A function that leads to cuBLAS, and may be called in a way that was not followed.
typedef struct {
    Function *function;
    const Gap *gap;
} SkippedFunction;

// Whether a caller should inline a function that leads to cuBLAS.
typedef enum {
    INLINE_USEFUL,
    INLINE_USELESS,   // it reaches cuBLAS only through a function that is too large
    INLINE_TOO_LARGE, // it used up the budget by itself, so no caller can afford it
} InlineAdvice;

typedef struct {
    Program *program;
    const Reach *reach; // its first function is the one to run
    const AnalysisOptions *options;
    const InlineAdvice *advice; // for each function of the reach, by its place there
    bool *is_met; // by place, to be set: a call led to the function, whether or not it was followed
    bool skips_wrappers;        // the entry inlines none of its callees that lead to cuBLAS
    bool constants_are_symbols; // named constants stand for any value
} EngineRequest;

// Values that the engine makes up and then remembers, so that the same question gets the same
// answer: two reads of an unknown `p->rows` are equal.
typedef enum {
    MEMO_LOAD,           // Value: what unknown memory holds
    MEMO_RESULT,         // Value: what a function without a body returns
    MEMO_PARSED_NUMBER,  // Value: what `atoi` or the like makes of a string
    MEMO_DECLARED_BLOCK, // Value: what a configured accessor returns
    MEMO_NARROWED,       // Symbol: an integer after it may have wrapped
    MEMO_THREAD_INDEX,   // Symbol: the index of a kernel's thread in its grid
    MEMO_EARLY_EXIT,     // Symbol: whether a loop was left early
    MEMO_MAPPING,        // Mapping: the one copy of equal mappings
    MEMO_MIRROR,         // Region: the device copy that unseen code mapped
    MEMO_EXTENTS,        // Extents: the sizes that a region stands for
    MEMO_VIEW,           // TensorView: the view that a region stands for
    MEMO_ELEMENT_SIZE,   // Symbol: the size of a tensor's unknown element type
    MEMO_COUNT,
} Memo;

struct Engine {
    Arena *arena;
    Algebra *algebra;
    Program *program;
    const AnalysisOptions *options;
    MemoryModel memory;       // the most permissive among the units that the entry reaches
    bool has_cublas_pointers; // a call through a pointer may lead to cuBLAS

    // As in EngineRequest.
    const InlineAdvice *advice;
    bool *is_met;
    bool skips_wrappers, constants_are_symbols;

    bool starts_at_main;
    bool is_outermost;          // nothing in the run calls the entry; set for the checks
    bool names_functions;       // some reachable function takes the address of a function
    bool names_a_deallocator;   // some reachable function takes the address of `free` or the like
    FunctionList address_taken; // the possible targets of a call through an unknown pointer
    const NameSet *callback_globals; // see engine_note_callback
    Disposal callback_disposal;      // see engine_note_callback

    Location location; // of the current instruction
    const Gap *gap;    // see gap_here

    Region *legacy_stream, *thread_stream, *any_stream, *host_stream; // made when first needed
    const Region *last_stream;
    bool has_made_streams, has_many_streams;
    Assumptions assumptions;                    // those that any proof of the run may rest on
    LIST(const struct GraphCapture *) captures; // see models/graphs.c
    Table streams_by_number;
    Table literals;       // by spelling
    StringList spellings; // of those, by their numbers from 1 on

    RegionList regions, mutable_globals;
    // globals that a gap on any path may have written before they got a region
    const ChangedFields *changed_globals;
    RegionList kept, aliased; // see Region.is_kept and Region.is_aliased
    // In this memory, the disposal has been applied to so many of `aliased`.
    struct {
        const Memory *memory;
        size_t count;
        Disposal disposal;
    } disposed;
    Table names, fields, fields_by_name, globals, constants, visited_copies;
    Table memos[MEMO_COUNT];
    Table targets_by_arity; // see models/unknown.c
    Table allocations;      // see models/heap.c
    Table settled_loops;    // see carry_recall
    Table slipped_loops;    // see layout_note_read
    Table workspace_sizes;  // see workspace.h
    Table ambiguous_fields; // as in IrUnit
    Table lost_targets;     // see memory_stand_for
    Table members;          // what family.h remembers
    bool has_families, is_updating_family;
    bool has_tables;         // a loop has filled one, or a pointer was stored past an array's start
    bool has_split_on_index; // see short_table.h
    Region *conflicts[8];    // where paths last could not be merged, and so where to look first
    size_t conflict_count;
    uint32_t clock;
    uint32_t last_blind_free; // when memory was last freed other than by a known pointer
    uint32_t first_freed_key; // see Region.is_key; 0 if there is none
    size_t steps;
    size_t repeated_work;              // on code that another path has just run
    size_t entry_cost;                 // the Function.cost of the entry
    size_t ambiguous_loads;            // reads of a pointer that is one of several known ones
    size_t ambiguous_sizes;            // likewise, of an integer
    size_t unrolling;                  // the product of the trip counts of the loops being unrolled
    Region *device_variable;           // holds the current device; see models/devices.c
    Region *lent_handle, *lent_stream; // see models/lent.c
    const Poly *first_device;
    const Gap *peer_access; // where the program enables peer access, or NULL

    struct Trace *trace;
    RecordList records;
    RegionList leaked_handles;
    LIST(SkippedFunction) skipped;
    size_t *skipped_at; // by a function's place: where it was last put in `skipped`
    LIST(const IrInstruction *) unresolved_calls; // through pointers that may be to cuBLAS
    const Gap *lost_path;                         // a jump that could not be followed, or NULL
    bool has_extremes;
    bool has_split_on_default; // done once, since each split doubles the work: see run/loop.c
    bool is_in_table_kernel;   // see run/kernel.c
    bool is_trying_allocator;  // see run/pools.c
    bool gave_up;              // the budget ran out, so the records are not to be trusted
};

// Whether the build lets the GPU use the host memory that the pointer leads to.
bool engine_shares_host_memory(const Engine *engine, Value pointer);

const Region *record_stream(const Record *record);

// Whether `inner` is that activation, or was called from it at any depth.
bool frame_leads_to(const Frame *frame, const Frame *inner);

// The sites of the calls that lead to the frame, as the start of a table's key.
typedef LIST(uintptr_t) CallString;
CallString call_string_of(Engine *engine, const Frame *frame);

// Records that the current gap may call the function, so that its cuBLAS calls are not proved.
void engine_skip_function(Engine *engine, Function *function);

// Like engine_skip_function, for a function pointer that a gap can reach. Adds what the function
// may free to `callback_disposal`, and the globals that it may change to `callback_globals`, which
// is NULL for none.
void engine_note_callback(Engine *engine, const IrExpr *reference);

bool engine_may_reach_cublas(const Engine *engine, const Function *function);

// The steps that the run has spent, and those that are left below the soft budget.
size_t engine_work(const Engine *engine);
size_t engine_work_left(const Engine *engine);

// Whether the run has spent enough, or has enough code ahead, to start saving work where little is
// lost by it.
bool engine_is_costly(const Engine *engine);

// Over the soft budget, only calls that lead to cuBLAS are inlined and all paths are merged at each
// join. Over the hard budget, the run stops.
bool engine_is_over_soft_budget(const Engine *engine);
bool engine_is_over_hard_budget(Engine *engine);

// How many paths may stay apart at a join. Each runs the same code again, so the number falls as
// that work adds up.
enum { MAX_PATHS = 8 };
size_t engine_path_limit(const Engine *engine);
