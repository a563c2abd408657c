// The names of a scope, and the search for a name through modules and hosts.
#include "analyzer/frontend/fortran/meaning/symbols.h"
#include "rules/libraries.h"

FortranSymbol *scope_declare(FortranProgram *program, ScopingUnit *scope, const FortranToken *name)
{
    Declarations *declared = scope_declarations(program, scope);
    FortranSymbol *symbol = table_get(&declared->symbols, name->text);
    if (!symbol) {
        symbol = arena_new(program->arena, FortranSymbol, .name = name->text, .token = name,
                           .scope = scope);
        table_put(&declared->symbols, name->text, symbol);
        list_push(program->arena, &declared->in_order, symbol);
    }
    return symbol;
}

static void read_prefixes(FortranProgram *program, ScopingUnit *procedure, TypeSpec *result)
{
    Declarations *declared = procedure->declared;
    for (StatementParser parser = {program->arena, procedure->header, false, 0};
         parser.at < procedure->name - 1;) {
        if (parse_type_spec(&parser, result))
            continue;
        const FortranToken *word = parser.at;
        parser.at = token_after(word);
        if (!token_is(word, "attributes"))
            continue;
        bool is_also_host = false;
        for (const FortranToken *at = parser.at; at < token_after(parser.at); at++) {
            declared->runs_on_device |= word_is_among(at->text, "global device grid_global");
            is_also_host |= token_is(at, "host");
        }
        declared->is_device_only = declared->runs_on_device && !is_also_host;
    }
}

static void read_header(FortranProgram *program, ScopingUnit *procedure)
{
    Declarations *declared = procedure->declared;
    TypeSpec result = {0};
    read_prefixes(program, procedure, &result);
    StatementParser parser = {program->arena, procedure->name + 1, false, 0};
    ExprList dummies = token_is(parser.at, "(") ? parse_list(&parser) : (ExprList){0};
    list_each (const Expr *const, item, &dummies) {
        FortranSymbol *dummy =
            (*item)->kind == EXPR_NAME ? scope_declare(program, procedure, (*item)->first) : NULL;
        if (dummy)
            dummy->attributes |= ATTRIBUTE_DUMMY;
        list_push(program->arena, &declared->dummies, dummy);
    }
    if (!token_is(procedure->name - 1, "function"))
        return;
    const FortranToken *name = procedure->name;
    for (const FortranToken *at = parser.at; at->kind != TOKEN_END; at = token_after(at))
        if (token_is(at, "result") && token_is(at + 1, "(") && at[2].kind == TOKEN_NAME)
            name = at + 2;
    declared->result = scope_declare(program, procedure, name);
    declared->result->spec = result;
}

// The body of `module procedure name` takes its header and dummies from its interface.
static void inherit_interface(FortranProgram *program, ScopingUnit *procedure)
{
    const FortranSymbol *symbol = scope_lookup(program, procedure->parent, scope_name(procedure));
    const ScopingUnit *interface = symbol ? symbol->definition : NULL;
    if (!interface || interface->kind != SCOPE_PROCEDURE || scope_is_executable(interface))
        return;
    procedure->header = interface->header;
    procedure->name = interface->name;
    list_append(program->arena, &procedure->declarations, &interface->declarations);
}

static void declare_procedure(FortranProgram *program, ScopingUnit *scope, ScopingUnit *procedure)
{
    if (procedure->kind != SCOPE_PROCEDURE || !procedure->name ||
        token_is(procedure->name - 1, "procedure"))
        return;
    FortranSymbol *symbol = scope_declare(program, scope, procedure->name);
    symbol->kind = SYMBOL_PROCEDURE;
    symbol->definition = procedure;
}

static void declare_interface(FortranProgram *program, ScopingUnit *scope,
                              const ScopingUnit *interface)
{
    list_each (ScopingUnit *const, body, &interface->children)
        declare_procedure(program, scope, *body);
    if (!interface->name || token_is(interface->name + 1, "("))
        return;
    FortranSymbol *generic = scope_declare(program, scope, interface->name);
    if (generic->kind == SYMBOL_TYPE)
        return;
    generic->kind = SYMBOL_PROCEDURE;
    list_each (ScopingUnit *const, body, &interface->children)
        list_push(program->arena, &generic->members, scope_name(*body));
    list_each (const Statement, statement, &interface->declarations)
        for (const FortranToken *at = statement->tokens; at->kind != TOKEN_END; at++)
            if (at->kind == TOKEN_NAME && !word_is_among(at->text, "module procedure"))
                list_push(program->arena, &generic->members, at->text);
}

static void declare_children(FortranProgram *program, ScopingUnit *scope)
{
    list_each (ScopingUnit *const, child, &scope->children) {
        if ((*child)->kind == SCOPE_TYPE && (*child)->name) {
            FortranSymbol *symbol = scope_declare(program, scope, (*child)->name);
            symbol->kind = SYMBOL_TYPE;
            symbol->definition = *child;
            for (const FortranToken *at = (*child)->header; at < (*child)->name; at++)
                if (word_is_among(at->text, "public private"))
                    table_put(&scope->declared->access, symbol->name, (void *)at->text);
        } else if ((*child)->kind == SCOPE_INTERFACE) {
            declare_interface(program, scope, *child);
        } else {
            declare_procedure(program, scope, *child);
        }
    }
}

// For a declaration that could not be read: marks each name that it may declare as unknown.
static void skip_declaration(FortranProgram *program, ScopingUnit *scope,
                             const Statement *statement)
{
    program->sources[scope->source].unit->skipped_statements++;
    const FortranToken *first = statement->tokens;
    for (const FortranToken *at = token_after(first); at->kind != TOKEN_END; at = token_after(at))
        if (at->kind == TOKEN_NAME && !word_is_among(at[-1].text, "= + - * /"))
            scope_declare(program, scope, at)->attributes |= ATTRIBUTE_OPAQUE;
}

static ScopingUnit *host_of(FortranProgram *program, ScopingUnit *scope)
{
    if (scope->kind == SCOPE_MODULE && token_is(scope->header, "submodule") && scope->name) {
        ScopingUnit *parent = program_find(program, &program->modules, scope->name[-2].text, scope);
        scope->declared->is_incomplete = !parent;
        return parent;
    }
    ScopingUnit *host = scope->parent;
    while (host && host->kind == SCOPE_INTERFACE)
        host = host->parent;
    return host && host->kind != SCOPE_FILE ? host : NULL;
}

Declarations *scope_declarations(FortranProgram *program, ScopingUnit *scope)
{
    if (scope->declared)
        return scope->declared;
    Table empty = {.arena = program->arena};
    Declarations *declared = scope->declared =
        arena_new(program->arena, Declarations, .symbols = empty, .visible = empty, .access = empty,
                  .is_incomplete = !scope->is_closed);
    declared->host = host_of(program, scope);
    if (scope->kind == SCOPE_PROCEDURE && scope->name) {
        if (token_is(scope->name - 1, "procedure"))
            inherit_interface(program, scope);
        read_header(program, scope);
    }
    for (const FortranToken *at = scope->header; scope->kind == SCOPE_TYPE && at < scope->name;
         at++)
        if (token_is(at, "extends") && token_is(at + 1, "("))
            declared->parent_type = at[2].text;
    declare_children(program, scope);

    // Directives name variables that may be declared further down.
    list_each (const Statement, statement, &scope->declarations)
        if (statement->kind == STATEMENT_FORTRAN && !read_declaration(program, scope, statement))
            skip_declaration(program, scope, statement);
    list_each (const Statement, statement, &scope->declarations)
        if (statement->kind != STATEMENT_FORTRAN)
            read_declaration(program, scope, statement);
    return declared;
}

static bool is_cublas_module(const char *name)
{
    for (size_t i = 0; i < checked_library_count; i++)
        if (word_is_among(name, checked_libraries[i].modules))
            return true;
    return false;
}

bool is_from_cublas_module(const FortranSymbol *symbol)
{
    return symbol && symbol->kind == SYMBOL_FOREIGN && is_cublas_module(symbol->module);
}

static FortranSymbol *lookup_without_host(FortranProgram *program, ScopingUnit *scope,
                                          const char *name);

static FortranSymbol *lookup_in_module(FortranProgram *program, const UseStatement *use,
                                       const char *name, bool is_listed)
{
    if (use->module) {
        const Declarations *declared = scope_declarations(program, use->module);
        const char *access = table_get(&declared->access, name);
        bool is_private = access ? string_equal(access, "private") : declared->is_private;
        FortranSymbol *symbol = is_private ? NULL : lookup_without_host(program, use->module, name);
        if (symbol || !is_listed)
            return symbol;
    } else if (!is_listed) {
        bool is_blas = program_blas_routine(program, name) &&
                       !string_equal(use->name, "cublasxt") &&
                       word_is_among(use->name, checked_libraries->modules);
        if (!is_cublas_module(use->name) || !(is_blas || library_of_name(name)))
            return NULL;
    }
    return arena_new(program->arena, FortranSymbol, .kind = SYMBOL_FOREIGN, .name = name,
                     .module = use->name);
}

static FortranSymbol *lookup_in_use(FortranProgram *program, const UseStatement *use,
                                    const char *name)
{
    bool is_renamed = false;
    list_each (const Rename, rename, &use->names) {
        if (string_equal(rename->local, name))
            return lookup_in_module(program, use, rename->remote, true);
        is_renamed |= string_equal(rename->remote, name);
    }
    return use->has_only || is_renamed ? NULL : lookup_in_module(program, use, name, false);
}

static FortranSymbol *lookup_without_host(FortranProgram *program, ScopingUnit *scope,
                                          const char *name)
{
    static FortranSymbol absent;
    Declarations *declared = scope_declarations(program, scope);
    FortranSymbol *symbol = table_get(&declared->symbols, name);
    if (!symbol && declared->uses.count)
        symbol = table_get(&declared->visible, name);
    if (symbol || !declared->uses.count || program->depth > DEEPEST_LOOKUP)
        return symbol == &absent ? NULL : symbol;

    table_put(&declared->visible, name, &absent); // modules may use each other in a circle
    program->depth++;
    list_each (const UseStatement, use, &declared->uses)
        if (!symbol)
            symbol = lookup_in_use(program, use, name);
    program->depth--;
    if (symbol)
        table_put(&declared->visible, name, symbol);
    return symbol;
}

FortranSymbol *scope_lookup(FortranProgram *program, ScopingUnit *scope, const char *name)
{
    for (int depth = 0; scope && depth < DEEPEST_LOOKUP; depth++, scope = scope->declared->host) {
        FortranSymbol *symbol = lookup_without_host(program, scope, name);
        if (symbol)
            return symbol;
    }
    return NULL;
}

bool scope_has_unseen_names(FortranProgram *program, ScopingUnit *scope)
{
    Declarations *declared = scope_declarations(program, scope);
    if (declared->has_checked_names || program->depth > DEEPEST_LOOKUP)
        return declared->has_unseen_names;
    declared->has_checked_names = true;
    program->depth++;
    bool has_unseen_names = declared->is_incomplete ||
                            (declared->host && scope_has_unseen_names(program, declared->host));
    list_each (const UseStatement, use, &declared->uses)
        if (!use->has_only)
            has_unseen_names |= use->module ? scope_has_unseen_names(program, use->module)
                                            : !is_library_module(use->name);
    program->depth--;
    return declared->has_unseen_names = has_unseen_names;
}

// The type that this one extends, or NULL.
static ScopingUnit *parent_of(FortranProgram *program, ScopingUnit *record)
{
    const char *name = scope_declarations(program, record)->parent_type;
    const FortranSymbol *parent = name ? scope_lookup(program, record->parent, name) : NULL;
    return parent && parent->kind == SYMBOL_TYPE ? parent->definition : NULL;
}

bool is_finalisable(FortranProgram *program, ScopingUnit *record)
{
    if (!record)
        return false;
    Declarations *declared = scope_declarations(program, record);
    if (declared->has_checked_parts) // also while it is being done: a type may hold its own kind
        return declared->has_finaliser;
    declared->has_checked_parts = true;
    declared->has_finaliser |= is_finalisable(program, parent_of(program, record));
    list_each (FortranSymbol *const, member, &declared->in_order)
        if ((*member)->kind == SYMBOL_VARIABLE && !symbol_has(*member, ATTRIBUTE_POINTER))
            declared->has_finaliser |=
                is_finalisable(program, symbol_type(program, *member).record);
    return declared->has_finaliser;
}

FortranSymbol *type_member(FortranProgram *program, ScopingUnit *record, const char *name)
{
    for (int depth = 0; record && depth < DEEPEST_LOOKUP; depth++) {
        FortranSymbol *member = table_get(&scope_declarations(program, record)->symbols, name);
        if (member)
            return member;
        record = parent_of(program, record);
    }
    return NULL;
}
