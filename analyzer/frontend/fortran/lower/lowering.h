// From a procedure's statements to IR. Each statement is parsed when its turn comes.
#pragma once

#include "analyzer/frontend/fortran/meaning/symbols.h"
#include "analyzer/ir/offload.h"

enum { UNKNOWN_RANK = -1 };

// The addresses of the variables or fields behind an allocatable or a pointer. `data` is left
// dangling by `deallocate`, so that a later use can be told from one before any allocation.
typedef struct {
    const IrExpr *data, *is_set;
    const IrExpr *lower[MAX_RANK], *extent[MAX_RANK];
} Descriptor;

typedef struct {
    const IrExpr *lower, *extent;
} DimensionBounds;

// An expression, lowered. A character value is the code of its first letter.
typedef struct {
    Type type;
    int rank;
    const IrExpr *ir;      // a scalar's value, unless it is at `address`; or NULL
    const IrExpr *address; // of a variable, or of its first element; or NULL
    const IrExpr *storage; // what becomes unknown if it is changed in some unknown way; or NULL
    const DimensionBounds *dimensions; // NULL if not known
    IrExprList elements;               // of an array constructor of scalars
    const Descriptor *descriptor;
    FortranSymbol *symbol; // the last name in the designator: `b` in `a%b(i)`
    Space space;           // by an attribute or `use_device`; otherwise SPACE_UNKNOWN
    bool is_element;
    bool is_scattered; // a section that is not contiguous, so that a callee gets a packed copy
    const Expr *expr;
} ExprValue;

typedef LIST(ExprValue) ExprValueList;

// A name that `associate (name => value)` or `select type` gives.
typedef struct {
    const char *name;
    ExprValue value;
} Alias;

typedef enum {
    CONSTRUCT_IF,
    CONSTRUCT_DO,
    CONSTRUCT_SELECT,
    CONSTRUCT_MASKED, // where, forall
    CONSTRUCT_ASSOCIATE,
    CONSTRUCT_BLOCK,
} ConstructKind;

typedef struct {
    ConstructKind kind;
    const char *name;
    uint32_t exit;      // the block after it
    uint32_t next;      // the block of the next test; in a loop, of the step
    uint32_t header;    // the block of a loop's test, or of `case default`
    uint32_t label;     // the 10 of `do 10 i = 1, n`, or 0
    ExprValue subject;  // a loop's variable, or a selector
    const IrExpr *step; // NULL unless it is a counted loop
    size_t alias_count; // how many aliases there are outside the construct
    bool ends_outer;    // a later index of `do concurrent`, whose `end do` ends all of them
} Construct;

// What an OpenACC, OpenMP or CUF directive encloses.
typedef struct {
    StatementKind family;
    const char *name;
    OffloadLowering offload;
    ExprList mapped;        // by an OpenACC data clause
    ExprList translated;    // by `use_device`
    ExprList device_memory; // by `deviceptr`
    bool is_on_device, ends_with_loop;
    size_t construct_count; // how many constructs are open outside the region
} DirectiveRegion;

typedef struct {
    ScopingUnit *procedure;
    int distance; // in calls, from a procedure that reaches cuBLAS
} LoweringJob;

typedef LIST(LoweringJob) LoweringJobList;

typedef struct {
    Arena *arena;   // for the IR
    Arena *scratch; // for what dies with this Lowering
    FortranProgram *program;
    FortranSource *file;
    LoweringJobList *jobs;
    LoweringJob job;
    ScopingUnit *scope; // of the current statement
    IrBuilder ir;
    Table variables;   // ExprValue by FortranSymbol
    Table parameters;  // IrVariable by name
    Table labels;      // block by label
    Table inner_names; // every name in the internal procedures
    LIST(Alias) aliases;
    LIST(Construct) constructs;
    LIST(DirectiveRegion) regions;
    const Statement *statement, *last_skipped;
} Lowering;

// A reference to a procedure, with its arguments lowered.
typedef struct {
    const Expr *callee;
    const ExprValue *object; // of a type-bound procedure
    ExprValueList arguments;
    Location location;
    bool is_statement, is_launch;
    bool lacks_interface; // the compiler does not know the dummy arguments
    const IrExpr *stream;
} ProcedureCall;

// procedure.c

// Lowers the procedures that reach cuBLAS, and those of their callees that may set up operands.
void lower_program(FortranProgram *program);
void request_callee(Lowering *lowering, ScopingUnit *callee);
const char *scope_key(FortranProgram *program, const ScopingUnit *scope);
const char *c_function_key(Arena *arena, const char *name);

// Lowers one statement, or makes it a gap if it cannot be read.
void lower_or_skip(Lowering *lowering, const FortranToken *first);

// values.c

Location location_of(Lowering *lowering, const FortranToken *first, const FortranToken *last);
const char *spelling_of(Lowering *lowering, const FortranToken *token);
const char *text_of(Lowering *lowering, const Expr *expr);

DataType data_type_of(Type type);
const IrType *ir_type_of(Lowering *lowering, Type type);

const IrExpr *number(Lowering *lowering, int64_t value);
const IrExpr *unknown_number(Lowering *lowering);

// Adds, subtracts or multiplies in 64 bits.
const IrExpr *size_arithmetic(Lowering *lowering, IrExprKind kind, const IrExpr *a,
                              const IrExpr *b);
const IrExpr *comparison(Lowering *lowering, IrExprKind kind, const IrExpr *a, const IrExpr *b);
const IrExpr *extent_between(Lowering *lowering, const IrExpr *lower, const IrExpr *upper);

// `test ? if_true : if_false`, through a temporary of the type.
const IrExpr *choose(Lowering *lowering, const IrType *type, const IrExpr *test,
                     const IrExpr *if_true, const IrExpr *if_false);

ExprValue unknown_value(void);
ExprValue scalar_value(Type type, const IrExpr *ir);
ExprValue integer_value(Lowering *lowering, const IrExpr *ir);

const IrExpr *scalar_of(Lowering *lowering, const ExprValue *value);
const IrExpr *integer_of(Lowering *lowering, const ExprValue *value);
const IrExpr *converted(Lowering *lowering, const ExprValue *value, Type type);
const IrExpr *element_size(Lowering *lowering, Type type);
// The shape of `array` as an expression has it, with lower bounds of 1; NULL if it is not known.
const DimensionBounds *bounds_from_one(Lowering *lowering, const ExprValue *array);
const IrExpr *element_count(Lowering *lowering, const ExprValue *value);
const IrExpr *byte_size(Lowering *lowering, const ExprValue *value);
const IrExpr *shaped(Lowering *lowering, const IrExpr *address, const ExprValue *like);

// What a callee gets for an argument that is passed by reference.
const IrExpr *reference_to(Lowering *lowering, const ExprValue *value);

// gaps.c

// These make a variable unknown after a statement that changes it in a way that is not followed.
void havoc_storage(Lowering *lowering, const ExprValue *value); // all of the variable that it is in
void havoc_contents(Lowering *lowering, const ExprValue *value); // the scalar itself, or the array
void havoc_descriptor(Lowering *lowering, const ExprValue *value); // its allocation and bounds too

// After a call that may have changed an argument of which it was given only a copy.
void havoc_if_copied(Lowering *lowering, const ExprValue *actual);

// The variable with its allocation and bounds, for a gap of another kind.
void havoc_variable(Lowering *lowering, const ExprValue *value, GapKind gap, IrEffects effects,
                    const char *name);

// Counts the tokens as skipped, makes their variables unknown, and notes their cuBLAS calls as
// unread.
void skip_tokens(Lowering *lowering, const FortranToken *first, const FortranToken *last);

// A `final` procedure is a gap: it may free what the object leads to, and change any global. A
// function's result counts among its locals, since it is finalised as soon as it has been used.
void finalise(Lowering *lowering, const ExprValue *value);
void finalise_locals(Lowering *lowering, ScopingUnit *scope);

void skip_missing_include(Lowering *lowering, const Statement *statement);
void note_unread_call(Lowering *lowering, const FortranToken *name, const char *reason);

// variables.c

// The symbol for a name used as a variable, declaring it implicitly if need be.
FortranSymbol *variable_named(Lowering *lowering, const FortranToken *name);
ExprValue variable_value(Lowering *lowering, FortranSymbol *symbol);
void stop_following_variable(Lowering *lowering, FortranSymbol *symbol); // until the procedure ends
ExprValue component_value(Lowering *lowering, const ExprValue *record, FortranSymbol *component);
const IrExpr *unknown_global(Lowering *lowering, const char *name, const IrType *type);

// A procedure has hidden parameters after its dummy arguments: the extents of each assumed-shape
// array, as `a(:,:)`, and the addresses of the Descriptor of each allocatable or pointer.
bool is_assumed_shape(const FortranSymbol *symbol);
bool has_descriptor(const FortranSymbol *symbol);
void add_parameters(Lowering *lowering);
void enter_scope(Lowering *lowering, ScopingUnit *scope);
Space allocation_space(Lowering *lowering, const FortranSymbol *symbol);

// designators.c, expressions.c, intrinsics.c

const Alias *alias_named(const Lowering *lowering, const char *name); // or NULL
ExprValue lower_designator(Lowering *lowering, const Expr *expr);
ExprValue lower_expr(Lowering *lowering, const Expr *expr);
const IrExpr *lower_integer(Lowering *lowering, const Expr *expr);
void lower_condition(Lowering *lowering, const Expr *expr, uint32_t if_true, uint32_t if_false);
const IrExpr *characters_equal(Lowering *lowering, const ExprValue *a, const ExprValue *b);
ExprValue arithmetic_value(Lowering *lowering, IrExprKind kind, const ExprValue *a,
                           const ExprValue *b);
ExprValue complex_value(Lowering *lowering, const ExprValue *real, const ExprValue *imaginary,
                        Type type);

// False if the name is not that of an intrinsic function.
bool lower_intrinsic(Lowering *lowering, const char *name, const ProcedureCall *site,
                     ExprValue *result);

// calls.c, cublas.c, runtime.c

ProcedureCall lower_arguments(Lowering *lowering, const Expr *callee, const ExprList *items);
ExprValue lower_call(Lowering *lowering, ProcedureCall *site);
bool lower_call_statement(Lowering *lowering, StatementParser *parser);

// The argument with the keyword, or else the one at the position if it has none. NULL if absent.
const ExprValue *argument_of(const ProcedureCall *site, size_t position, const char *keyword);
IrArgument *add_argument(Lowering *lowering, IrCall *call, const IrExpr *ir,
                         const ExprValue *written);
const IrExpr *pass_to_dummy(Lowering *lowering, const ExprValue *actual, FortranSymbol *dummy);
ExprValue emit_call(Lowering *lowering, const ProcedureCall *site, IrCall call, Type result);

// Whether a generic name, or any of its specific procedures, is one of cuBLAS's.
bool names_cublas(FortranProgram *program, const FortranSymbol *generic);

// These return false if the callee is not of cuBLAS, or of a runtime library. `symbol` may be NULL.
bool lower_cublas_call(Lowering *lowering, const ProcedureCall *site, FortranSymbol *symbol,
                       ExprValue *result);
bool lower_runtime_call(Lowering *lowering, const ProcedureCall *site, const char *name,
                        ExprValue *result);

// Where a C function is to store a new allocation's address.
const IrExpr *receiver_of(Lowering *lowering, const ExprValue *value);

// Statements. Each returns false, having emitted nothing, if it cannot read the statement.

bool lower_statement(Lowering *lowering, StatementParser *parser);
bool lower_assignment(Lowering *lowering, StatementParser *parser);
bool lower_allocation(Lowering *lowering, StatementParser *parser);
bool lower_input_output(Lowering *lowering, StatementParser *parser);
void lower_directive(Lowering *lowering, const Statement *statement);

// On entry, an `intent(out)` dummy is deallocated. One of a derived type becomes unknown, since its
// components return to their defaults.
void reset_outputs(Lowering *lowering);

void disassociate(Lowering *lowering, const ExprValue *pointer);
void set_descriptor(Lowering *lowering, const ExprValue *target, const IrExpr *data,
                    const DimensionBounds *dimensions);

// Fills in the address, size and text of a data clause's operand. False if it needs no mapping.
bool describe_map(Lowering *lowering, const ExprValue *value, IrInstruction *map);

// control.c

uint32_t label_block(Lowering *lowering, uint32_t label);
void continue_at(Lowering *lowering, uint32_t block);
void jump_unless(Lowering *lowering, const IrExpr *condition, uint32_t target);
void may_jump_to(Lowering *lowering, const char *label);
void end_labelled_loops(Lowering *lowering, uint32_t label);
void emit_return(Lowering *lowering);
bool is_masked(const Lowering *lowering);
bool is_loop_variable(const Lowering *lowering, const ExprValue *value);

// directives.c

void end_loop_regions(Lowering *lowering);
bool is_on_device(const Lowering *lowering);

// Applies the enclosing `use_device` and `deviceptr` clauses to a variable or component.
void apply_regions(Lowering *lowering, const Expr *designator, ExprValue *value);

// What a dummy argument with the `device` attribute gets: the device's copy of the argument if an
// enclosing OpenACC region maps it, and otherwise the argument itself.
const ExprValue *device_copy_if_mapped(Lowering *lowering, const ExprValue *actual);
