// Specification statements, one at a time.
#include "analyzer/frontend/fortran/meaning/symbols.h"

#include <stdlib.h>

typedef struct {
    FortranProgram *program;
    ScopingUnit *scope;
    Declarations *declared;
    StatementParser parser;
} Declarer;

// Reads the 8 of `real*8`. -1 if it is not a plain number, as in `character*(*)`.
static int star_length(StatementParser *parser)
{
    enum { LONGEST = 1 << 16 };
    const FortranToken *length = parser->at;
    parser->at = token_after(length);
    long bytes = length->kind == TOKEN_INTEGER ? strtol(length->text, NULL, 10) : 0;
    return bytes > 0 && bytes < LONGEST ? (int)bytes : -1;
}

static bool parse_intrinsic_type(StatementParser *parser, TypeSpec *spec)
{
    static const struct {
        const char *phrase;
        BaseType base;
        int bytes;
    } types[] = {{"integer", BASE_INTEGER, 0},         {"real", BASE_REAL, 0},
                 {"complex", BASE_COMPLEX, 0},         {"logical", BASE_LOGICAL, 0},
                 {"character", BASE_CHARACTER, 0},     {"double precision", BASE_REAL, 8},
                 {"double complex", BASE_COMPLEX, 16}, {"byte", BASE_INTEGER, 1}};
    for (size_t i = 0; i < LENGTH(types); i++) {
        if (parser_accept_phrase(parser, types[i].phrase)) {
            *spec = (TypeSpec){.base = types[i].base, .bytes = types[i].bytes, .is_given = true};
            return true;
        }
    }
    return false;
}

bool parse_type_spec(StatementParser *parser, TypeSpec *spec)
{
    if (word_is_among(parser->at->text, "type class") && token_is(parser->at + 1, "(")) {
        *spec = (TypeSpec){.base = BASE_DERIVED,
                           .name = parser->at[2].text,
                           .is_given = true,
                           .is_polymorphic = token_is(parser->at, "class")};
        parser->at = token_after(parser->at + 1);
        return true;
    }
    if (!parse_intrinsic_type(parser, spec))
        return false;
    if (parser_accept(parser, "*")) {
        spec->bytes = star_length(parser);
    } else if (token_is(parser->at, "(")) {
        ExprList selectors = parse_list(parser);
        spec->kind = item_of(&selectors, 0, spec->base == BASE_CHARACTER ? "len" : "kind");
    }
    return true;
}

static Space space_named(const char *name)
{
    if (word_is_among(name, "device constant shared texture"))
        return SPACE_DEVICE;
    if (word_is_among(name, "managed unified"))
        return SPACE_MANAGED;
    return string_equal(name, "pinned") ? SPACE_PINNED : SPACE_UNKNOWN;
}

// Adds one attribute to `shared`, which holds what a statement says of all its names.
static bool read_attribute(Declarer *declarer, FortranSymbol *shared, const char **access)
{
    static const struct {
        const char *name;
        SymbolAttribute attribute;
    } flags[] = {{"allocatable", ATTRIBUTE_ALLOCATABLE},
                 {"pointer", ATTRIBUTE_POINTER},
                 {"value", ATTRIBUTE_VALUE},
                 {"optional", ATTRIBUTE_OPTIONAL},
                 {"save", ATTRIBUTE_SAVED},
                 {"volatile", ATTRIBUTE_OPAQUE},
                 {"nopass", ATTRIBUTE_NO_PASS},
                 {"codimension", ATTRIBUTE_OPAQUE}};
    StatementParser *parser = &declarer->parser;
    const FortranToken *word = parser_accept_name(parser);
    if (!word)
        return false;
    for (size_t i = 0; i < LENGTH(flags); i++) {
        if (token_is(word, flags[i].name)) {
            shared->attributes |= flags[i].attribute;
            return true;
        }
    }
    if (token_is(word, "dimension") && token_is(parser->at, "(")) {
        shared->bounds = parse_list(parser);
    } else if (word_is_among(word->text, "intent attributes bind pass") &&
               token_is(parser->at, "(")) {
        if (token_is(word, "intent") && token_is(word + 2, "in") && token_is(word + 3, ")"))
            shared->attributes |= ATTRIBUTE_INTENT_IN;
        if (token_is(word, "intent") && token_is(word + 2, "out"))
            shared->attributes |= ATTRIBUTE_INTENT_OUT;
        if (token_is(word, "attributes")) {
            shared->space = space_named(word[2].text);
            shared->attributes |= token_is(word + 2, "value") ? ATTRIBUTE_VALUE : 0;
        }
        if (token_is(word, "pass"))
            shared->attributes |= ATTRIBUTE_OPAQUE;
        parser->at = token_after(parser->at);
    } else if (token_is(word, "parameter")) {
        shared->kind = SYMBOL_CONSTANT;
    } else if (word_is_among(word->text, "external intrinsic")) {
        shared->kind = SYMBOL_PROCEDURE;
    } else if (word_is_among(word->text, "public private")) {
        *access = word->text;
    } else if (space_named(word->text) != SPACE_UNKNOWN) {
        shared->space = space_named(word->text);
    } else {
        return word_is_among(word->text, "dimension target contiguous asynchronous protected pass "
                                         "deferred non_overridable kind len automatic");
    }
    return true;
}

static FortranSymbol *read_entity(Declarer *declarer, const FortranSymbol *shared)
{
    StatementParser *parser = &declarer->parser;
    const FortranToken *name = parser_accept_name(parser);
    if (!name) {
        parser->failed = true;
        return NULL;
    }
    FortranSymbol *symbol = scope_declare(declarer->program, declarer->scope, name);
    symbol->attributes |= shared->attributes;
    if (shared->kind != SYMBOL_VARIABLE)
        symbol->kind = shared->kind;
    if (shared->space != SPACE_UNKNOWN)
        symbol->space = shared->space;
    if (shared->spec.is_given)
        symbol->spec = shared->spec;
    if (shared->bounds.count)
        symbol->bounds = shared->bounds;
    if (token_is(parser->at, "("))
        symbol->bounds = parse_list(parser);
    if (parser_accept(parser, "*")) {
        symbol->spec.kind = NULL;
        symbol->spec.bytes = star_length(parser);
    }
    if (parser_accept(parser, "=") || parser_accept(parser, "=>")) {
        symbol->initial = parse_expression(parser);
        symbol->attributes |= ATTRIBUTE_SAVED;
    }
    parser->failed |= symbol->bounds.count > MAX_RANK;
    return symbol;
}

// [, attribute]... [::] entity [, entity]...
static bool read_entities(Declarer *declarer, FortranSymbol shared, const char *access)
{
    StatementParser *parser = &declarer->parser;
    while (parser_accept(parser, ","))
        if (!read_attribute(declarer, &shared, &access))
            return false;
    parser_accept(parser, "::");
    do {
        const FortranSymbol *symbol = read_entity(declarer, &shared);
        if (symbol && access)
            table_put(&declarer->declared->access, symbol->name, (void *)access);
    } while (parser_accept(parser, ","));
    return parser_is_done(parser);
}

static bool read_use(Declarer *declarer)
{
    FortranProgram *program = declarer->program;
    StatementParser *parser = &declarer->parser;
    if (parser_accept(parser, ","))
        parser_accept_name(parser);
    parser_accept(parser, "::");
    const FortranToken *name = parser_accept_name(parser);
    if (!name)
        return false;
    UseStatement use = {.name = name->text,
                        .module =
                            program_find(program, &program->modules, name->text, declarer->scope)};
    parser_accept(parser, ",");
    if (token_is(parser->at, "only") && token_is(parser->at + 1, ":")) {
        use.has_only = true;
        parser->at += 2;
    }
    ExprList items = parse_items(parser, "");
    list_each (const Expr *const, item, &items)
        if ((*item)->kind == EXPR_NAME)
            list_push(program->arena, &use.names,
                      (Rename){(*item)->keyword ? (*item)->keyword : (*item)->text, (*item)->text});
    list_push(program->arena, &declarer->declared->uses, use);
    if (!use.module && !is_library_module(use.name))
        strings_add_once(program->arena,
                         &program->sources[declarer->scope->source].unit->missing_headers,
                         string_format(program->arena, "%s.mod", use.name));
    return true;
}

static bool read_implicit(Declarer *declarer)
{
    StatementParser *parser = &declarer->parser;
    if (parser_accept(parser, "none")) {
        declarer->declared->has_implicit_none = true;
        return true;
    }
    do {
        // In `implicit real (a-h)` the parentheses hold the letters, not a kind.
        TypeSpec spec;
        StatementParser plain = *parser;
        if (parse_intrinsic_type(&plain, &spec) && token_is(plain.at, "(") &&
            !token_is(token_after(plain.at), "("))
            *parser = plain;
        else if (!parse_type_spec(parser, &spec))
            return false;
        ExprList ranges = parse_list(parser);
        list_each (const Expr *const, range, &ranges)
            for (char c = (*range)->first->text[0]; c >= 'a' && c <= 'z'; c++)
                if (c <= (*range)->last->text[0])
                    declarer->declared->implicit[c - 'a'] = spec;
    } while (parser_accept(parser, ","));
    return parser_is_done(parser);
}

static bool read_parameters(Declarer *declarer)
{
    ExprList items = parse_list(&declarer->parser);
    list_each (const Expr *const, item, &items) {
        if (!(*item)->keyword)
            return false;
        FortranSymbol *symbol =
            scope_declare(declarer->program, declarer->scope, (*item)->first - 2);
        symbol->kind = SYMBOL_CONSTANT;
        symbol->initial = *item;
    }
    return parser_is_done(&declarer->parser);
}

static bool read_enumerators(Declarer *declarer)
{
    StatementParser *parser = &declarer->parser;
    static const FortranSymbol shared = {
        .kind = SYMBOL_CONSTANT, .spec = {.base = BASE_INTEGER, .bytes = 4, .is_given = true}};
    parser_accept(parser, "::");
    do {
        FortranSymbol *symbol = read_entity(declarer, &shared);
        if (!symbol)
            return false;
        symbol->previous = declarer->declared->last_enumerator;
        symbol->is_evaluated = symbol->has_value = !symbol->initial && !symbol->previous;
        declarer->declared->last_enumerator = symbol;
    } while (parser_accept(parser, ","));
    return parser_is_done(parser);
}

// common [/block/] entity, ... and namelist /group/ name, ...
static bool read_groups(Declarer *declarer, bool is_namelist)
{
    FortranProgram *program = declarer->program;
    StatementParser *parser = &declarer->parser;
    const char *block = "";
    FortranSymbol *group = NULL;
    while (!parser->failed && parser->at->kind != TOKEN_END) {
        if (parser_accept(parser, "//")) {
            block = "";
        } else if (parser_accept(parser, "/")) {
            const FortranToken *name = parser_accept_name(parser);
            block = name ? name->text : "";
            group = name && is_namelist ? scope_declare(program, declarer->scope, name) : NULL;
            parser_expect(parser, "/");
        } else if (group && parser->at->kind == TOKEN_NAME) {
            group->kind = SYMBOL_NAMELIST;
            list_push(program->arena, &group->members, parser->at->text);
            parser->at++;
        } else {
            FortranSymbol *symbol = read_entity(declarer, &(FortranSymbol){0});
            size_t place = 0;
            list_each (FortranSymbol *const, other, &declarer->declared->in_order)
                place += string_equal((*other)->common, block);
            if (symbol) {
                symbol->common = block;
                symbol->common_place = place;
            }
        }
        parser_accept(parser, ",");
    }
    return parser_is_done(parser);
}

// Only the form `data name /value/` gives a known value. Other forms give unknown ones.
static bool read_data(Declarer *declarer)
{
    bool in_values = false;
    for (const FortranToken *at = declarer->parser.at; at->kind != TOKEN_END; at++) {
        in_values ^= token_is(at, "/");
        if (in_values || at->kind != TOKEN_NAME || token_is(at - 1, "%"))
            continue;
        const FortranSymbol *outer = table_get(&declarer->declared->symbols, at->text);
        bool is_simple = token_is(at + 1, "/") && at[2].kind != TOKEN_END && token_is(at + 3, "/");
        if (!outer && !is_simple && !token_is(at + 1, "/"))
            continue;
        FortranSymbol *symbol = scope_declare(declarer->program, declarer->scope, at);
        symbol->attributes |= ATTRIBUTE_SAVED | ATTRIBUTE_HAS_DATA;
        if (is_simple && !symbol->bounds.count)
            symbol->initial =
                parse_primary(&(StatementParser){declarer->program->arena, at + 2, false, 0});
    }
    return true;
}

// procedure[(interface)] [, attribute]... [::] name [=> target], ... and generic :: name => ...
static bool read_procedures(Declarer *declarer, bool is_generic)
{
    FortranProgram *program = declarer->program;
    StatementParser *parser = &declarer->parser;
    bool has_interface = token_is(parser->at, "(");
    if (has_interface)
        parser->at = token_after(parser->at);
    FortranSymbol shared = {0};
    const char *access = NULL;
    while (parser_accept(parser, ","))
        read_attribute(declarer, &shared, &access);
    parser_accept(parser, "::");
    ExprList items = parse_items(parser, "");
    FortranSymbol *symbol = NULL;
    list_each (const Expr *const, item, &items) {
        if ((*item)->kind != EXPR_NAME && !(*item)->keyword)
            break;
        if (!symbol || !is_generic)
            symbol = scope_declare(program, declarer->scope,
                                   (*item)->first - ((*item)->keyword ? 2 : 0));
        symbol->kind = SYMBOL_PROCEDURE;
        symbol->attributes |= shared.attributes;
        if (declarer->scope->kind == SCOPE_TYPE && !has_interface &&
            !symbol_has(symbol, ATTRIBUTE_POINTER))
            list_push(program->arena, &symbol->members, (*item)->text);
    }
    return true;
}

static bool read_access(Declarer *declarer, const char *access)
{
    const FortranToken *at = declarer->parser.at;
    if (at->kind == TOKEN_END)
        declarer->declared->is_private = string_equal(access, "private");
    for (; at->kind != TOKEN_END; at = token_after(at))
        if (at->kind == TOKEN_NAME)
            table_put(&declarer->declared->access, at->text, (void *)access);
    return true;
}

static void mark_names(Declarer *declarer, const ExprList *items, unsigned attributes, Space space)
{
    list_each (const Expr *const, item, items) {
        const Expr *root = root_of(*item);
        FortranSymbol *symbol = root ? table_get(&declarer->declared->symbols, root->text) : NULL;
        if (root && !symbol && attributes == ATTRIBUTE_OPAQUE)
            symbol = scope_declare(declarer->program, declarer->scope, root->first);
        if (symbol) {
            symbol->attributes |= attributes;
            symbol->space = space == SPACE_UNKNOWN ? symbol->space : space;
        }
    }
}

// equivalence (a, b), ... and Cray's pointer (p, a), ...
static bool read_overlays(Declarer *declarer)
{
    do {
        ExprList items = parse_list(&declarer->parser);
        mark_names(declarer, &items, ATTRIBUTE_OPAQUE, SPACE_UNKNOWN);
    } while (parser_accept(&declarer->parser, ","));
    return parser_is_done(&declarer->parser);
}

static bool read_directive(Declarer *declarer)
{
    StatementParser *parser = &declarer->parser;
    if (parser_accept(parser, "routine")) {
        declarer->declared->runs_on_device |=
            !token_is(parser->at, "(") || token_is(parser->at + 1, scope_name(declarer->scope));
        return true;
    }
    if (parser_accept_phrase(parser, "declare target") && parser->at->kind == TOKEN_END)
        declarer->declared->runs_on_device = true;
    while (parser->at->kind != TOKEN_END) {
        if (!token_is(parser->at, "(")) {
            parser->at++;
            continue;
        }
        const FortranToken *clause = parser->at - 1;
        ExprList items = parse_list(parser);
        bool is_resident = token_is(clause, "device_resident");
        mark_names(declarer, &items,
                   token_is(clause, "deviceptr") ? ATTRIBUTE_DEVICE_ADDRESS
                   : is_resident                 ? 0
                                                 : ATTRIBUTE_MAPPED,
                   is_resident ? SPACE_DEVICE : SPACE_UNKNOWN);
    }
    return true;
}

bool read_declaration(FortranProgram *program, ScopingUnit *scope, const Statement *statement)
{
    Declarer declarer = {
        program, scope, scope->declared, {program->arena, statement->tokens, 0, 0}};
    StatementParser *parser = &declarer.parser;
    const FortranToken *first = parser->at;
    if (statement->kind == STATEMENT_MISSING_INCLUDE) {
        scope->declared->is_incomplete = true;
        return true;
    }
    if (statement->kind != STATEMENT_FORTRAN)
        return !word_is_among(first->text, "declare routine") || read_directive(&declarer);

    FortranSymbol shared = {0};
    if (parse_type_spec(parser, &shared.spec))
        return read_entities(&declarer, shared, NULL);
    if (parser_accept(parser, "use"))
        return read_use(&declarer);
    if (parser_accept(parser, "implicit"))
        return read_implicit(&declarer);
    if (parser_accept(parser, "parameter"))
        return read_parameters(&declarer);
    if (parser_accept(parser, "enumerator"))
        return read_enumerators(&declarer);
    if (parser_accept(parser, "common") || parser_accept(parser, "namelist"))
        return read_groups(&declarer, token_is(first, "namelist"));
    if (parser_accept(parser, "data"))
        return read_data(&declarer);
    if (parser_accept(parser, "procedure") || parser_accept(parser, "generic"))
        return read_procedures(&declarer, token_is(first, "generic"));
    if (parser_accept(parser, "public") || parser_accept(parser, "private"))
        return read_access(&declarer, first->text);
    if (parser_accept(parser, "equivalence") ||
        (token_is(first, "pointer") && token_is(first + 1, "(") && parser_accept_name(parser)))
        return read_overlays(&declarer);
    if (token_is(first, "save") && (first[1].kind == TOKEN_END || token_is(first + 1, "/"))) {
        scope->declared->saves_all = true;
        return true;
    }
    if (token_is(first, "enum"))
        scope->declared->last_enumerator = NULL;
    scope->declared->has_finaliser |= token_is(first, "final");
    if (word_is_among(first->text, "import enum endenum end sequence final bind"))
        return true;
    const char *access = NULL;
    return read_attribute(&declarer, &shared, &access) && read_entities(&declarer, shared, access);
}
