// The trace: where every number in an array comes from.
//
// The engine's memory holds no floating-point numbers of arrays. Instead each number carries the
// expression that gives it, and each write to an array is an event in one list for all paths, with
// its loops and its path's facts. That is enough to work out any one element on demand, for given
// sizes, without running the loops: see evaluator.h.
#pragma once

#include "analyzer/engine/state/layout.h"

enum { MAX_NEST = 16, MAX_KERNEL_STEPS = 60000, MAX_KERNEL_BYTES = 48 << 20 };

// A loop that is run for one symbolic iteration, or one axis of a kernel's grid.
typedef struct Nest {
    const Symbol *counter;
    const struct Nest *outer;
    int depth;           // 1 for the outermost
    uint32_t start;      // by the engine's clock
    bool is_thread;      // it counts the threads of a block
    const Fact *before;  // the facts at the top of the loop
    const Fact *goes_on; // the facts under which an iteration repeats
} Nest;

typedef struct Moment {
    uint32_t time; // the order in one iteration
    const Nest *nest;
} Moment;

typedef enum {
    EXPR_CONSTANT,
    EXPR_INTEGER,    // `poly`
    EXPR_READ,       // `size` bytes, `poly` bytes into `region`, as they are at the moment
    EXPR_OPERATOR,   // `operation` on `a` and `b`
    EXPR_FUNCTION,   // `name`, of the mathematical library, on `a` and perhaps `b`
    EXPR_RANDOM,     // draw number `constant` since the seed `a`; another in each iteration
    EXPR_CHOICE,     // `a` on the first side of `choice`, `b` on the second
    EXPR_CARRIED,    // a variable at the top of the nest's loop: `a` at first, and then `b`
    EXPR_PRODUCT,    // what `event` would write `poly` bytes from its pointer
    EXPR_AFTER_LOOP, // `b` in the iteration that leaves the loop of the variable `a`
} TraceExprKind;

// NULL stands for a number of which nothing is known.
typedef struct TraceExpr {
    TraceExprKind kind;
    IrExprKind operation;
    bool is_integer;
    bool reads;        // it reads some array, in any subexpression
    bool reads_result; // it reads an array that may hold a cuBLAS result
    int64_t size;
    const struct TraceExpr *a, *b;
    Moment moment;
    const Poly *poly;
    union {
        double constant;
        Region *region;
        const char *name;
        const Choice *choice;
        const struct Event *event;
        const Location *location; // of a product of two elements
    };
} TraceExpr;

// How a BLAS interface spells its ops and other flags.
typedef enum { FLAGS_OF_CUBLAS, FLAGS_AS_LETTERS, FLAGS_OF_CBLAS } FlagSpelling;

// A call of cuBLAS, or of a host BLAS routine with the same contract.
typedef struct {
    const Routine *routine;
    const Value *arguments;
    const TraceExpr **scalars; // by ParamIndex
    FlagSpelling flags;
    const Poly *order;           // of a CBLAS call
    const struct Record *record; // NULL unless it is cuBLAS
} Product;

typedef enum {
    EVENT_STORE, // of `value`
    EVENT_ZERO,
    EVENT_COPY, // `runs` runs of `bytes` each
    EVENT_PRODUCT,
    EVENT_INPUT, // numbers from a file or a generator, anywhere in the region
    EVENT_GAP,   // anything, anywhere in the region
} EventKind;

typedef struct Event {
    EventKind kind;
    size_t index; // in the trace
    Moment moment;
    const Fact *facts;
    const struct Frame *frame;
    Location location;
    Region *region;
    const Poly *offset, *bytes;
    bool is_from_result;          // it may write something that cuBLAS computed
    const struct Event *previous; // in the same region
    union {
        const TraceExpr *value;
        const PitchedCopy *copy;
        const Product *product;
    };
} Event;

// The program subtracts or compares two numbers, one of them perhaps from cuBLAS.
typedef struct {
    const TraceExpr *sides[2];
    const Nest *nest;
    const Fact *facts;
    Location location;
    const struct Frame *frame;
    uint32_t time;
    bool is_ordering;            // `<` and its kin, whose sides may differ by a tolerance
    const IrInstruction *blamed; // the call that a difference has been blamed on
} Comparison;

enum { GRID_AXES = 3 };

// The counters of one axis of a launch. Each is NULL where the length is 1.
typedef struct {
    const Symbol *block, *thread;
    const Poly *block_length;
} GridAxis;

typedef struct Trace {
    GridAxis grid[GRID_AXES]; // of the kernel that is being run
    LIST(Event *) events;
    LIST(Comparison) comparisons;
    Table definitions; // see trace_define
    Region anywhere;   // receives the writes through unknown pointers
    const Nest *nest;
    const struct Frame *frame; // that is being run
    const TraceExpr *seed;
    uint32_t time, draws;
    size_t size;                       // in events and expressions
    size_t kernel_steps, kernel_bytes; // what kernels have used of their own budget
    size_t effort;                     // spent on working out elements, for a budget
    size_t effort_in_vain;             // the part of that which gave no samples of a reference
    bool is_muted;                     // the engine's current writes are already recorded
    bool is_in_kernel;                 // a kernel is being run for the trace alone
    bool is_abandoned;                 // it grew too large, or too deep
} Trace;

// trace.c. A pass over a loop that has to be repeated rewinds the trace to a mark.
typedef struct {
    size_t events, comparisons;
    uint32_t draws;
} TraceMark;

TraceMark trace_mark(const Engine *engine);
void trace_rewind(Engine *engine, TraceMark mark);
Nest *trace_enter_loop(Engine *engine, const Symbol *counter, const Fact *facts);
void trace_leave_loop(Engine *engine);
Moment trace_now(Engine *engine);
bool trace_has_room(Engine *engine);

bool address_is_in_array(Value address, int64_t size);

void trace_store(State *state, Value address, const IrType *type, Value value, Location location);
void trace_zero(State *state, Value address, const Poly *bytes);
void trace_copy(State *state, PitchedCopy copy);
const Event *trace_product(State *state, Product product, Location location); // or NULL
void trace_gap(State *state, Region *region, Fill fill); // an unknown write, by the current gap

// expr.c. The operations return their result with its expression.
const TraceExpr *expr_of(Engine *engine, Value value);
const TraceExpr *expr_read(Engine *engine, Value address, const IrType *type, Value loaded);
const TraceExpr *expr_operator(State *state, const IrExpr *expression, const Value operands[2],
                               Value result);
const TraceExpr *expr_convert(Engine *engine, Value value, const IrType *type);
const TraceExpr *expr_call(Engine *engine, const char *name, const Value *arguments, size_t count,
                           const IrType *type);
const TraceExpr *expr_random(Engine *engine, const IrType *type);
const TraceExpr *expr_choice(Engine *engine, const Choice *choice, Value a, Value b);
TraceExpr *expr_carried(Engine *engine, Value first);
const TraceExpr *expr_after_loop(Engine *engine, TraceExpr *carried, Value at_end, Value at_exit);

// An integer that no polynomial gives, such as `i ^ j` or `ceil(n / 32.0)`, is an opaque symbol.
// Its expression is kept, so that an index or a bound that is made from it can be worked out.
typedef struct {
    const TraceExpr *expr;
    const Nest *nest;
} Definition;

void trace_define(Engine *engine, Value value);
const Definition *trace_definition(const Engine *engine, const Symbol *symbol); // or NULL

// Whether it is a real variable that its loop carries, as in `a[i][j] = next++`.
bool expr_is_running_count(const TraceExpr *expr);

void trace_comparison(State *state, IrExprKind kind, Value a, Value b);
void trace_memcmp(State *state, const Value arguments[3]);
void trace_note_seed(Engine *engine, const char *function, Value seed);

// grid.c. In a kernel, the offset with one counter for each axis of the grid; NULL if it has no
// such form. Elsewhere, the offset itself.
const Poly *grid_offset(const State *state, const Poly *offset);
