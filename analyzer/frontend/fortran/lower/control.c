// Labels, jumps, and the stack of open constructs.
#include "analyzer/frontend/fortran/lower/control.h"

#include <stdlib.h>

enum { NO_BLOCK = 0 };

uint32_t label_block(Lowering *lowering, uint32_t label)
{
    uint32_t *block = table_find(&lowering->labels, &label, sizeof label);
    if (!block) {
        block = arena_new(lowering->scratch, uint32_t, ir_add_block(&lowering->ir));
        table_insert(&lowering->labels, &label, sizeof label, block);
    }
    return *block;
}

uint32_t block_named(Lowering *lowering, const char *label)
{
    return label_block(lowering, (uint32_t)strtoul(label, NULL, 10));
}

void continue_at(Lowering *lowering, uint32_t block)
{
    ir_jump(&lowering->ir, block);
    lowering->ir.block = block;
}

void jump_if(Lowering *lowering, const IrExpr *condition, uint32_t target)
{
    uint32_t next = ir_add_block(&lowering->ir);
    ir_branch(&lowering->ir, condition, target, next);
    lowering->ir.block = next;
}

void jump_unless(Lowering *lowering, const IrExpr *condition, uint32_t target)
{
    uint32_t next = ir_add_block(&lowering->ir);
    ir_branch(&lowering->ir, condition, next, target);
    lowering->ir.block = next;
}

void may_jump_to(Lowering *lowering, const char *label)
{
    if (is_digit(label[0]))
        jump_if(lowering, unknown_number(lowering), block_named(lowering, label));
}

void emit_return(Lowering *lowering)
{
    for (ScopingUnit *scope = lowering->scope; scope->kind != SCOPE_PROGRAM;
         scope = scope->parent) {
        finalise_locals(lowering, scope);
        if (scope->kind != SCOPE_BLOCK)
            break;
    }
    FortranSymbol *symbol = lowering->job.procedure->declared->result;
    ExprValue result = symbol ? variable_value(lowering, symbol) : unknown_value();
    bool is_plain = result.rank == 0 && !result.descriptor;
    ir_return(&lowering->ir, is_plain ? scalar_of(lowering, &result) : NULL);
}

bool is_masked(const Lowering *lowering)
{
    const Construct *innermost = list_last(&lowering->constructs);
    return innermost && innermost->kind == CONSTRUCT_MASKED;
}

bool is_loop_variable(const Lowering *lowering, const ExprValue *value)
{
    list_each (const Construct, construct, &lowering->constructs)
        if (construct->step && value->symbol && construct->subject.symbol == value->symbol)
            return true;
    return false;
}

Construct *begin_construct(Lowering *lowering, ConstructKind kind, const char *name)
{
    Construct construct = {.kind = kind,
                           .name = name,
                           .exit = ir_add_block(&lowering->ir),
                           .next = ir_add_block(&lowering->ir),
                           .alias_count = lowering->aliases.count};
    list_push(lowering->scratch, &lowering->constructs, construct);
    return list_last(&lowering->constructs);
}

Construct *innermost_construct(Lowering *lowering, ConstructKind kind)
{
    Construct *innermost = list_last(&lowering->constructs);
    if (innermost && innermost->kind == kind)
        return innermost;
    lowering->ir.function->is_damaged = true;
    return NULL;
}

bool end_construct(Lowering *lowering, ConstructKind kind)
{
    IrBuilder *ir = &lowering->ir;
    const Construct *construct = innermost_construct(lowering, kind);
    if (!construct)
        return false;
    ir_jump(ir, kind == CONSTRUCT_DO ? construct->next : construct->exit);
    ir->block = construct->next;
    if (construct->step)
        ir_store(ir, construct->subject.address,
                 ir_binary(lowering->arena, IR_ADD, ir_type_of(lowering, construct->subject.type),
                           scalar_of(lowering, &construct->subject), construct->step));
    ir_jump(ir, construct->header != NO_BLOCK ? construct->header : construct->exit);
    ir->block = construct->exit;
    lowering->aliases.count = construct->alias_count;
    lowering->constructs.count--;
    if (construct->ends_outer)
        return end_construct(lowering, kind);
    if (kind == CONSTRUCT_DO)
        end_loop_regions(lowering);
    return true;
}

void end_labelled_loops(Lowering *lowering, uint32_t label)
{
    while (lowering->constructs.count &&
           lowering->constructs.items[lowering->constructs.count - 1].label == label)
        end_construct(lowering, CONSTRUCT_DO);
}

void continue_if(Lowering *lowering, const Expr *condition, uint32_t otherwise)
{
    uint32_t holds = ir_add_block(&lowering->ir);
    lower_condition(lowering, condition, holds, otherwise);
    lowering->ir.block = holds;
}

const Expr *parse_condition(StatementParser *parser)
{
    ExprList items = parse_list(parser);
    return !parser->failed && items.count ? items.items[0] : NULL;
}
