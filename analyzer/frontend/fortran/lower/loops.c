// `do` in all its forms: a test, the body, and a step.
#include "analyzer/frontend/fortran/lower/control.h"

#include <stdlib.h>

enum { MOST_INDICES = 200 };

static Construct *begin_loop(Lowering *lowering, const char *name, uint32_t label)
{
    Construct *loop = begin_construct(lowering, CONSTRUCT_DO, name);
    loop->label = label;
    loop->header = ir_add_block(&lowering->ir);
    continue_at(lowering, loop->header);
    return loop;
}

static void begin_unknown_loop(Lowering *lowering, const char *name, uint32_t label)
{
    jump_if(lowering, unknown_number(lowering), begin_loop(lowering, name, label)->exit);
}

// A step that is not written as negative is taken to be positive.
static void begin_counted_loop(Lowering *lowering, const FortranToken *index, Expr range,
                               const char *name, uint32_t label)
{
    IrBuilder *ir = &lowering->ir;
    ExprValue variable = variable_value(lowering, variable_named(lowering, index));
    if (variable.type.base == BASE_UNKNOWN && variable.address)
        variable = (ExprValue){.type = {.base = BASE_INTEGER, .kind = 4},
                               .address = ir_unary(lowering->arena, IR_CAST,
                                                   ir_pointer_to(lowering->arena, &ir_int_type),
                                                   variable.address)};
    if (variable.type.base != BASE_INTEGER || variable.rank || !variable.address || !range.a ||
        !range.b) {
        havoc_contents(lowering, &variable);
        begin_unknown_loop(lowering, name, label);
        return;
    }
    const IrExpr *first = lower_integer(lowering, range.a);
    const IrExpr *last = ir_snapshot(&lowering->ir, lower_integer(lowering, range.b));
    const IrExpr *step = range.c ? lower_integer(lowering, range.c) : number(lowering, 1);
    bool descends = step->kind == IR_NEGATE || (step->kind == IR_INTEGER && step->integer < 0);
    step = ir_snapshot(&lowering->ir, step);
    if (step->kind != IR_INTEGER)
        jump_if(lowering,
                comparison(lowering, descends ? IR_GREATER_EQUAL : IR_LESS_EQUAL, step,
                           number(lowering, 0)),
                ir_add_block(ir));
    ir_store(ir, variable.address, first);
    Construct *loop = begin_loop(lowering, name, label);
    loop->subject = variable;
    loop->step = step;
    jump_unless(lowering,
                comparison(lowering, descends ? IR_GREATER_EQUAL : IR_LESS_EQUAL,
                           scalar_of(lowering, &variable), last),
                loop->exit);
}

static void lower_concurrent(Lowering *lowering, StatementParser *parser, const char *name,
                             uint32_t label)
{
    size_t outside = lowering->constructs.count;
    ExprList items = parse_list(parser);
    ir_may_wait(&lowering->ir); // the compiler may run the loop on the GPU
    list_each (const Expr *const, item, &items) {
        size_t count = lowering->constructs.count;
        if ((*item)->keyword && count < outside + MOST_INDICES) {
            begin_counted_loop(lowering, (*item)->first - 2, **item, name, label);
            lowering->constructs.items[count].ends_outer = count > outside;
        } else if (count > outside) {
            continue_if(lowering, *item, lowering->constructs.items[count - 1].next);
        } else {
            lower_expr(lowering, *item);
        }
    }
    if (lowering->constructs.count == outside)
        begin_unknown_loop(lowering, name, label);
}

bool lower_do(Lowering *lowering, StatementParser *parser, const char *name)
{
    uint32_t label = 0;
    if (parser->at->kind == TOKEN_INTEGER)
        label = (uint32_t)strtoul(parser->at++->text, NULL, 10);
    parser_accept(parser, ",");
    const FortranToken *first = parser->at;
    if (first->kind == TOKEN_END) {
        begin_loop(lowering, name, label);
        return true;
    }
    if (token_is(first + 1, "(") && parser_accept(parser, "concurrent")) {
        lower_concurrent(lowering, parser, name, label);
        return true;
    }
    if (token_is(first + 1, "(") &&
        (parser_accept(parser, "while") || parser_accept(parser, "dowhile"))) {
        const Expr *condition = parse_condition(parser);
        if (condition) {
            continue_if(lowering, condition, begin_loop(lowering, name, label)->exit);
            return true;
        }
    }
    ExprList items = parse_items(parser, "");
    if (parser_is_done(parser) && items.count >= 2 && items.items[0]->keyword) {
        Expr range = {.a = items.items[0], .b = items.items[1], .c = item_of(&items, 2, "")};
        begin_counted_loop(lowering, items.items[0]->first - 2, range, name, label);
        return true;
    }
    begin_unknown_loop(lowering, name, label);
    return false;
}

bool leave_loop(Lowering *lowering, StatementParser *parser, bool is_exit)
{
    const FortranToken *name = parser_accept_name(parser);
    for (size_t i = lowering->constructs.count; i--;) {
        const Construct *construct = &lowering->constructs.items[i];
        if (name ? string_equal(construct->name, name->text) : construct->kind == CONSTRUCT_DO) {
            ir_jump(&lowering->ir, is_exit ? construct->exit : construct->next);
            return true;
        }
    }
    ir_jump_to_unknown(&lowering->ir);
    return false;
}
