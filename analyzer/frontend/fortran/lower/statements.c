// Finds the kind of each statement, and lowers those that branch.
#include "analyzer/frontend/fortran/lower/control.h"

// `if`.

static bool lower_arithmetic_if(Lowering *lowering, StatementParser *parser, const Expr *subject)
{
    ExprList labels = parse_items(parser, "");
    if (labels.count != 3)
        return false;
    const IrExpr *value = ir_snapshot(&lowering->ir, lower_integer(lowering, subject));
    const IrExpr *zero = number(lowering, 0);
    jump_if(lowering, comparison(lowering, IR_LESS, value, zero),
            block_named(lowering, labels.items[0]->text));
    jump_if(lowering, comparison(lowering, IR_EQUAL, value, zero),
            block_named(lowering, labels.items[1]->text));
    ir_jump(&lowering->ir, block_named(lowering, labels.items[2]->text));
    return true;
}

static bool lower_if(Lowering *lowering, StatementParser *parser, const char *name)
{
    const Expr *condition = parse_condition(parser);
    bool is_nested = token_is(parser->at, "if") && !is_assignment(parser->at) &&
                     token_after(parser->at + 1)->kind != TOKEN_INTEGER;
    if (!condition || is_nested || skip_construct_name(parser->at) != parser->at)
        return false;
    if (parser->at->kind == TOKEN_INTEGER)
        return lower_arithmetic_if(lowering, parser, condition);
    if (token_is(parser->at, "then") && parser->at[1].kind == TOKEN_END) {
        continue_if(lowering, condition, begin_construct(lowering, CONSTRUCT_IF, name)->next);
        return true;
    }
    uint32_t after = ir_add_block(&lowering->ir);
    continue_if(lowering, condition, after);
    lower_or_skip(lowering, parser->at);
    continue_at(lowering, after);
    return true;
}

static bool lower_else(Lowering *lowering, const Expr *condition)
{
    Construct *construct = innermost_construct(lowering, CONSTRUCT_IF);
    if (!construct)
        return false;
    ir_jump(&lowering->ir, construct->exit);
    lowering->ir.block = construct->next;
    construct->next = ir_add_block(&lowering->ir);
    if (condition)
        continue_if(lowering, condition, construct->next);
    return true;
}

// `select` and `associate`.

static void add_alias(Lowering *lowering, const char *name, ExprValue value)
{
    if (value.rank == 0 && !value.address)
        value.ir = ir_snapshot(&lowering->ir, scalar_of(lowering, &value));
    else if (value.address && value.expr->kind == EXPR_APPLY)
        value.address = ir_snapshot(&lowering->ir, value.address);
    value.descriptor = NULL;
    list_push(lowering->scratch, &lowering->aliases, (Alias){name, value});
}

static bool lower_associate(Lowering *lowering, StatementParser *parser, const char *name)
{
    ExprList items = parse_list(parser);
    begin_construct(lowering, CONSTRUCT_ASSOCIATE, name);
    list_each (const Expr *const, item, &items)
        add_alias(lowering, (*item)->keyword, lower_expr(lowering, *item));
    return true;
}

static bool lower_select(Lowering *lowering, StatementParser *parser, const char *name,
                         bool is_by_value)
{
    const Expr *selector = parse_condition(parser);
    ExprValue subject = selector ? lower_expr(lowering, selector) : unknown_value();
    const IrExpr *value = ir_snapshot(&lowering->ir, integer_of(lowering, &subject));
    Construct *construct = begin_construct(lowering, CONSTRUCT_SELECT, name);
    construct->subject = scalar_value(subject.type, value);
    if (!is_by_value && selector)
        list_push(lowering->scratch, &lowering->aliases,
                  (Alias){selector->keyword ? selector->keyword : selector->text,
                          {.rank = UNKNOWN_RANK, .storage = subject.storage}});
    ir_jump(&lowering->ir, construct->next);
    return true;
}

static void test_case(Lowering *lowering, const ExprValue *subject, const Expr *item, uint32_t body)
{
    if (item->kind != EXPR_RANGE) {
        ExprValue value = lower_expr(lowering, item);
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

static bool lower_case(Lowering *lowering, StatementParser *parser)
{
    IrBuilder *ir = &lowering->ir;
    Construct *construct = innermost_construct(lowering, CONSTRUCT_SELECT);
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
static bool lower_masked(Lowering *lowering, StatementParser *parser, const char *name)
{
    ExprList items = parse_list(parser);
    list_each (const Expr *const, item, &items)
        if (!(*item)->keyword)
            lower_expr(lowering, *item);
    begin_construct(lowering, CONSTRUCT_MASKED, name);
    if (parser->at->kind == TOKEN_END)
        return true;
    bool is_read = lower_assignment(lowering, parser);
    end_construct(lowering, CONSTRUCT_MASKED);
    return is_read;
}

static bool lower_go_to(Lowering *lowering, StatementParser *parser)
{
    if (parser->at->kind == TOKEN_INTEGER) {
        ir_jump(&lowering->ir, block_named(lowering, parser->at->text));
        return true;
    }
    ExprList labels = parse_list(parser);
    parser_accept(parser, ",");
    const Expr *selector = parse_expression(parser);
    if (!parser_is_done(parser) || !labels.count) { // an assigned `go to`
        ir_jump_to_unknown(&lowering->ir);
        return false;
    }
    const IrExpr *value = ir_snapshot(&lowering->ir, lower_integer(lowering, selector));
    for (size_t i = 0; i < labels.count; i++)
        jump_if(lowering, comparison(lowering, IR_EQUAL, value, number(lowering, (int64_t)i + 1)),
                block_named(lowering, labels.items[i]->text));
    return true;
}

static bool lower_end(Lowering *lowering, StatementParser *parser)
{
    static const struct {
        const char *phrase;
        ConstructKind kind;
    } ends[] = {{"end if", CONSTRUCT_IF},         {"end do", CONSTRUCT_DO},
                {"end select", CONSTRUCT_SELECT}, {"end where", CONSTRUCT_MASKED},
                {"end forall", CONSTRUCT_MASKED}, {"end associate", CONSTRUCT_ASSOCIATE}};
    if (parser_accept_phrase(parser, "end block")) {
        bool is_read = end_construct(lowering, CONSTRUCT_BLOCK);
        finalise_locals(lowering, lowering->scope);
        return is_read;
    }
    for (size_t i = 0; i < LENGTH(ends); i++)
        if (parser_accept_phrase(parser, ends[i].phrase))
            return end_construct(lowering, ends[i].kind);
    return !token_is(parser->at, "endfile") || lower_input_output(lowering, parser);
}

static bool lower_construct(Lowering *lowering, StatementParser *parser, const char *name)
{
    if (parser_accept(parser, "do") || token_is(parser->at, "dowhile"))
        return lower_do(lowering, parser, name);

    if (parser_accept_phrase(parser, "select case"))
        return lower_select(lowering, parser, name, true);
    if (parser_accept_phrase(parser, "select type") || parser_accept_phrase(parser, "select rank"))
        return lower_select(lowering, parser, name, false);
    if (parser_accept(parser, "block"))
        return begin_construct(lowering, CONSTRUCT_BLOCK, name) != NULL;
    if (parser_accept(parser, "associate"))
        return lower_associate(lowering, parser, name);
    if (parser_accept(parser, "where") || parser_accept(parser, "forall"))
        return lower_masked(lowering, parser, name);
    return lower_input_output(lowering, parser);
}

bool lower_statement(Lowering *lowering, StatementParser *parser)
{
    if (is_assignment(parser->at))
        return lower_assignment(lowering, parser);
    const FortranToken *first = skip_construct_name(parser->at);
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
        word_is_among(first->text, "continue critical sync pause"))
        return true;
    if (parser_accept(parser, "else"))
        return lower_else(lowering, NULL);
    if (word_is_among(first->text, "case casedefault type class rank"))
        return lower_case(lowering, parser);
    if (word_is_among(first->text, "allocate deallocate nullify"))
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
        // Many programs end with `stop`. There it is lowered as a return, so that the checks at the
        // end of `main` still run.
        if (lowering->job.procedure->kind == SCOPE_PROGRAM && !lowering->constructs.count &&
            first == lowering->statement->tokens)
            emit_return(lowering);
        ir_stop(&lowering->ir);
        return true;
    }
    return lower_construct(lowering, parser, name);
}
