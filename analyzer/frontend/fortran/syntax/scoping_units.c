#include "analyzer/frontend/fortran/syntax/scoping_units.h"

#include "analyzer/frontend/fortran/syntax/parser.h"

enum { DEEPEST_SCOPE = 32 };

typedef struct {
    Arena *arena;
    ScopingUnit *scope; // the innermost that is open
} ScopeBuilder;

const char *scope_name(const ScopingUnit *scope)
{
    return scope->name ? scope->name->text : "";
}

bool scope_is_executable(const ScopingUnit *scope)
{
    return scope->kind == SCOPE_PROGRAM ||
           (scope->kind == SCOPE_PROCEDURE && scope->parent->kind != SCOPE_INTERFACE);
}

bool body_mentions(const ScopingUnit *scope, const char *words, bool in_directives_only)
{
    list_each (const Statement, statement, &scope->body)
        for (const FortranToken *at = statement->tokens; at->kind != TOKEN_END; at++)
            if ((!in_directives_only || statement->kind != STATEMENT_FORTRAN) &&
                word_is_among(at->text, words))
                return true;
    return false;
}

const FortranToken *skip_construct_name(const FortranToken *first)
{
    return first->kind == TOKEN_NAME && token_is(first + 1, ":") ? first + 2 : first;
}

static void enter(ScopeBuilder *builder, ScopingUnitKind kind, const FortranToken *header,
                  const FortranToken *name)
{
    ScopingUnit *parent = builder->scope;
    if (parent->parent && parent->depth >= DEEPEST_SCOPE)
        parent = parent->parent;
    builder->scope =
        arena_new(builder->arena, ScopingUnit, .kind = kind, .header = header,
                  .name = name && name->kind == TOKEN_NAME ? name : NULL, .source = parent->source,
                  .parent = parent, .depth = parent->depth + 1);
    list_push(builder->arena, &parent->children, builder->scope);
}

// Closes the innermost scope of a kind from `first` to `last`, and any left open inside it.
static bool leave(ScopeBuilder *builder, ScopingUnitKind first, ScopingUnitKind last)
{
    for (ScopingUnit *scope = builder->scope; scope->parent; scope = scope->parent) {
        if (scope->kind >= first && scope->kind <= last) {
            scope->is_closed = true;
            builder->scope = scope->parent;
            break;
        }
    }
    return true;
}

static bool read_end(ScopeBuilder *builder, StatementParser parser)
{
    static const struct {
        const char *phrase;
        ScopingUnitKind kind;
    } ends[] = {{"end subroutine", SCOPE_PROCEDURE}, {"end function", SCOPE_PROCEDURE},
                {"end procedure", SCOPE_PROCEDURE},  {"end module", SCOPE_MODULE},
                {"end submodule", SCOPE_MODULE},     {"end program", SCOPE_PROGRAM},
                {"end interface", SCOPE_INTERFACE},  {"end type", SCOPE_TYPE},
                {"end block data", SCOPE_MODULE},    {"end block", SCOPE_BLOCK}};
    if (token_is(parser.at, "end") && parser.at[1].kind == TOKEN_END)
        return leave(builder, SCOPE_MODULE, SCOPE_PROCEDURE);
    for (size_t i = 0; i < LENGTH(ends); i++)
        if (parser_accept_phrase(&parser, ends[i].phrase))
            return leave(builder, ends[i].kind, ends[i].kind);
    return false;
}

// The name after `subroutine` or `function`, or NULL. Any words may come before that keyword, since
// a macro that was not seen may stand for an attribute there.
static const FortranToken *procedure_name(const FortranToken *at)
{
    for (; at->kind == TOKEN_NAME || at->kind == TOKEN_INTEGER || token_is(at, "*") ||
           token_is(at, "(");
         at = token_after(at)) {
        if (at[1].kind == TOKEN_NAME &&
            (token_is(at, "subroutine") || (token_is(at, "function") && token_is(at + 2, "("))))
            return at + 1;
    }
    return NULL;
}

static const FortranToken *type_name(const FortranToken *first)
{
    if (!token_is(first, "type") || token_is(first + 1, "("))
        return NULL;
    const FortranToken *colons = token_outside_groups(first, "::");
    if (colons)
        return colons + 1;
    return token_is(first + 1, "is") && token_is(first + 2, "(") ? NULL : first + 1;
}

static bool read_program_unit(ScopeBuilder *builder, StatementParser parser)
{
    const FortranToken *first = parser.at, *name = procedure_name(first);
    ScopingUnitKind around = builder->scope->kind;
    if (!name && around == SCOPE_MODULE && parser_accept_phrase(&parser, "module procedure"))
        name = parser.at;
    if (name) {
        // A procedure that starts inside another with no `contains` means that an `end` was missed.
        if (scope_is_executable(builder->scope) && !builder->scope->has_contains)
            builder->scope = builder->scope->parent;
        enter(builder, SCOPE_PROCEDURE, first, name);
        return true;
    }
    if (around == SCOPE_INTERFACE)
        return false;
    ScopingUnitKind kind = SCOPE_MODULE;
    if (parser_accept(&parser, "submodule"))
        name = token_after(parser.at);
    else if (parser_accept(&parser, "program"))
        kind = SCOPE_PROGRAM;
    else if (!parser_accept(&parser, "module") && !parser_accept_phrase(&parser, "block data"))
        return false;
    while (builder->scope->parent)
        builder->scope = builder->scope->parent;
    enter(builder, kind, first, name ? name : parser.at);
    return true;
}

static bool read_inner_scope(ScopeBuilder *builder, const FortranToken *first)
{
    const FortranToken *name = type_name(first), *keyword = skip_construct_name(first);
    if (name)
        enter(builder, SCOPE_TYPE, first, name);
    else if (token_is(first, "interface"))
        enter(builder, SCOPE_INTERFACE, first, first + 1);
    else if (token_is(first, "abstract"))
        enter(builder, SCOPE_INTERFACE, first, NULL);
    else if (token_is(keyword, "block") && keyword[1].kind == TOKEN_END)
        enter(builder, SCOPE_BLOCK, first, NULL);
    else if (token_is(first, "contains"))
        builder->scope->has_contains = true;
    else
        return false;
    return true;
}

static bool is_declaration(const Statement *statement)
{
    const FortranToken *first = statement->tokens;
    if (statement->kind != STATEMENT_FORTRAN)
        return statement->kind == STATEMENT_MISSING_INCLUDE ||
               word_is_among(first->text, "declare routine");
    if (word_is_among(first->text, "call if do else"))
        return false;
    if (word_is_among(first->text, "type class"))
        return !word_is_among(first[1].text, "is default");
    return word_is_among(
               first->text,
               "integer real complex logical character double doubleprecision doublecomplex byte "
               "use import implicit parameter dimension allocatable pointer target intent value "
               "optional save external intrinsic common equivalence namelist data attributes "
               "volatile contiguous asynchronous protected procedure enum enumerator endenum "
               "public private bind") ||
           (token_is(first, "end") && token_is(first + 1, "enum")) ||
           token_outside_groups(first, "::");
}

// The scope whose body has the statements of this one.
static ScopingUnit *outside_blocks(ScopingUnit *scope)
{
    while (scope->kind == SCOPE_BLOCK)
        scope = scope->parent;
    return scope;
}

// Opens or closes a scope, or adds the statement to the declarations or the body of the open one.
static void place(ScopeBuilder *builder, Statement statement)
{
    const FortranToken *first = statement.tokens;
    bool assigns = statement.kind == STATEMENT_FORTRAN && is_assignment(first);
    bool may_be_structure = statement.kind == STATEMENT_FORTRAN && !assigns;
    StatementParser parser = {.at = first};
    if (may_be_structure && statement.label && token_is(first, "format"))
        return;
    if (may_be_structure && string_starts_with(first->text, "end")) {
        ScopingUnit *scope = builder->scope;
        if (read_end(builder, parser)) {
            statement.scope = scope;
            ScopingUnit *owner = outside_blocks(scope);
            if ((statement.label || owner != scope) &&
                scope_is_executable(owner)) // a jump's target
                list_push(builder->arena, &owner->body, statement);
            return;
        }
    } else if (may_be_structure && read_program_unit(builder, parser)) {
        return;
    }
    if (builder->scope->kind == SCOPE_FILE) {
        if (statement.kind != STATEMENT_FORTRAN) {
            list_push(builder->arena, &builder->scope->declarations, statement);
            return;
        }
        enter(builder, SCOPE_PROGRAM, NULL, NULL);
    }
    statement.scope = builder->scope;
    if (may_be_structure && read_inner_scope(builder, first) &&
        !(builder->scope->kind == SCOPE_BLOCK && builder->scope != statement.scope))
        return;

    ScopingUnit *owner = outside_blocks(builder->scope);
    // After the first executable statement, a missing include may hold more of them.
    if (statement.kind == STATEMENT_MISSING_INCLUDE && scope_is_executable(owner) &&
        owner->body.count)
        list_push(builder->arena, &owner->body, statement);
    if (scope_is_executable(owner) && (assigns || !is_declaration(&statement)))
        list_push(builder->arena, &owner->body, statement);
    else
        list_push(builder->arena, &builder->scope->declarations, statement);
}

ScopingUnit *scoping_units_of(Arena *arena, const StatementList *statements, size_t source)
{
    ScopingUnit *file =
        arena_new(arena, ScopingUnit, .kind = SCOPE_FILE, .source = source, .is_closed = true);
    ScopeBuilder builder = {arena, file};
    list_each (const Statement, statement, statements)
        place(&builder, *statement);
    return file;
}
