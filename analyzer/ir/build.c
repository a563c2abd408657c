#include "analyzer/ir/build.h"

const IrType ir_unknown_type = {.kind = TYPE_UNKNOWN};
const IrType ir_void_type = {.kind = TYPE_VOID};
const IrType ir_int_type = {.kind = TYPE_INTEGER, .size = 4, .data = DATA_R_32I};
const IrType ir_long_type = {.kind = TYPE_INTEGER, .size = 8, .data = DATA_R_64I};
const IrType ir_address_type = {.kind = TYPE_POINTER, .size = 8, .target = &ir_void_type};

const IrExpr ir_null = {.kind = IR_INTEGER, .type = &ir_address_type};
const IrExpr ir_unknown_address = {.kind = IR_UNKNOWN, .type = &ir_address_type};

const IrType *ir_pointer_to(Arena *arena, const IrType *target)
{
    return arena_new(arena, IrType, .kind = TYPE_POINTER, .size = 8, .target = target);
}

const IrType *ir_number_type(Arena *arena, DataType data)
{
    return arena_new(arena, IrType, .kind = data_type_is_floating(data) ? TYPE_REAL : TYPE_INTEGER,
                     .size = data_type_size(data), .data = data);
}

static const IrType *target_of(const IrExpr *address)
{
    return address->type->kind == TYPE_POINTER ? address->type->target : &ir_unknown_type;
}

const IrExpr *ir_unknown(Arena *arena, const IrType *type)
{
    return arena_new(arena, IrExpr, .kind = IR_UNKNOWN, .type = type);
}

const IrExpr *ir_integer(Arena *arena, const IrType *type, int64_t value)
{
    return arena_new(arena, IrExpr, .kind = IR_INTEGER, .type = type, .integer = value);
}

const IrExpr *ir_address(Arena *arena, const IrVariable *variable)
{
    return arena_new(arena, IrExpr, .kind = IR_ADDRESS,
                     .type = ir_pointer_to(arena, variable->type), .variable = variable);
}

const IrExpr *ir_load(Arena *arena, const IrExpr *address)
{
    return ir_unary(arena, IR_LOAD, target_of(address), address);
}

const IrExpr *ir_field(Arena *arena, const IrExpr *record, const char *name, const IrType *type)
{
    return arena_new(arena, IrExpr, .kind = IR_FIELD, .type = ir_pointer_to(arena, type),
                     .a = record, .name = name);
}

const IrExpr *ir_shaped(Arena *arena, const IrType *type, const IrExpr *address, IrExprList extents,
                        Space space)
{
    return arena_new(arena, IrExpr, IR_SHAPED, space, type, address,
                     .extents = arena_copy(arena, &extents, sizeof extents));
}

const IrExpr *ir_unary(Arena *arena, IrExprKind kind, const IrType *type, const IrExpr *a)
{
    return arena_new(arena, IrExpr, .kind = kind, .type = type, .a = a);
}

const IrExpr *ir_binary(Arena *arena, IrExprKind kind, const IrType *type, const IrExpr *a,
                        const IrExpr *b)
{
    return arena_new(arena, IrExpr, .kind = kind, .type = type, .a = a, .b = b);
}

const IrExpr *ir_element(Arena *arena, const IrExpr *pointer, const IrExpr *index)
{
    const IrType *target = target_of(pointer);
    int64_t size = target->kind == TYPE_VOID ? 1 : target->size;
    const IrExpr *stride =
        size ? ir_integer(arena, &ir_long_type, size) : ir_unknown(arena, &ir_long_type);
    return arena_new(arena, IrExpr, .kind = IR_INDEX, .type = pointer->type, .a = pointer,
                     .b = index, .c = stride);
}

const IrExpr *ir_inside_casts(const IrExpr *expression)
{
    while (expression && expression->kind == IR_CAST)
        expression = expression->a;
    return expression;
}

IrBuilder ir_begin(Arena *arena, IrFunction *function)
{
    IrBuilder builder = {.arena = arena, .function = function, .location = function->location};
    builder.block = ir_add_block(&builder);
    return builder;
}

IrVariable *ir_add_variable(IrBuilder *builder, const char *name, const IrType *type,
                            IrStorage storage)
{
    IrFunction *function = builder->function;
    IrVariable *variable =
        arena_new(builder->arena, IrVariable, .name = name, .type = type, .storage = storage,
                  .space = SPACE_HOST, .location = builder->location,
                  .index = (uint32_t)function->variables.count);
    list_push(builder->arena, &function->variables, variable);
    function->parameter_count += storage == STORAGE_PARAMETER;
    return variable;
}

uint32_t ir_add_block(IrBuilder *builder)
{
    list_push(builder->arena, &builder->function->blocks, (IrBlock){.exit = EXIT_STOP});
    return (uint32_t)builder->function->blocks.count - 1;
}

void ir_emit(IrBuilder *builder, IrInstruction instruction)
{
    if (!instruction.location.file)
        instruction.location = builder->location;
    IrBlock *block = &builder->function->blocks.items[builder->block];
    list_push(builder->arena, &block->instructions, instruction);
}

void ir_store(IrBuilder *builder, const IrExpr *address, const IrExpr *value)
{
    ir_emit(builder, (IrInstruction){.kind = IR_STORE, .address = address, .value = value});
}

const IrExpr *ir_temporary(IrBuilder *builder, const IrType *type)
{
    return ir_address(builder->arena, ir_add_variable(builder, "", type, STORAGE_TEMPORARY));
}

const IrExpr *ir_snapshot(IrBuilder *builder, const IrExpr *value)
{
    if (value->kind == IR_INTEGER || value->kind == IR_ADDRESS)
        return value;
    const IrExpr *temporary = ir_temporary(builder, value->type);
    ir_store(builder, temporary, value);
    return ir_load(builder->arena, temporary);
}

void ir_havoc(IrBuilder *builder, const IrExpr *address, GapKind gap, IrEffects effects,
              const char *name)
{
    ir_emit(
        builder,
        (IrInstruction){
            .kind = IR_HAVOC, .address = address, .gap = gap, .effects = effects, .text = name});
}

static void end_block(IrBuilder *builder, IrBlock ending)
{
    IrBlock *block = &builder->function->blocks.items[builder->block];
    ending.instructions = block->instructions;
    ending.unwind = block->unwind;
    ending.location = builder->location;
    *block = ending;
    builder->block = ir_add_block(builder);
}

void ir_jump(IrBuilder *builder, uint32_t target)
{
    end_block(builder, (IrBlock){.exit = EXIT_JUMP, .next = target});
}

void ir_branch(IrBuilder *builder, const IrExpr *condition, uint32_t if_true, uint32_t if_false)
{
    end_block(
        builder,
        (IrBlock){.exit = EXIT_BRANCH, .value = condition, .next = if_true, .other = if_false});
}

void ir_return(IrBuilder *builder, const IrExpr *value)
{
    end_block(builder, (IrBlock){.exit = EXIT_RETURN, .value = value});
}

void ir_throw(IrBuilder *builder, const char *thrown)
{
    end_block(builder, (IrBlock){.exit = EXIT_THROW, .thrown = thrown});
}

void ir_jump_to_unknown(IrBuilder *builder)
{
    end_block(builder, (IrBlock){.exit = EXIT_UNKNOWN});
}

void ir_stop(IrBuilder *builder)
{
    end_block(builder, (IrBlock){.exit = EXIT_STOP});
}

void ir_may_wait(IrBuilder *builder)
{
    ir_havoc(builder, &ir_null, GAP_CLAUSE, MAY_DO_NOTHING, NULL);
}
