// Constructors for the IR, shared by the front ends.
#pragma once

#include "analyzer/ir/ir.h"

extern const IrType ir_unknown_type, ir_void_type, ir_int_type, ir_long_type, ir_address_type;
extern const IrExpr ir_null, ir_unknown_address;

const IrType *ir_pointer_to(Arena *arena, const IrType *target);
const IrType *ir_number_type(Arena *arena, DataType data);

const IrExpr *ir_unknown(Arena *arena, const IrType *type);
const IrExpr *ir_integer(Arena *arena, const IrType *type, int64_t value);
const IrExpr *ir_address(Arena *arena, const IrVariable *variable);
const IrExpr *ir_load(Arena *arena, const IrExpr *address);
const IrExpr *ir_field(Arena *arena, const IrExpr *record, const char *name, const IrType *type);
const IrExpr *ir_shaped(Arena *arena, const IrType *type, const IrExpr *address, IrExprList extents,
                        Space space);
const IrExpr *ir_unary(Arena *arena, IrExprKind kind, const IrType *type, const IrExpr *a);
const IrExpr *ir_binary(Arena *arena, IrExprKind kind, const IrType *type, const IrExpr *a,
                        const IrExpr *b);

// The address of an element, by the size of the pointer's target.
const IrExpr *ir_element(Arena *arena, const IrExpr *pointer, const IrExpr *index);

// What is inside any casts; NULL for NULL.
const IrExpr *ir_inside_casts(const IrExpr *expression);

// Appends to one function, a block at a time.
typedef struct {
    Arena *arena;
    IrFunction *function;
    uint32_t block;
    Location location; // given to whatever is emitted without one
} IrBuilder;

IrBuilder ir_begin(Arena *arena, IrFunction *function);
IrVariable *ir_add_variable(IrBuilder *builder, const char *name, const IrType *type,
                            IrStorage storage);
uint32_t ir_add_block(IrBuilder *builder);
void ir_emit(IrBuilder *builder, IrInstruction instruction);
void ir_store(IrBuilder *builder, const IrExpr *address, const IrExpr *value);
void ir_havoc(IrBuilder *builder, const IrExpr *address, GapKind gap, IrEffects effects,
              const char *name);

const IrExpr *ir_temporary(IrBuilder *builder, const IrType *type); // the address of a new one

// Copies the value to a temporary, so that later stores do not change it.
const IrExpr *ir_snapshot(IrBuilder *builder, const IrExpr *value);

// Marks a place where the host may wait for the GPU, with no other effect.
void ir_may_wait(IrBuilder *builder);

// Each of these ends the current block. What is emitted next is unreachable, until `block` is set.
void ir_jump(IrBuilder *builder, uint32_t target);
void ir_branch(IrBuilder *builder, const IrExpr *condition, uint32_t if_true, uint32_t if_false);
void ir_return(IrBuilder *builder, const IrExpr *value);
void ir_throw(IrBuilder *builder, const char *thrown);
void ir_jump_to_unknown(IrBuilder *builder);
void ir_stop(IrBuilder *builder);
