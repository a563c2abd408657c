// The state for lowering one function: its blocks, scopes and pending cleanups.
#pragma once

#include "analyzer/frontend/c/lower/types.h"

typedef struct {
    const char *name;
    const IrExpr *address;
} NameBinding;

typedef enum {
    CLEANUP_DESTROY,   // the object at `address`
    CLEANUP_CALL,      // `function` with `address`, for __attribute__((cleanup))
    CLEANUP_ON_THROW,  // as CLEANUP_DESTROY, but only for an exception: a constructor's members
    CLEANUP_TRY,       // an exception goes on at `landing`, which chooses a handler
    CLEANUP_TERMINATE, // an exception ends the program, as in a noexcept function
} CleanupKind;

// Something to do on leaving a scope or a full expression.
typedef struct {
    CleanupKind kind;
    const IrExpr *address; // NULL once the object has another owner
    CXType type;
    CXCursor function;
    const IrExpr *flag; // if the object exists on some paths only: the variable that tells
    uint32_t from, to;  // the offsets between which it lives
    uint32_t landing;   // the block that does this and the earlier ones for an exception; or 0
} Cleanup;

typedef LIST(Cleanup) CleanupList;

// A temporary that lives as long as the variable that has a reference to it.
typedef struct {
    const IrVariable *temporary, *holder;
} Extension;

typedef struct {
    size_t bindings, cleanups;
    uint32_t outer_end;
} ScopeMark;

// Where `break` or `continue` leads.
typedef struct {
    uint32_t block;
    size_t cleanups;
    bool exists;
} JumpTarget;

typedef struct {
    CXType type;
    const IrExpr *count;
} VariableExtent;

struct Lowerer {
    Unit *unit;
    Arena *arena;   // for the IR
    Arena *scratch; // freed when the function has been lowered
    IrBuilder builder;
    CXType result_type;
    const IrExpr *self;      // the value of `this`, or NULL
    const RecordInfo *owner; // the class of `this`
    const FileText *file;    // that holds the function
    CXCursor definition;
    CXCursor next_statement; // the one after the current one in its block, or null
    bool has_errors;

    CursorMap variables; // from declarations to Bindings
    LIST(NameBinding) bindings;
    CleanupList cleanups;
    LIST(Extension) extensions;
    int running_cleanups; // above 0 while a cleanup is lowered: its calls do not throw
    LIST(VariableExtent) extents;
    uint32_t scope_end;

    Table labels;
    JumpTarget on_break, on_continue;
    struct Switch *current_switch;
    struct Threads *threads; // NULL until the function starts one

    IrExprList device_names;
    int device_depth;
    int depth;         // of nested statements and expressions
    int deletions;     // how many `delete`s are being expanded within each other
    int element_loops; // likewise, loops over elements
};

// function.c
void lower_function(Unit *unit, const FunctionSymbol *callee, CXCursor definition, bool is_pattern);
void lower_initialiser(Unit *unit, GlobalDefinition global);

// device.c
bool is_device_only(Arena *arena, CXCursor function);
bool mentions_cublas(Unit *unit, CXCursor function);
bool stores_pointers(CXCursor function);
const IrExpr *apply_use_device(Lowerer *l, const IrExpr *variable, const IrExpr *pointer);

// blocks.c
void continue_at(Lowerer *l, uint32_t block);
uint32_t new_block(Lowerer *l);
void branch(Lowerer *l, const IrExpr *condition, uint32_t if_true, uint32_t if_false);
uint32_t begin_if(Lowerer *l, const IrExpr *condition); // gives the block for end_if
uint32_t begin_else(Lowerer *l, uint32_t otherwise);
void end_if(Lowerer *l, uint32_t after);
void assume(Lowerer *l, const IrExpr *condition);          // the path ends where it is false
const IrExpr *is_known(Lowerer *l, const IrExpr *value);   // whether the engine knows the number
const IrExpr *surely(Lowerer *l, const IrExpr *condition); // false unless it is known to hold
typedef struct {
    const IrExpr *counter, *index; // the address, and the value
    uint32_t header, step, after;
} CountedLoop;
CountedLoop begin_counting(Lowerer *l, const IrExpr *count);
CountedLoop begin_counting_to(Lowerer *l, const IrExpr *count); // which is read at each test
void end_counting(Lowerer *l, CountedLoop loop);
void tidy_blocks(Arena *scratch, IrFunction *function);

// scope.c
bool enter_nested(Lowerer *l, CXCursor cursor); // if too deep: false, and a gap
ScopeMark open_scope(Lowerer *l, CXCursor statement);
void close_scope(Lowerer *l, ScopeMark scope);
void bind_name(Lowerer *l, CXCursor declaration, const IrExpr *address);
const IrExpr *bound_address(const Lowerer *l, CXCursor declaration);

// cleanups.c
void destroy_later(Lowerer *l, const IrExpr *address, CXType type);
void destroy_on_throw(Lowerer *l, const IrExpr *address, CXType type);
void add_cleanup_attribute(Lowerer *l, CXCursor variable, const IrExpr *address);
void push_cleanup(Lowerer *l, Cleanup cleanup);
void cancel_destruction(Lowerer *l, const IrExpr *address);
void run_cleanup(Lowerer *l, Cleanup cleanup);
void run_cleanups(Lowerer *l, size_t mark);    // those above the mark, which stay for other paths
void finish_cleanups(Lowerer *l, size_t mark); // and drops them
void flag_cleanups(Lowerer *l, size_t mark, uint32_t start);
void extend_lifetime(Lowerer *l, const IrExpr *temporary, const IrExpr *reference);
void finish_initialiser(Lowerer *l, size_t mark, const IrExpr *variable);
