// Helpers that build branches and loops, and the pass that drops a finished function's empty
// blocks.
#include "analyzer/frontend/c/lower/operand.h"

uint32_t new_block(Lowerer *l)
{
    return ir_add_block(&l->builder);
}

void continue_at(Lowerer *l, uint32_t block)
{
    ir_jump(&l->builder, block);
    l->builder.block = block;
}

void branch(Lowerer *l, const IrExpr *condition, uint32_t if_true, uint32_t if_false)
{
    if (condition->kind == IR_INTEGER)
        ir_jump(&l->builder, condition->integer ? if_true : if_false);
    else
        ir_branch(&l->builder, condition, if_true, if_false);
}

uint32_t begin_if(Lowerer *l, const IrExpr *condition)
{
    uint32_t then = new_block(l), otherwise = new_block(l);
    branch(l, condition, then, otherwise);
    l->builder.block = then;
    return otherwise;
}

uint32_t begin_else(Lowerer *l, uint32_t otherwise)
{
    uint32_t after = new_block(l);
    ir_jump(&l->builder, after);
    l->builder.block = otherwise;
    return after;
}

void end_if(Lowerer *l, uint32_t after)
{
    continue_at(l, after);
}

void assume(Lowerer *l, const IrExpr *condition)
{
    begin_if(l, truth_of(l, condition)); // the other block stays as it is made, and stops
}

const IrExpr *is_known(Lowerer *l, const IrExpr *value)
{
    // The engine may treat a named constant as a symbol.
    if (value->kind == IR_INTEGER && !value->name)
        return ir_integer(l->arena, &truth_type, 1);
    return ir_unary(l->arena, IR_IS_CONSTANT, &truth_type, value);
}

// The product is a constant either way, so a branch on it never splits a path.
const IrExpr *surely(Lowerer *l, const IrExpr *condition)
{
    return condition->kind == IR_INTEGER
               ? condition
               : ir_binary(l->arena, IR_MULTIPLY, &ir_int_type, is_known(l, condition), condition);
}

CountedLoop begin_counting(Lowerer *l, const IrExpr *count)
{
    return begin_counting_to(l, snapshot(l, cast(l, count, &ir_long_type)));
}

CountedLoop begin_counting_to(Lowerer *l, const IrExpr *count)
{
    CountedLoop loop = {.counter = temporary(l, &ir_long_type)};
    loop.index = load(l, loop.counter);
    store(l, loop.counter, long_constant(l, 0));
    loop.header = new_block(l);
    continue_at(l, loop.header);
    loop.after = begin_if(l, arithmetic(l, IR_LESS, &truth_type, loop.index, count));
    loop.step = new_block(l);
    return loop;
}

void end_counting(Lowerer *l, CountedLoop loop)
{
    continue_at(l, loop.step);
    store(l, loop.counter, arithmetic(l, IR_ADD, &ir_long_type, loop.index, long_constant(l, 1)));
    ir_jump(&l->builder, loop.header);
    l->builder.block = loop.after;
}

static uint32_t past_empty_blocks(const IrFunction *function, uint32_t index)
{
    // Empty blocks may form a cycle.
    for (int room = 64; room; room--) {
        const IrBlock *block = &function->blocks.items[index];
        if (block->exit != EXIT_JUMP || block->instructions.count)
            break;
        index = block->next;
    }
    return index;
}

static bool calls_cublas(const IrBlock *block)
{
    list_each (const IrInstruction, instruction, &block->instructions)
        if (instruction->kind == IR_CALL && instruction->call->name &&
            routine_by_symbol(instruction->call->name))
            return true;
    return false;
}

typedef struct {
    uint32_t *number; // of each old block, plus one; 0 if it is not kept
    IrBlock *kept;
    uint32_t *stack;
    uint32_t count;
} Renumbering;

// Keeps the blocks that `root` leads to, depth first, so that their order is close to the source's.
static void keep_from(IrFunction *function, Renumbering *blocks, uint32_t root)
{
    size_t height = 0;
    blocks->stack[height++] = root;
    while (height) {
        uint32_t index = blocks->stack[--height];
        if (blocks->number[index])
            continue;
        IrBlock block = function->blocks.items[index];
        if (block.unwind)
            blocks->stack[height++] = block.unwind = past_empty_blocks(function, block.unwind);
        if (block.exit == EXIT_BRANCH)
            blocks->stack[height++] = block.other = past_empty_blocks(function, block.other);
        if (block.exit == EXIT_BRANCH || block.exit == EXIT_JUMP)
            blocks->stack[height++] = block.next = past_empty_blocks(function, block.next);
        blocks->kept[blocks->count] = block;
        blocks->number[index] = ++blocks->count;
    }
}

// Drops empty and unreachable blocks. One that calls cuBLAS stays, so that the call is counted.
void tidy_blocks(Arena *scratch, IrFunction *function)
{
    size_t count = function->blocks.count;
    Renumbering blocks = {.number = arena_array(scratch, uint32_t, count),
                          .kept = arena_array(scratch, IrBlock, count),
                          .stack = arena_array(scratch, uint32_t, 3 * count + 1)};
    for (uint32_t i = 0; i < count; i++)
        if (i == 0 || (!blocks.number[i] && calls_cublas(&function->blocks.items[i])))
            keep_from(function, &blocks, i);
    for (uint32_t i = 0; i < blocks.count; i++) {
        IrBlock block = blocks.kept[i];
        if (block.unwind)
            block.unwind = blocks.number[block.unwind] - 1;
        if (block.exit == EXIT_BRANCH)
            block.other = blocks.number[block.other] - 1;
        if (block.exit == EXIT_BRANCH || block.exit == EXIT_JUMP)
            block.next = blocks.number[block.next] - 1;
        function->blocks.items[i] = block;
    }
    function->blocks.count = blocks.count;
}
