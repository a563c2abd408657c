// Loops, as a header that tests, a body and a step: the shape in which the engine finds counters.
#include "analyzer/frontend/c/lower/expression.h"
#include "analyzer/frontend/c/lower/recovery.h"
#include "analyzer/frontend/c/lower/statement.h"
#include "analyzer/frontend/c/lower/std.h"

// Any part may be null.
typedef struct {
    CXCursor initialiser, variable, condition, step, body;
    const char *lost_header; // the text from `(` on, if one of its clauses did not parse
} LoopParts;

static LoopParts take_body(CursorList *children)
{
    CXCursor none = clang_getNullCursor();
    LoopParts parts = {none, none, none, none, last_of(*children), NULL};
    children->count -= children->count > 0;
    return parts;
}

// `break` runs the cleanups above `mark`, and `continue` only those of the body.
static void lower_body(Lowerer *l, CXCursor body, uint32_t next, uint32_t after, size_t mark)
{
    JumpTarget outer_break = l->on_break, outer_continue = l->on_continue;
    l->on_break = (JumpTarget){after, mark, true};
    l->on_continue = (JumpTarget){next, l->cleanups.count, true};
    l->next_statement = clang_getNullCursor();
    lower_scoped(l, body);
    l->on_break = outer_break;
    l->on_continue = outer_continue;
}

static void lower_loop(Lowerer *l, CXCursor statement, LoopParts parts)
{
    Location location = l->builder.location;
    ScopeMark scope = open_scope(l, statement);
    lower_statement(l, parts.initialiser);
    uint32_t header = new_block(l), body = new_block(l), step = new_block(l), after = new_block(l);
    continue_at(l, header);
    size_t mark = l->cleanups.count;
    if (parts.lost_header)
        havoc_text(l, parts.lost_header, group_end(parts.lost_header));
    lower_statement(l, parts.variable);
    uint32_t leave = new_block(l);
    if (is_null(parts.condition))
        ir_jump(&l->builder, body);
    else
        lower_condition(l, parts.condition, body, leave);
    l->builder.block = leave;
    run_cleanups(l, mark);
    ir_jump(&l->builder, after);
    l->builder.block = body;
    lower_body(l, parts.body, step, after, mark);
    l->builder.location = location;
    continue_at(l, step);
    if (!is_null(parts.step))
        lower_discarded(l, parts.step);
    finish_cleanups(l, mark);
    ir_jump(&l->builder, header);
    l->builder.block = after;
    close_scope(l, scope);
}

void lower_while(Lowerer *l, CXCursor statement)
{
    CursorList children = children_of(l->scratch, statement);
    LoopParts parts = take_body(&children);
    parts.condition = last_of(children);
    if (children.count > 1)
        parts.variable = children.items[0];
    lower_loop(l, statement, parts);
}

void lower_do(Lowerer *l, CXCursor statement)
{
    CursorList children = children_of(l->scratch, statement);
    if (children.count != 2) {
        lose_code(l, statement);
        return;
    }
    uint32_t body = new_block(l), test = new_block(l), after = new_block(l);
    continue_at(l, body);
    lower_body(l, children.items[0], test, after, l->cleanups.count);
    continue_at(l, test);
    lower_condition(l, children.items[1], body, after);
    l->builder.block = after;
}

// Finds which clauses of a `for` are written. An absent one has no cursor, so the text is read.
static size_t find_clauses(Lowerer *l, CXCursor statement, bool is_written[3])
{
    const char *text = next_token(spelled_text(l, statement));
    size_t clause = 0, count = 0;
    if (*text != '(')
        return 0;
    for (text = next_token(text); !is_closing(*text) && clause < 3; text = next_group(text)) {
        if (*text == ';') {
            clause++;
        } else if (!is_written[clause]) {
            is_written[clause] = true;
            count++;
        }
    }
    return count;
}

static bool looks_like_a_test(Lowerer *l, CXCursor cursor)
{
    enum CXBinaryOperatorKind kind =
        clang_getCursorBinaryOperatorKind(without_wrappers(l->scratch, cursor));
    return type_of(cursor).kind == CXType_Bool ||
           (kind >= CXBinaryOperator_LT && kind <= CXBinaryOperator_LOr);
}

void lower_for(Lowerer *l, CXCursor statement)
{
    CursorList children = children_of(l->scratch, statement), clauses = {0};
    LoopParts parts = take_body(&children);
    list_each (const CXCursor, child, &children)
        if (child->kind == CXCursor_VarDecl)
            parts.variable = *child;
        else
            list_push(l->scratch, &clauses, *child);

    CXCursor *slots[3] = {&parts.initialiser, &parts.condition, &parts.step};
    bool is_written[3] = {false};
    if (clauses.count == 3 || find_clauses(l, statement, is_written) == clauses.count) {
        for (size_t slot = 0, next = 0; slot < 3 && next < clauses.count; slot++)
            if (clauses.count == 3 || is_written[slot])
                *slots[slot] = clauses.items[next++];
    } else {
        // A clause did not parse, or is an empty macro. A lost one may have set the counter.
        const char *header = next_token(spelled_text(l, statement));
        if (l->has_errors && *header == '(')
            parts.lost_header = header;
        list_each (const CXCursor, clause, &clauses) {
            bool is_first = clause == clauses.items;
            *slots[looks_like_a_test(l, *clause) ? 1 : is_first ? 0 : 2] = *clause;
        }
    }
    lower_loop(l, statement, parts);
}

// The method of one of the program's classes, as const as the type if there is a choice; or null.
static CXCursor method_of(Lowerer *l, CXType type, const char *name, int arity)
{
    const RecordInfo *class = record_of(l->unit, type);
    CXCursor found = clang_getNullCursor();
    for (size_t i = 0; class && class->model == MODEL_NONE && i < class->methods.count; i++) {
        CXCursor method = class->methods.items[i];
        bool is_best = !clang_CXXMethod_isConst(method) == !clang_isConstQualifiedType(type);
        if (string_equal(spelling_of(l->scratch, method), name) &&
            clang_Cursor_getNumArguments(method) == arity && (is_best || is_null(found)))
            found = method;
    }
    return found;
}

static ExprResult call_method(Lowerer *l, CXCursor method, ExprResult object, ExprResults arguments)
{
    SourceCall call = call_to(l, method, address_of(l, object), arguments);
    call.is_virtual = clang_CXXMethod_isVirtual(method);
    return emit_call(l, &call);
}

// What a range `for` walks: a row of elements, or from one iterator of the program's own to
// another.
typedef struct {
    enum { RANGE_UNKNOWN, RANGE_ELEMENTS, RANGE_ITERATORS } kind;
    Elements elements;
    ExprResult next, end;
} ForRange;

static ForRange open_range(Lowerer *l, ExprResult whole)
{
    ForRange range = {.kind = RANGE_ELEMENTS};
    if (find_elements(l, whole, &range.elements))
        return range;
    CXCursor begin = method_of(l, whole.type, "begin", 0), end = method_of(l, whole.type, "end", 0);
    if (!whole.address || is_null(begin) || is_null(end))
        return (ForRange){0};
    range.next = call_method(l, begin, whole, (ExprResults){0});
    range.end = call_method(l, end, whole, (ExprResults){0});
    if (find_range(l, range.next, range.end, &range.elements))
        return range;
    range.kind = range.next.is_fresh && !is_null(method_of(l, range.next.type, "operator*", 0)) &&
                         !is_null(method_of(l, range.next.type, "operator++", 0))
                     ? RANGE_ITERATORS
                     : RANGE_UNKNOWN;
    return range;
}

static void lower_iteration(Lowerer *l, CXCursor statement, CXCursor variable, ExprResult element,
                            uint32_t after, size_t mark)
{
    ScopeMark iteration = open_scope(l, statement);
    declare_as(l, variable, element);
    uint32_t end = new_block(l);
    lower_body(l, last_of(children_of(l->scratch, statement)), end, after, mark);
    continue_at(l, end);
    close_scope(l, iteration);
    finish_cleanups(l, mark);
}

// If `!=` is no method, the loop may end at any time.
static void walk_iterators(Lowerer *l, CXCursor statement, CXCursor variable, ForRange range)
{
    CXType type = range.next.type;
    CXCursor differs = method_of(l, type, "operator!=", 1);
    uint32_t header = new_block(l), body = new_block(l), after = new_block(l);
    size_t mark = l->cleanups.count;
    range.end.is_fresh = false;
    continue_at(l, header);
    const IrExpr *goes_on =
        is_null(differs)
            ? ir_unknown(l->arena, &ir_int_type)
            : value_of(l, call_method(l, differs, range.next, one_operand(l, range.end)));
    finish_cleanups(l, mark);
    branch(l, goes_on, body, after);
    l->builder.block = body;
    lower_iteration(
        l, statement, variable,
        call_method(l, method_of(l, type, "operator*", 0), range.next, (ExprResults){0}), after,
        mark);
    call_method(l, method_of(l, type, "operator++", 0), range.next, (ExprResults){0});
    finish_cleanups(l, mark);
    ir_jump(&l->builder, header);
    l->builder.block = after;
}

static void walk_elements(Lowerer *l, CXCursor statement, CXCursor variable, Elements elements,
                          bool may_grow)
{
    const IrExpr *first = snapshot(l, elements.first);
    CountedLoop loop = (may_grow ? begin_counting_to : begin_counting)(l, elements.count);
    lower_iteration(l, statement, variable,
                    lvalue_at(l, element_at(l, first, loop.index, elements.type), elements.type),
                    loop.after, l->cleanups.count);
    end_counting(l, loop);
}

static void walk_unknown(Lowerer *l, CXCursor statement, CXCursor variable, ExprResult whole)
{
    CXType type = referent_of(type_of(variable));
    if (whole.address && is_reference(type_of(variable)) && !clang_isConstQualifiedType(type))
        havoc_contents(l, whole.address, GAP_CONTAINER);
    if (whole.address && is_object(l, whole.type))
        lose_track_of(l, load(l, whole.address));
    CountedLoop loop = begin_counting(l, ir_unknown(l->arena, &ir_long_type));
    lower_iteration(l, statement, variable,
                    lvalue_at(l, ir_unknown(l->arena, &ir_address_type), type), loop.after,
                    l->cleanups.count);
    end_counting(l, loop);
}

void lower_range_for(Lowerer *l, CXCursor statement)
{
    CursorList children = children_of(l->scratch, statement);
    if (children.count < 3) {
        lose_code(l, statement);
        lower_statement(l, last_of(children));
        return;
    }
    CXCursor variable = children.items[children.count - 3];
    ScopeMark scope = open_scope(l, statement);
    for (size_t i = 0; i + 3 < children.count; i++)
        lower_statement(l, children.items[i]);
    ExprResult whole = evaluate(l, children.items[children.count - 2], NO_CONTEXT);
    ForRange range = open_range(l, whole);
    const RecordInfo *class = record_of(l->unit, whole.type);
    if (range.kind == RANGE_ELEMENTS) // the loop also comes to what its body adds to a list
        walk_elements(l, statement, variable, range.elements, class && class->never_moves);
    else if (range.kind == RANGE_ITERATORS)
        walk_iterators(l, statement, variable, range);
    else
        walk_unknown(l, statement, variable, whole);
    close_scope(l, scope);
}
