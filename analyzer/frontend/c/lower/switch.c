// `switch`, as a chain of tests that jump into the body.
#include "analyzer/frontend/c/lower/recovery.h"
#include "analyzer/frontend/c/lower/statement.h"

#include <string.h>

typedef struct {
    const IrExpr *low, *high; // `high` is NULL unless it is a range
    uint32_t block;
} Case;

typedef struct Switch {
    LIST(Case) cases;
    JumpTarget fallback;
} Switch;

static const IrExpr *case_value(Lowerer *l, CXCursor label)
{
    const IrExpr *value = evaluated(l, label, NULL);
    return value ? value : ir_unknown(l->arena, &ir_long_type);
}

void lower_case(Lowerer *l, CXCursor statement)
{
    // Consecutive labels are nested cursors. There may be thousands, so this does not recurse.
    while (statement.kind == CXCursor_CaseStmt || statement.kind == CXCursor_DefaultStmt) {
        CursorList parts = children_of(l->scratch, statement);
        uint32_t block = new_block(l);
        continue_at(l, block);
        if (l->current_switch && statement.kind == CXCursor_DefaultStmt) {
            l->current_switch->fallback = (JumpTarget){.block = block, .exists = true};
        } else if (l->current_switch && parts.count > 1) {
            Case label = {case_value(l, parts.items[0]),
                          parts.count > 2 ? case_value(l, parts.items[1]) : NULL, block};
            list_push(l->scratch, &l->current_switch->cases, label);
        }
        statement = last_of(parts);
    }
    lower_statement(l, statement);
}

static bool has_case(const Switch *choice, int64_t value)
{
    list_each (const Case, label, &choice->cases)
        if (label->low->kind == IR_INTEGER && label->low->integer <= value &&
            value <= (label->high ? label->high : label->low)->integer)
            return true;
    return false;
}

static bool names_every_enumerator(Lowerer *l, const Switch *choice, CXCursor subject)
{
    CXType type = type_of(without_wrappers(l->scratch, subject));
    if (type.kind != CXType_Enum)
        return false;
    CursorList members = children_of(l->scratch, clang_getTypeDeclaration(type));
    list_each (const CXCursor, member, &members)
        if (member->kind == CXCursor_EnumConstantDecl &&
            !has_case(choice, clang_getEnumConstantDeclValue(*member)))
            return false;
    return choice->cases.count > 0;
}

// Without a `return` after it, a function with a result relies on one of the cases matching.
static bool must_return(Lowerer *l, CXCursor statement)
{
    CXCursor body = last_of(children_of(l->scratch, l->definition));
    return l->result_type.kind != CXType_Void && !l->builder.function->is_main &&
           clang_equalRanges(clang_getCursorExtent(last_of(children_of(l->scratch, body))),
                             clang_getCursorExtent(statement));
}

static void test_case(Lowerer *l, const IrExpr *value, const Case *label)
{
    uint32_t next = new_block(l);
    if (label->high) {
        uint32_t not_below = new_block(l);
        branch(l, arithmetic(l, IR_LESS, &truth_type, value, label->low), next, not_below);
        l->builder.block = not_below;
        branch(l, arithmetic(l, IR_GREATER, &truth_type, value, label->high), next, label->block);
    } else {
        branch(l, arithmetic(l, IR_EQUAL, &truth_type, value, label->low), label->block, next);
    }
    l->builder.block = next;
}

// libclang does not show the first part of `switch (int k = n++; k)`.
static bool has_initialiser(Lowerer *l, CXCursor statement, CXCursor subject)
{
    const FileText *file, *other;
    uint32_t from = extent_of(l->unit, statement, &file).offset;
    uint32_t to = extent_of(l->unit, subject, &other).offset;
    return file && file == other && from < to && memchr(file->bytes + from, ';', to - from);
}

void lower_switch(Lowerer *l, CXCursor statement)
{
    CursorList parts = children_of(l->scratch, statement);
    if (parts.count < 2) {
        lose_code(l, statement);
        return;
    }
    Location location = l->builder.location;
    ScopeMark scope = open_scope(l, statement);
    for (size_t i = 0; i + 2 < parts.count; i++)
        lower_statement(l, parts.items[i]);
    CXCursor subject = parts.items[parts.count - 2];
    if (has_initialiser(l, statement, subject))
        lose_code(l, statement);
    size_t mark = l->cleanups.count;
    const IrExpr *value = snapshot(l, lower_value(l, subject));
    finish_cleanups(l, mark);
    uint32_t tests = new_block(l), after = new_block(l);
    ir_jump(&l->builder, tests);

    Switch choice = {0}, *outer_switch = l->current_switch;
    JumpTarget outer_break = l->on_break;
    l->current_switch = &choice;
    l->on_break = (JumpTarget){after, mark, true};
    lower_statement(l, last_of(parts));
    ir_jump(&l->builder, after);
    l->current_switch = outer_switch;
    l->on_break = outer_break;

    l->builder.block = tests;
    l->builder.location = location;
    list_each (const Case, label, &choice.cases)
        test_case(l, value, label);
    // A label that did not parse has vanished, so its statements may run for any other value.
    if (has_error(l->file, location.offset, l->scope_end))
        lose_code(l, last_of(parts));
    if (!choice.fallback.exists && names_every_enumerator(l, &choice, subject)) {
        // An enum can hold other values, but only a known one is evidence that it does.
        uint32_t is_evident =
            begin_if(l, ir_unary(l->arena, IR_NOT, &truth_type, is_known(l, value)));
        if (must_return(l, statement))
            ir_stop(&l->builder);
        else
            havoc_assigned_in(l, last_of(parts), GAP_VALUE);
        end_if(l, is_evident);
    }
    ir_jump(&l->builder, choice.fallback.exists ? choice.fallback.block : after);
    l->builder.block = after;
    close_scope(l, scope);
}
