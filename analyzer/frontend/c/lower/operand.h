// The results of expressions, and the IR that reads, writes and converts them.
#pragma once

#include "analyzer/frontend/c/lower/function.h"

// An lvalue has an `address` and an rvalue a `value`. A named constant has both, and void neither.
// libclang does not tell a read from other implicit casts, so an lvalue is read only when its value
// is asked for.
typedef struct {
    const IrExpr *address, *value;
    CXType type;
    bool is_fresh;   // a temporary of this expression, whose copy may be elided
    bool is_movable; // as after std::move
    bool is_foreign; // it lies inside an unmodelled object of a library
    bool is_part;    // the real or imaginary part of the number at `address`
} ExprResult;

typedef LIST(ExprResult) ExprResults;

// How the surrounding code uses an expression. These are hints: the result says where it really is.
typedef struct {
    const IrExpr *into; // the object that it initialises
    const char *name;   // of the variable that receives it
    bool wants_value;
    bool binds_reference; // it initialises a variable or field that is one
    bool is_discarded;
    bool is_cast_to_void;
    bool is_awaited; // it is the object of `join`, `get` or `wait`
} ExprContext;

#define NO_CONTEXT ((ExprContext){0})

// operand.c
ExprResult lvalue_at(Lowerer *l, const IrExpr *address, CXType type);
ExprResult value_operand(const IrExpr *value, CXType type);
ExprResult unknown_operand(Lowerer *l, CXType type);
ExprResult fresh_object(Lowerer *l, const IrExpr *address, CXType type, ExprContext context);
const IrExpr *storage_for(Lowerer *l, CXType type, ExprContext context);
const IrExpr *value_of(Lowerer *l, ExprResult operand);
const IrExpr *address_of(Lowerer *l, ExprResult operand);
void assign(Lowerer *l, ExprResult target, const IrExpr *value);
ExprResult convert(Lowerer *l, ExprResult operand, CXType type);
const IrExpr *cast(Lowerer *l, const IrExpr *value, const IrType *type);
const IrExpr *truth_of(Lowerer *l, const IrExpr *value);
const IrExpr *temporary(Lowerer *l, const IrType *type); // its address
const IrExpr *snapshot(Lowerer *l, const IrExpr *value); // a copy that later stores do not change
const IrExpr *load(Lowerer *l, const IrExpr *address);
void store(Lowerer *l, const IrExpr *address, const IrExpr *value);
void havoc(Lowerer *l, const IrExpr *address, GapKind gap, IrEffects effects, const char *name);
void havoc_every_global(Lowerer *l, GapKind gap, IrEffects effects, const char *name);
void havoc_contents(Lowerer *l, const IrExpr *address, GapKind gap); // its value, but not its life
void lose_track_of(Lowerer *l, const IrExpr *value);
void release(Lowerer *l, const IrExpr *pointer);
void zero(Lowerer *l, const IrExpr *address); // a variable, a field or a whole allocation
void zero_object(Lowerer *l, const IrExpr *address, CXType type); // which may be an element
const IrExpr *allocate(Lowerer *l, const IrExpr *bytes, CXType element, Space space,
                       const char *name);
const IrExpr *element_at(Lowerer *l, const IrExpr *pointer, const IrExpr *index, CXType element);
const char *name_of(const IrExpr *address); // the user's, or NULL

// fields.c
const IrExpr *field_at(Lowerer *l, const IrExpr *object, const Field *field);
const IrExpr *member_at(Lowerer *l, const IrExpr *object, CXCursor field);
ExprResult field_operand(Lowerer *l, const IrExpr *object, const Field *field);
// A struct and its first member have one address, and C code inherits by casting between them.
bool may_cross_first_member(Lowerer *l, CXType from, CXType to); // both are types of pointers
const IrExpr *cast_to_record(Lowerer *l, const IrExpr *pointer, CXType from, CXType to);
const IrExpr *fit_to_bit_field(Lowerer *l, const IrExpr *address, const IrExpr *value);

// constants.c
extern const IrType truth_type;
const IrExpr *long_constant(Lowerer *l, int64_t value);
const IrExpr *number_for_name(Lowerer *l, const char *name); // the same in every unit
const IrExpr *real_constant(Lowerer *l, const IrType *type, double real, double imaginary);
const IrExpr *zero_of(Lowerer *l, const IrType *type);
const IrExpr *arithmetic(Lowerer *l, IrExprKind kind, const IrType *type, const IrExpr *a,
                         const IrExpr *b);
const IrExpr *evaluated(Lowerer *l, CXCursor cursor, const char *name); // NULL unless constant
const IrExpr *named_after_macro(Lowerer *l, CXCursor expression, const IrExpr *value);
const IrExpr *constant_value(Lowerer *l, CXCursor variable); // NULL unless constant
bool fits(const IrType *type, int64_t value);
