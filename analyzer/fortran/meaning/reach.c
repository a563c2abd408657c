// Which procedures lead to cuBLAS. Calls are followed by name alone, which errs towards too many.
#include "analyzer/fortran/meaning/symbols.h"
#include "analyzer/fortran/text/words.h"
#include "common/text.h"

typedef struct {
    Program *program;
    Table callers; // ScopeList by name
    Table seen;
    StringList pending;
} Reach;

static void reach_name(Reach *reach, const char *name)
{
    if (table_get(&reach->seen, name))
        return;
    table_put(&reach->seen, name, reach);
    list_push(reach->program->arena, &reach->pending, name);
}

// A host comes with its internal procedures, since they share its variables.
static void reach_procedure(Reach *reach, Scope *procedure)
{
    for (; procedure && scope_is_executable(procedure); procedure = procedure->parent) {
        procedure->reaches_cublas = true;
        if (procedure->kind == SCOPE_PROCEDURE)
            reach_name(reach, scope_name(procedure));
    }
}

static bool is_cublas_call(Program *program, const Statement *statement, const char *name)
{
    if (strstr(name, "cublas"))
        return true;
    return program_blas_routine(program, name) &&
           is_from_cublas_module(scope_lookup(program, statement->scope, name));
}

static void note_calls(Reach *reach, Scope *procedure, const Statement *statement)
{
    Arena *arena = reach->program->arena;
    for (const Token *at = statement->tokens; at->kind != TOKEN_END; at++) {
        if (at->kind != TOKEN_NAME ||
            !(at[1].text[0] == '(' || at[1].text[0] == '<' || at[1].kind == TOKEN_END))
            continue;
        ScopeList *callers = table_get(&reach->callers, at->text);
        if (!callers)
            table_put(&reach->callers, at->text, callers = arena_array(arena, ScopeList, 1));
        if (!callers->count || callers->items[callers->count - 1] != procedure)
            list_push(arena, callers, procedure);
        if (is_cublas_call(reach->program, statement, at->text))
            reach_procedure(reach, procedure);
    }
}

void find_cublas_users(Program *program)
{
    Reach reach = {program, {.arena = program->arena}, {.arena = program->arena}, {0}};
    list_each (Scope *const, procedure, &program->procedures)
        list_each (const Statement, statement, &(*procedure)->body)
            if (statement->kind == STATEMENT_FORTRAN)
                note_calls(&reach, *procedure, statement);
    list_each (const char *const, name, &program->blas_names)
        reach_name(&reach, *name);

    while (reach.pending.count) {
        const char *name = reach.pending.items[--reach.pending.count];
        const StringList *users = table_get(&program->users, name);
        for (size_t i = 0; users && i < users->count; i++)
            reach_name(&reach, users->items[i]);
        const ScopeList *callers = table_get(&reach.callers, name);
        for (size_t i = 0; callers && i < callers->count; i++)
            reach_procedure(&reach, callers->items[i]);
    }
}
