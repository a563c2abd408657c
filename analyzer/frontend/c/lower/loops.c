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

// The class's own `begin` or `end`, if it gives a pointer or a vector's iterator; else null.
static CXCursor range_method(Lowerer *l, CXType type, const char *name)
{
    const RecordInfo *class = record_of(l->unit, type);
    CXCursor found = clang_getNullCursor();
    for (size_t i = 0; class && class->model == MODEL_NONE && i < class->methods.count; i++) {
        CXCursor method = class->methods.items[i];
        bool is_best = !clang_CXXMethod_isConst(method) == !clang_isConstQualifiedType(type);
        if (string_equal(spelling_of(l->scratch, method), name) &&
            clang_Cursor_getNumArguments(method) == 0 && (is_best || is_null(found)))
            found = method;
    }
    return lower_type(l, clang_getCursorResultType(found))->kind == TYPE_POINTER &&
                   !is_reference(clang_getCanonicalType(clang_getCursorResultType(found))) &&
                   !clang_CXXMethod_isVirtual(found)
               ? found
               : clang_getNullCursor();
}

static bool find_range_elements(Lowerer *l, ExprResult range, Elements *elements)
{
    if (find_elements(l, range, elements))
        return true;
    CXCursor begin = range_method(l, range.type, "begin"), end = range_method(l, range.type, "end");
    if (!range.address || is_null(begin) || is_null(end))
        return false;
    SourceCall begin_call = call_to(l, begin, range.address, (ExprResults){0});
    SourceCall end_call = call_to(l, end, range.address, (ExprResults){0});
    ExprResult first = emit_call(l, &begin_call);
    return find_range(l, first, emit_call(l, &end_call), elements);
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
    CXType type = referent_of(type_of(variable));
    ScopeMark scope = open_scope(l, statement);
    for (size_t i = 0; i + 3 < children.count; i++)
        lower_statement(l, children.items[i]);
    ExprResult range = evaluate(l, children.items[children.count - 2], NO_CONTEXT);
    Elements elements;
    bool has_model = find_range_elements(l, range, &elements);
    if (has_model)
        elements.first = snapshot(l, elements.first);
    else if (range.address && is_reference(type_of(variable)) && !clang_isConstQualifiedType(type))
        havoc_contents(l, range.address, GAP_CONTAINER);
    if (!has_model && range.address && is_object(l, range.type))
        lose_track_of(l, load(l, range.address));

    // The loop also comes to what its body adds to a list.
    const RecordInfo *class = record_of(l->unit, range.type);
    CountedLoop loop =
        has_model && class && class->never_moves
            ? begin_counting_to(l, elements.count)
            : begin_counting(l, has_model ? elements.count : ir_unknown(l->arena, &ir_long_type));
    ScopeMark iteration = open_scope(l, statement);
    const IrExpr *element = has_model ? element_at(l, elements.first, loop.index, elements.type)
                                      : ir_unknown(l->arena, &ir_address_type);
    declare_as(l, variable, lvalue_at(l, element, has_model ? elements.type : type));
    uint32_t end = new_block(l);
    lower_body(l, last_of(children), end, loop.after, iteration.cleanups);
    continue_at(l, end);
    close_scope(l, iteration);
    end_counting(l, loop);
    close_scope(l, scope);
}
