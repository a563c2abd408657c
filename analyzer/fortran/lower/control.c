// Statements, and the control flow between them. Open constructs are kept on a stack.
#include "analyzer/fortran/lower/lowering.h"

#include <stdlib.h>

enum { NO_BLOCK = 0, MOST_INDICES = 200 };

uint32_t label_block(Lowering *lowering, uint32_t label)
{
    uint32_t *block = table_find(&lowering->labels, &label, sizeof label);
    if (!block) {
        block = arena_new(lowering->scratch, uint32_t, ir_add_block(&lowering->ir));
        table_insert(&lowering->labels, &label, sizeof label, block);
    }
    return *block;
}

static uint32_t block_named(Lowering *lowering, const char *label)
{
    return label_block(lowering, (uint32_t)strtoul(label, NULL, 10));
}

void continue_at(Lowering *lowering, uint32_t block)
{
    ir_jump(&lowering->ir, block);
    lowering->ir.block = block;
}

static void jump_if(Lowering *lowering, const IrExpr *condition, uint32_t target)
{
    uint32_t next = ir_add_block(&lowering->ir);
    ir_branch(&lowering->ir, condition, target, next);
    lowering->ir.block = next;
}

void may_jump_to(Lowering *lowering, const char *label)
{
    if (is_digit(label[0]))
        jump_if(lowering, unknown_number(lowering), block_named(lowering, label));
}

void emit_return(Lowering *lowering)
{
    Symbol *symbol = lowering->job.procedure->declared->result;
    Value result = symbol ? variable_value(lowering, symbol) : unknown_value();
    bool is_plain = result.rank == 0 && !result.descriptor;
    ir_return(&lowering->ir, is_plain ? scalar_of(lowering, &result) : NULL);
}

bool is_masked(const Lowering *lowering)
{
    size_t count = lowering->constructs.count;
    return count && lowering->constructs.items[count - 1].kind == CONSTRUCT_MASKED;
}

bool is_loop_variable(const Lowering *lowering, const Value *value)
{
    list_each (const Construct, construct, &lowering->constructs)
        if (construct->step && value->symbol && construct->subject.symbol == value->symbol)
            return true;
    return false;
}

// The stack of constructs.

static Construct *begin(Lowering *lowering, ConstructKind kind, const char *name)
{
    Construct construct = {.kind = kind,
                           .name = name,
                           .exit = ir_add_block(&lowering->ir),
                           .next = ir_add_block(&lowering->ir),
                           .alias_count = lowering->aliases.count};
    list_push(lowering->scratch, &lowering->constructs, construct);
    return &lowering->constructs.items[lowering->constructs.count - 1];
}

static Construct *innermost(Lowering *lowering, ConstructKind kind)
{
    size_t count = lowering->constructs.count;
    if (count && lowering->constructs.items[count - 1].kind == kind)
        return &lowering->constructs.items[count - 1];
    lowering->ir.function->is_damaged = true;
    return NULL;
}

static bool end(Lowering *lowering, ConstructKind kind)
{
    IrBuilder *ir = &lowering->ir;
    const Construct *construct = innermost(lowering, kind);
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
        return end(lowering, kind);
    if (kind == CONSTRUCT_DO)
        end_loop_regions(lowering);
    return true;
}

void end_labelled_loops(Lowering *lowering, uint32_t label)
{
    while (lowering->constructs.count &&
           lowering->constructs.items[lowering->constructs.count - 1].label == label)
        end(lowering, CONSTRUCT_DO);
}

// `if`.

static void test(Lowering *lowering, const Expr *condition, uint32_t otherwise)
{
    uint32_t holds = ir_add_block(&lowering->ir);
    lower_condition(lowering, condition, holds, otherwise);
    lowering->ir.block = holds;
}

static const Expr *parse_condition(Parser *parser)
{
    ExprList items = parse_list(parser);
    return !parser->failed && items.count ? items.items[0] : NULL;
}

static bool lower_arithmetic_if(Lowering *lowering, Parser *parser, const Expr *subject)
{
    ExprList labels = parse_items(parser, "");
    if (labels.count != 3)
        return false;
    const IrExpr *value = freeze(lowering, lower_integer(lowering, subject));
    const IrExpr *zero = number(lowering, 0);
    jump_if(lowering, comparison(lowering, IR_LESS, value, zero),
            block_named(lowering, labels.items[0]->text));
    jump_if(lowering, comparison(lowering, IR_EQUAL, value, zero),
            block_named(lowering, labels.items[1]->text));
    ir_jump(&lowering->ir, block_named(lowering, labels.items[2]->text));
    return true;
}

static bool lower_if(Lowering *lowering, Parser *parser, const char *name)
{
    const Expr *condition = parse_condition(parser);
    if (!condition || (token_is(parser->at, "if") && !is_assignment(parser->at) &&
                       token_after(parser->at + 1)->kind != TOKEN_INTEGER))
        return false;
    if (parser->at->kind == TOKEN_INTEGER)
        return lower_arithmetic_if(lowering, parser, condition);
    if (token_is(parser->at, "then") && parser->at[1].kind == TOKEN_END) {
        test(lowering, condition, begin(lowering, CONSTRUCT_IF, name)->next);
        return true;
    }
    uint32_t after = ir_add_block(&lowering->ir);
    test(lowering, condition, after);
    lower_or_skip(lowering, parser->at);
    continue_at(lowering, after);
    return true;
}

static bool lower_else(Lowering *lowering, const Expr *condition)
{
    Construct *construct = innermost(lowering, CONSTRUCT_IF);
    if (!construct)
        return false;
    ir_jump(&lowering->ir, construct->exit);
    lowering->ir.block = construct->next;
    construct->next = ir_add_block(&lowering->ir);
    if (condition)
        test(lowering, condition, construct->next);
    return true;
}

// Loops.

static Construct *begin_loop(Lowering *lowering, const char *name, uint32_t label)
{
    Construct *loop = begin(lowering, CONSTRUCT_DO, name);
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
static void begin_counted_loop(Lowering *lowering, const Token *index, Expr range, const char *name,
                               uint32_t label)
{
    IrBuilder *ir = &lowering->ir;
    Value variable = variable_value(lowering, variable_named(lowering, index));
    if (variable.type.base == BASE_UNKNOWN && variable.address)
        variable = (Value){.type = {.base = BASE_INTEGER, .kind = 4},
                           .address = ir_unary(lowering->arena, IR_CAST,
                                               ir_pointer_to(lowering->arena, &ir_int_type),
                                               variable.address)};
    if (variable.type.base != BASE_INTEGER || variable.rank || !variable.address || !range.a ||
        !range.b) {
        forget_contents(lowering, &variable);
        begin_unknown_loop(lowering, name, label);
        return;
    }
    const IrExpr *first = lower_integer(lowering, range.a);
    const IrExpr *last = freeze(lowering, lower_integer(lowering, range.b));
    const IrExpr *step = range.c ? lower_integer(lowering, range.c) : number(lowering, 1);
    bool descends = step->kind == IR_NEGATE || (step->kind == IR_INTEGER && step->integer < 0);
    step = freeze(lowering, step);
    if (step->kind != IR_INTEGER)
        jump_if(lowering,
                comparison(lowering, descends ? IR_GREATER_EQUAL : IR_LESS_EQUAL, step,
                           number(lowering, 0)),
                ir_add_block(ir));
    ir_store(ir, variable.address, first);
    Construct *loop = begin_loop(lowering, name, label);
    loop->subject = variable;
    loop->step = step;
    uint32_t body = ir_add_block(ir);
    ir_branch(ir,
              comparison(lowering, descends ? IR_GREATER_EQUAL : IR_LESS_EQUAL,
                         scalar_of(lowering, &variable), last),
              body, loop->exit);
    ir->block = body;
}

static void lower_concurrent(Lowering *lowering, Parser *parser, const char *name, uint32_t label)
{
    size_t outside = lowering->constructs.count;
    ExprList items = parse_list(parser);
    list_each (const Expr *const, item, &items) {
        size_t count = lowering->constructs.count;
        if ((*item)->keyword && count < outside + MOST_INDICES) {
            begin_counted_loop(lowering, (*item)->first - 2, **item, name, label);
            lowering->constructs.items[count].ends_outer = count > outside;
        } else if (count > outside) {
            test(lowering, *item, lowering->constructs.items[count - 1].next);
        } else {
            lower_expr(lowering, *item);
        }
    }
    if (lowering->constructs.count == outside)
        begin_unknown_loop(lowering, name, label);
}

static bool lower_do(Lowering *lowering, Parser *parser, const char *name)
{
    uint32_t label = 0;
    if (parser->at->kind == TOKEN_INTEGER)
        label = (uint32_t)strtoul(parser->at++->text, NULL, 10);
    parser_accept(parser, ",");
    const Token *first = parser->at;
    if (first->kind == TOKEN_END) {
        begin_loop(lowering, name, label);
        return true;
    }
    if (token_is(first + 1, "(") && parser_accept(parser, "concurrent")) {
        lower_concurrent(lowering, parser, name, label);
        return true;
    }
    if (token_is(first + 1, "(") && parser_accept(parser, "while")) {
        const Expr *condition = parse_condition(parser);
        if (condition) {
            test(lowering, condition, begin_loop(lowering, name, label)->exit);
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

static bool leave_loop(Lowering *lowering, Parser *parser, bool is_exit)
{
    const Token *name = parser_accept_name(parser);
    for (size_t i = lowering->constructs.count; i--;) {
        const Construct *construct = &lowering->constructs.items[i];
        if (name ? string_equal(construct->name, name->text) : construct->kind == CONSTRUCT_DO) {
            ir_jump(&lowering->ir, is_exit ? construct->exit : construct->next);
            return true;
        }
    }
    ir_stop(&lowering->ir);
    return false;
}

// `select` and `associate`.

static void add_alias(Lowering *lowering, const char *name, Value value)
{
    if (value.rank == 0 && !value.address)
        value.ir = freeze(lowering, scalar_of(lowering, &value));
    else if (value.address && value.expr->kind == EXPR_APPLY)
        value.address = freeze(lowering, value.address);
    value.descriptor = NULL;
    list_push(lowering->scratch, &lowering->aliases, (Alias){name, value});
}

static bool lower_associate(Lowering *lowering, Parser *parser, const char *name)
{
    ExprList items = parse_list(parser);
    begin(lowering, CONSTRUCT_ASSOCIATE, name);
    list_each (const Expr *const, item, &items)
        add_alias(lowering, (*item)->keyword, lower_expr(lowering, *item));
    return true;
}

static bool lower_select(Lowering *lowering, Parser *parser, const char *name, bool is_by_value)
{
    const Expr *selector = parse_condition(parser);
    Value subject = selector ? lower_expr(lowering, selector) : unknown_value();
    const IrExpr *value = freeze(lowering, integer_of(lowering, &subject));
    Construct *construct = begin(lowering, CONSTRUCT_SELECT, name);
    construct->subject = scalar_value(subject.type, value);
    if (!is_by_value && selector)
        list_push(lowering->scratch, &lowering->aliases,
                  (Alias){selector->keyword ? selector->keyword : selector->text,
                          {.rank = UNKNOWN_RANK, .storage = subject.storage}});
    ir_jump(&lowering->ir, construct->next);
    return true;
}

static void test_case(Lowering *lowering, const Value *subject, const Expr *item, uint32_t body)
{
    if (item->kind != EXPR_RANGE) {
        Value value = lower_expr(lowering, item);
        jump_if(lowering,
                value.type.base == BASE_CHARACTER
                    ? characters_equal(lowering, subject, &value)
                    : comparison(lowering, IR_EQUAL, subject->ir, integer_of(lowering, &value)),
                body);
        return;
    }
    uint32_t outside = ir_add_block(&lowering->ir);
    if (item->a)
        jump_if(lowering,
                comparison(lowering, IR_LESS, subject->ir, lower_integer(lowering, item->a)),
                outside);
    if (item->b)
        jump_if(lowering,
                comparison(lowering, IR_GREATER, subject->ir, lower_integer(lowering, item->b)),
                outside);
    ir_jump(&lowering->ir, body);
    lowering->ir.block = outside;
}

static bool lower_case(Lowering *lowering, Parser *parser)
{
    IrBuilder *ir = &lowering->ir;
    Construct *construct = innermost(lowering, CONSTRUCT_SELECT);
    if (!construct)
        return false;
    ir_jump(ir, construct->exit);
    uint32_t body = ir_add_block(ir);
    if (token_is(parser->at, "casedefault") || token_is(parser->at + 1, "default")) {
        ir->block = construct->header = body;
        return true;
    }
    ir->block = construct->next;
    if (parser_accept(parser, "case")) {
        ExprList items = parse_list(parser);
        list_each (const Expr *const, item, &items)
            test_case(lowering, &construct->subject, *item, body);
    } else {
        jump_if(lowering, unknown_number(lowering), body);
    }
    construct->next = ir->block;
    ir->block = body;
    return true;
}

// Which elements `where` and `forall` assign to is not followed.
static bool lower_masked(Lowering *lowering, Parser *parser, const char *name)
{
    ExprList items = parse_list(parser);
    list_each (const Expr *const, item, &items)
        if (!(*item)->keyword)
            lower_expr(lowering, *item);
    begin(lowering, CONSTRUCT_MASKED, name);
    if (parser->at->kind == TOKEN_END)
        return true;
    bool is_read = lower_assignment(lowering, parser);
    end(lowering, CONSTRUCT_MASKED);
    return is_read;
}

static bool lower_go_to(Lowering *lowering, Parser *parser)
{
    if (parser->at->kind == TOKEN_INTEGER) {
        ir_jump(&lowering->ir, block_named(lowering, parser->at->text));
        return true;
    }
    ExprList labels = parse_list(parser);
    parser_accept(parser, ",");
    const Expr *selector = parse_expression(parser);
    if (!parser_is_done(parser)) {
        ir_stop(&lowering->ir);
        return false;
    }
    const IrExpr *value = freeze(lowering, lower_integer(lowering, selector));
    for (size_t i = 0; i < labels.count; i++)
        jump_if(lowering, comparison(lowering, IR_EQUAL, value, number(lowering, (int64_t)i + 1)),
                block_named(lowering, labels.items[i]->text));
    return true;
}

static bool lower_end(Lowering *lowering, Parser *parser)
{
    static const struct {
        const char *phrase;
        ConstructKind kind;
    } ends[] = {{"end if", CONSTRUCT_IF},         {"end do", CONSTRUCT_DO},
                {"end select", CONSTRUCT_SELECT}, {"end where", CONSTRUCT_MASKED},
                {"end forall", CONSTRUCT_MASKED}, {"end associate", CONSTRUCT_ASSOCIATE}};
    for (size_t i = 0; i < LENGTH(ends); i++)
        if (parser_accept_phrase(parser, ends[i].phrase))
            return end(lowering, ends[i].kind);
    return !token_is(parser->at, "endfile") || lower_input_output(lowering, parser);
}

static bool lower_construct(Lowering *lowering, Parser *parser, const char *name)
{
    if (parser_accept(parser, "do"))
        return lower_do(lowering, parser, name);
    if (token_is(parser->at, "dowhile")) {
        parser->at++;
        const Expr *condition = parse_condition(parser);
        uint32_t after = begin_loop(lowering, name, 0)->exit;
        if (condition)
            test(lowering, condition, after);
        return condition != NULL;
    }
    if (parser_accept_phrase(parser, "select case"))
        return lower_select(lowering, parser, name, true);
    if (parser_accept_phrase(parser, "select type") || parser_accept_phrase(parser, "select rank"))
        return lower_select(lowering, parser, name, false);
    if (parser_accept(parser, "associate"))
        return lower_associate(lowering, parser, name);
    if (parser_accept(parser, "where") || parser_accept(parser, "forall"))
        return lower_masked(lowering, parser, name);
    return lower_input_output(lowering, parser);
}

bool lower_statement(Lowering *lowering, Parser *parser)
{
    if (is_assignment(parser->at))
        return lower_assignment(lowering, parser);
    const Token *first = skip_construct_name(parser->at);
    const char *name = first == parser->at ? NULL : parser->at->text;
    parser->at = first;
    if (parser_accept(parser, "call"))
        return lower_call_statement(lowering, parser);
    if (parser_accept(parser, "if"))
        return lower_if(lowering, parser, name);
    if (string_starts_with(first->text, "end"))
        return lower_end(lowering, parser);
    if (parser_accept_phrase(parser, "else if"))
        return lower_else(lowering, parse_condition(parser));
    if (parser_accept_phrase(parser, "else where") || first->kind == TOKEN_END ||
        is_among(first->text, "continue critical sync pause"))
        return true;
    if (parser_accept(parser, "else"))
        return lower_else(lowering, NULL);
    if (is_among(first->text, "case casedefault type class rank"))
        return lower_case(lowering, parser);
    if (is_among(first->text, "allocate deallocate nullify"))
        return lower_allocation(lowering, parser);
    if (parser_accept(parser, "exit") || parser_accept(parser, "cycle"))
        return leave_loop(lowering, parser, token_is(first, "exit"));
    if (parser_accept_phrase(parser, "go to"))
        return lower_go_to(lowering, parser);
    if (parser_accept(parser, "return")) {
        emit_return(lowering);
        return true;
    }
    if (parser_accept(parser, "stop") || parser_accept_phrase(parser, "error stop")) {
        // Stopping at the end of a program is how much Fortran returns from it.
        if (lowering->job.procedure->kind == SCOPE_PROGRAM && !lowering->constructs.count &&
            first == lowering->statement->tokens)
            emit_return(lowering);
        ir_stop(&lowering->ir);
        return true;
    }
    return lower_construct(lowering, parser, name);
}
