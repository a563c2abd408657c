// Which procedures lead to cuBLAS. Calls are followed by name alone, which errs towards too many.
//
// Callers are added one level of the call graph at a time. In a large program nearly everything
// calls cuBLAS in the end, and the far callers say little about its arguments, so the search stops
// early there.
#include "analyzer/frontend/fortran/meaning/symbols.h"
#include "rules/libraries.h"

enum { LEAST_LEVELS = 1, ENOUGH_STATEMENTS = 10000 };

typedef struct {
    FortranProgram *program;
    Table callers; // ScopingUnitList by name
    Table seen;
    StringList names; // of the procedures that reach cuBLAS, in the order found
    size_t statement_count;
} CallerSearch;

static void reach_name(CallerSearch *reach, const char *name)
{
    StringList *names = &reach->names;
    size_t next = names->count;
    list_push(reach->program->arena, names, name);
    for (; next < names->count; next++) {
        const char *known = names->items[next];
        const StringList *other_names = table_get(&reach->program->other_names, known);
        if (table_add_string(&reach->seen, known) && other_names)
            strings_append(reach->program->arena, names, *other_names);
    }
}

// Marks the procedure, and any that `contains` it, since the two share variables.
static void reach_procedure(CallerSearch *reach, ScopingUnit *procedure)
{
    for (; scope_is_executable(procedure) && !procedure->reaches_cublas;
         procedure = procedure->parent) {
        procedure->reaches_cublas = true;
        reach->statement_count += procedure->body.count;
        if (procedure->kind == SCOPE_PROCEDURE)
            reach_name(reach, scope_name(procedure));
    }
}

static void reach_callers(CallerSearch *reach, const char *name)
{
    const ScopingUnitList *callers = table_get(&reach->callers, name);
    for (size_t i = 0; callers && i < callers->count; i++)
        reach_procedure(reach, callers->items[i]);
}

static bool is_cublas_call(FortranProgram *program, const Statement *statement, const char *name)
{
    if (name_mentions_a_library(name))
        return true;
    return program_blas_routine(program, name) &&
           is_from_cublas_module(scope_lookup(program, statement->scope, name));
}

static void note_calls(CallerSearch *reach, ScopingUnit *procedure, const Statement *statement)
{
    Arena *arena = reach->program->arena;
    bool is_call = false;
    for (const FortranToken *at = statement->tokens; at->kind != TOKEN_END; at++) {
        if (at->kind != TOKEN_NAME)
            continue;
        bool may_be_called = is_call || at[1].text[0] == '(';
        is_call = token_is(at, "call") || (is_call && token_is(at + 1, "%"));
        if (!may_be_called)
            continue;
        ScopingUnitList *callers = table_value(&reach->callers, at->text, sizeof *callers);
        if (!callers->count || callers->items[callers->count - 1] != procedure)
            list_push(arena, callers, procedure);
        if (is_cublas_call(reach->program, statement, at->text))
            reach_procedure(reach, procedure);
    }
}

void find_cublas_users(FortranProgram *program)
{
    CallerSearch reach = {.program = program,
                          .callers = {.arena = program->arena},
                          .seen = {.arena = program->arena}};
    list_each (const char *const, name, &program->blas_names)
        reach_name(&reach, *name);
    size_t done = reach.names.count;
    list_each (ScopingUnit *const, procedure, &program->procedures)
        list_each (const Statement, statement, &(*procedure)->body)
            if (statement->kind == STATEMENT_FORTRAN)
                note_calls(&reach, *procedure, statement);
    for (size_t i = 0; i < done; i++)
        reach_callers(&reach, reach.names.items[i]);

    for (int level = 0; done < reach.names.count; level++) {
        if (level >= LEAST_LEVELS && reach.statement_count >= ENOUGH_STATEMENTS)
            break;
        for (size_t end = reach.names.count; done < end; done++)
            reach_callers(&reach, reach.names.items[done]);
    }
}
