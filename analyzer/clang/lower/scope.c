// Names in scope, and the objects that must be destroyed on the way out.
#include "analyzer/clang/lower/context.h"

// Statements and expressions within each other. This keeps well inside a thread's stack.
enum { MAX_DEPTH = 600 };

bool descend(Lowerer *l, CXCursor cursor)
{
    if (l->depth < MAX_DEPTH) {
        l->depth++;
        return true;
    }
    l->builder.function->is_damaged = true;
    l->unit->ir->skipped_statements++;
    const FileText *file;
    Location extent = extent_of(l->unit, cursor, &file);
    if (file)
        forget_written_in(l, file->bytes + extent.offset,
                          file->bytes + extent.offset + extent.length);
    return false;
}

Scope open_scope(Lowerer *l, CXCursor statement)
{
    Scope scope = {l->bindings.count, l->cleanups.count, l->scope_end};
    const FileText *file;
    Location extent = extent_of(l->unit, statement, &file);
    if (extent.length)
        l->scope_end = extent.offset + extent.length;
    return scope;
}

void close_scope(Lowerer *l, Scope scope)
{
    finish_cleanups(l, scope.cleanups);
    l->bindings.count = scope.bindings;
    l->scope_end = scope.outer_end;
}

void bind_name(Lowerer *l, CXCursor declaration, const IrExpr *address)
{
    Binding binding = {spelling_of(l->scratch, declaration), address};
    list_push(l->scratch, &l->bindings, binding);
    cursor_map_insert(&l->variables, declaration, arena_copy(l->scratch, &binding, sizeof binding));
}

const IrExpr *bound_address(const Lowerer *l, CXCursor declaration)
{
    const Binding *binding = cursor_map_find(&l->variables, declaration);
    return binding ? binding->address : NULL;
}

static const IrExpr *find_member(Lowerer *l, const Record *record, const char *name)
{
    list_each (const Field, field, &record->fields)
        if (string_equal(field->name, name))
            return field_operand(l, l->self, field).address;
    list_each (const CXType, base, &record->bases) {
        const IrExpr *address = find_member(l, record_of(l->unit, *base), name);
        if (address)
            return address;
    }
    return NULL;
}

const IrExpr *lower_find_name(Lowerer *l, const char *name)
{
    for (size_t i = l->bindings.count; i-- > 0;)
        if (string_equal(l->bindings.items[i].name, name))
            return l->bindings.items[i].address;
    const IrExpr *member = l->self && l->owner ? find_member(l, l->owner, name) : NULL;
    if (member)
        return member;
    const IrVariable *global = table_get(&l->unit->globals_by_name, name);
    return global ? ir_address(l->arena, global) : NULL;
}

void destroy_later(Lowerer *l, const IrExpr *address, CXType type)
{
    if (needs_destruction(l->unit, type))
        list_push(l->scratch, &l->cleanups,
                  (Cleanup){address, type, l->builder.location.offset, l->scope_end});
}

void take_over(Lowerer *l, const IrExpr *address)
{
    list_each (Cleanup, cleanup, &l->cleanups)
        if (cleanup->address == address)
            cleanup->address = NULL;
}

void run_cleanups(Lowerer *l, size_t mark)
{
    for (size_t i = l->cleanups.count; i-- > mark;) {
        Cleanup cleanup = l->cleanups.items[i];
        if (cleanup.address)
            destroy(l, cleanup.address, cleanup.type);
    }
}

void finish_cleanups(Lowerer *l, size_t mark)
{
    run_cleanups(l, mark);
    l->cleanups.count = mark;
}

// For temporaries that exist on some paths only. A leak is harmless, an early release is not.
void abandon_cleanups(Lowerer *l, size_t mark)
{
    for (; l->cleanups.count > mark; l->cleanups.count--) {
        Cleanup cleanup = l->cleanups.items[l->cleanups.count - 1];
        CXCursor destructor = record_of(l->unit, cleanup.type)->destructor;
        if (cleanup.address && !is_null(destructor) &&
            callee_of(l->unit, destructor)->never_returns)
            ir_stop(&l->builder);
    }
}
