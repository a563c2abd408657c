#include "analyzer/frontend/fortran/meaning/program.h"

#include "analyzer/frontend/fortran/syntax/parser.h"
#include "common/path.h"
#include "rules/libraries.h"

enum { LONGEST_ROUTINE_NAME = 64 };

static const char *routine_key(char key[static LONGEST_ROUTINE_NAME], const char *name)
{
    size_t length = 0;
    for (; *name && length + 1 < LONGEST_ROUTINE_NAME; name++)
        if (*name != '_')
            key[length++] = (char)(is_letter(*name) ? *name | ' ' : *name);
    key[length] = '\0';
    return key;
}

FortranProgram program_make(Corpus *corpus, size_t source_count)
{
    Arena *arena = corpus->arena;
    Table empty = {.arena = arena};
    FortranProgram program = {.arena = arena,
                              .corpus = corpus,
                              .sources = arena_array(arena, FortranSource, source_count),
                              .modules = empty,
                              .externals = empty,
                              .bindings = empty,
                              .other_names = empty,
                              .array_usage = empty,
                              .routines = empty};
    char key[LONGEST_ROUTINE_NAME];
    for (size_t i = 0; i < routine_count; i++)
        table_put(&program.routines, routine_key(key, routines[i].spelling), (void *)&routines[i]);
    for (size_t i = 0; i < routine_count; i++)
        table_put(&program.routines, routine_key(key, routines[i].symbol), (void *)&routines[i]);
    return program;
}

const Routine *program_routine(const FortranProgram *program, const char *name)
{
    char key[LONGEST_ROUTINE_NAME];
    return library_of_name(name) ? table_get(&program->routines, routine_key(key, name)) : NULL;
}

const Routine *program_blas_routine(const FortranProgram *program, const char *name)
{
    char full[LONGEST_ROUTINE_NAME] = "cublas";
    size_t prefix = strlen(full), length = strlen(name);
    if (prefix + length >= sizeof full || strchr(name, '_'))
        return NULL;
    memcpy(full + prefix, name, length + 1);
    const Routine *routine = table_get(&program->routines, full);
    return routine && routine->api == API_LEGACY && routine->action == ACTION_COMPUTE ? routine
                                                                                      : NULL;
}

const char *bound_name(const ScopingUnit *procedure)
{
    if (!procedure->name)
        return NULL;
    const FortranToken *bind = token_outside_groups(procedure->name + 1, "bind");
    if (!bind)
        return NULL;
    for (const FortranToken *at = bind + 1; at < token_after(bind + 1); at++)
        if (at->kind == TOKEN_STRING)
            return at->text + 1;
    return procedure->name->text;
}

static void add_scope(Table *table, const char *name, ScopingUnit *scope)
{
    ScopingUnitList *list = table_value(table, name, sizeof *list);
    list_push(table->arena, list, scope);
}

static void add_other_name(FortranProgram *program, const char *name, const char *other)
{
    StringList *other_names = table_value(&program->other_names, name, sizeof *other_names);
    list_push(program->arena, other_names, other);
    if (program_routine(program, name))
        list_push(program->arena, &program->blas_names, other);
}

static void note_allocation(FortranProgram *program, const FortranToken *open)
{
    const FortranToken *end = token_after(open);
    for (const FortranToken *at = open + 1; at < end; at = token_after(at)) {
        if (at->kind != TOKEN_NAME)
            continue;
        ArrayUsage *array_usage = program_array_usage(program, at->text);
        if (!token_is(at + 1, "(")) {
            array_usage->has_other_bounds |= token_is(at + 1, ",") || token_is(at + 1, ")");
            continue;
        }
        array_usage->is_allocated = true;
        const FortranToken *close = token_after(at + 1);
        for (const FortranToken *inner = at + 2; inner < close; inner = token_after(inner))
            array_usage->has_other_bounds |=
                token_is(inner, ":") &&
                !(token_is(inner - 1, "1") && word_is_among(inner[-2].text, "( ,"));
    }
}

// Records the arrays that the statement allocates, moves or points, which decides their lower
// bounds.
static void note_array_usage(FortranProgram *program, const Statement *statement)
{
    const FortranToken *first = statement->tokens;
    if (token_is(first, "if"))
        first = token_after(first + 1);
    if (token_is(first, "allocate") && token_is(first + 1, "("))
        note_allocation(program, first + 1);
    if (token_is(first, "call") && token_is(first + 1, "move_alloc"))
        for (const FortranToken *at = first + 2; at->kind != TOKEN_END; at++)
            if (at->kind == TOKEN_NAME)
                program_array_usage(program, at->text)->has_other_bounds = true;
    const char *last_name = "";
    for (const FortranToken *at = first; at->kind != TOKEN_END && !token_is(at, "=");
         at = token_after(at)) {
        if (token_is(at, "=>"))
            program_array_usage(program, last_name)->has_other_bounds = true;
        if (at->kind == TOKEN_NAME)
            last_name = at->text;
    }
}

// Records the other names by which a procedure can be called: `use m, mine => theirs`, a type-bound
// `procedure :: mine => theirs`, or a generic interface.
static void note_other_names(FortranProgram *program, ScopingUnit *scope,
                             const Statement *statement)
{
    const FortranToken *first = statement->tokens;
    bool is_binding = scope->kind == SCOPE_TYPE && word_is_among(first->text, "procedure generic");
    bool is_generic = scope->kind == SCOPE_INTERFACE && scope->name;
    if (!is_binding && !is_generic && !token_is(first, "use"))
        return;
    for (const FortranToken *at = first + (first->kind != TOKEN_END); at->kind != TOKEN_END;
         at = token_after(at)) {
        if (at->kind != TOKEN_NAME)
            continue;
        if (is_generic)
            add_other_name(program, at->text, scope_name(scope));
        else if (token_is(at - 1, "=>"))
            add_other_name(program, at->text, at[-2].text);
        else if (is_binding)
            add_scope(&program->bindings, at->text, scope);
        if (token_is(at - 1, "=>") && token_is(first, "use") &&
            name_mentions_a_library(first[1].text))
            list_push(program->arena, &program->blas_names, at[-2].text);
    }
}

void program_add(FortranProgram *program, ScopingUnit *scope)
{
    if (scope->kind == SCOPE_MODULE)
        add_scope(&program->modules, scope_name(scope), scope);
    if (scope_is_executable(scope))
        list_push(program->arena, &program->procedures, scope);
    if (scope->kind == SCOPE_PROCEDURE) {
        const ScopingUnit *parent = scope->parent;
        if (parent->kind == SCOPE_FILE ||
            (parent->kind == SCOPE_MODULE && token_is(parent->header, "submodule")))
            add_scope(&program->externals, scope_name(scope), scope);
        if (parent->kind == SCOPE_INTERFACE && parent->name)
            add_other_name(program, scope_name(scope), scope_name(parent));
        const char *bound = bound_name(scope);
        if (bound && (strcasestr(bound, "blas") || library_of_name(bound)))
            list_push(program->arena, &program->blas_names, scope_name(scope));
    }
    list_each (const Statement, statement, &scope->declarations)
        note_other_names(program, scope, statement);
    list_each (const Statement, statement, &scope->body)
        note_array_usage(program, statement);
    list_each (ScopingUnit *const, child, &scope->children)
        program_add(program, *child);
}

ScopingUnit *program_find(const FortranProgram *program, const Table *table, const char *name,
                          const ScopingUnit *from)
{
    const ScopingUnitList *candidates = table_get(table, name);
    if (!candidates)
        return NULL;
    ScopingUnit *nearest = candidates->items[0];
    int64_t best = 0;
    list_each (ScopingUnit *const, candidate, candidates) {
        int64_t score = path_nearness(program->sources[(*candidate)->source].given->path,
                                      program->sources[from->source].given->path);
        if ((*candidate)->source == from->source)
            return *candidate;
        if (score >= best)
            nearest = score > best ? *candidate : NULL;
        best = score > best ? score : best;
    }
    return nearest;
}

ArrayUsage *program_array_usage(FortranProgram *program, const char *name)
{
    return table_value(&program->array_usage, name, sizeof(ArrayUsage));
}
