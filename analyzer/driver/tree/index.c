#include "analyzer/driver/tree/index.h"

#include "common/source/tokens.h"
#include "common/text.h"
#include "rules/libraries.h"

#include <string.h>

typedef enum {
    KEYWORD_NONE,
    KEYWORD_OTHER,
    KEYWORD_CLASS,
    KEYWORD_ENUM,
    KEYWORD_EXTERN,
    KEYWORD_STATIC,
    KEYWORD_CUDA,
    KEYWORD_NAMESPACE, // from here on, only C++ has them
    KEYWORD_CXX_CLASS,
    KEYWORD_OPERATOR,
    KEYWORD_VIRTUAL,
    KEYWORD_ACCESS,
    KEYWORD_CXX,
} Keyword;

static const char plain_keywords[] =
    "auto bool break case char const continue default do double else final float for goto if "
    "inline int long override return short signed sizeof switch typedef unsigned void volatile "
    "while alignas size_t __attribute__ __declspec __restrict__ __launch_bounds__ __align__ "
    "__forceinline__";

static const char *const keywords[] = {
    [KEYWORD_OTHER] = plain_keywords,
    [KEYWORD_CLASS] = "struct union",
    [KEYWORD_ENUM] = "enum",
    [KEYWORD_EXTERN] = "extern",
    [KEYWORD_STATIC] = "static",
    [KEYWORD_CUDA] = "__global__ __device__ __host__ __shared__",
    [KEYWORD_NAMESPACE] = "namespace",
    [KEYWORD_CXX_CLASS] = "class",
    [KEYWORD_OPERATOR] = "operator",
    [KEYWORD_VIRTUAL] = "virtual",
    [KEYWORD_ACCESS] = "public protected private",
    [KEYWORD_CXX] = "template typename using constexpr noexcept decltype nullptr static_cast",
};

// A token, reduced to what the index needs. A punctuator of one character is that character.
enum {
    SYMBOL_END,
    SYMBOL_NAME = 256,
    SYMBOL_SCOPE,
    SYMBOL_ARROW,
    SYMBOL_TWO_ANGLES,
    SYMBOL_UPDATE, // `++`, `+=` and their like
    SYMBOL_STRING,
    SYMBOL_OTHER
};

// What has been seen of the declaration that is being read, outside any function.
typedef struct {
    Entity *item;
    Name *last; // outside any brackets
    Name *class_name;
    int parentheses, angles;
    bool has_parameters, in_initialiser, in_macro_call;
    bool is_class, is_enum, is_namespace, is_extern, is_operator;
} OpenStatement;

typedef struct Scope {
    Entity *class; // NULL in a namespace
    const struct Scope *outer;
} Scope;

// The scanner's state, saved at an #if so that each of its branches starts from the same one.
typedef struct {
    OpenStatement statement;
    const Scope *scope;
    int braces; // within a body
} ScannerState;

typedef struct {
    Arena *arena;
    Names *names;
    uint32_t file;
    FileIndex symbols;
    Lexer lexer;
    Token ahead;
    int token, previous;
    Name *name;                    // of a SYMBOL_NAME
    bool follows_scope, is_in_std; // the token follows `::`, or `std::`
    ScannerState place;
    LIST(ScannerState) conditionals;
    Entity *last_item;
} IndexScanner;

static Name *name_of(Names *names, const char *start, size_t length)
{
    Name *name = table_find(&names->table, start, length);
    if (!name) {
        Arena *arena = names->table.arena;
        name = arena_new(arena, Name, .text = string_slice(arena, start, length));
        table_insert(&names->table, start, length, name);
        list_push(arena, &names->all, name);
    }
    return name;
}

Names names_create(Arena *arena)
{
    Names names = {.table.arena = arena};
    for (Keyword keyword = KEYWORD_OTHER; keyword <= KEYWORD_CXX; keyword++) {
        for (const char *word = keywords[keyword]; *word; word += strspn(word, " ")) {
            size_t length = strcspn(word, " ");
            name_of(&names, word, length)->keyword = (int)keyword;
            word += length;
        }
    }
    return names;
}

static int symbol_of(const Token *token)
{
    if (token->kind == TOKEN_NAME || token->kind == TOKEN_STRING)
        return token->kind == TOKEN_NAME ? SYMBOL_NAME : SYMBOL_STRING;
    if (token->kind != TOKEN_PUNCTUATOR)
        return token->kind == TOKEN_END ? SYMBOL_END : SYMBOL_OTHER;
    if (token->length == 1)
        return *token->start;
    if (*token->start == ':')
        return SYMBOL_SCOPE;
    if (token_spells(token, "->"))
        return SYMBOL_ARROW;
    if (token_is_among(token, "++ -- += -= /=") || token_spells(token, "*="))
        return SYMBOL_UPDATE;
    return token_spells(token, ">>") ? SYMBOL_TWO_ANGLES : SYMBOL_OTHER;
}

static Token next_code(IndexScanner *scanner)
{
    for (;;) {
        Token token = lexer_next(&scanner->lexer);
        if (token.kind == TOKEN_CONTINUED_COMMENT)
            scanner->symbols.has_commented_call |=
                text_mentions_a_library(token.start, token.length);
        else if (token.kind != TOKEN_TYPOGRAPHY)
            return token;
    }
}

static int read_token(IndexScanner *scanner)
{
    Token token = scanner->ahead;
    scanner->ahead = next_code(scanner);
    if (token.kind == TOKEN_NAME) {
        scanner->is_in_std =
            scanner->follows_scope && scanner->name && string_equal(scanner->name->text, "std");
        scanner->name = name_of(scanner->names, token.start, token.length);
    }
    scanner->follows_scope = symbol_of(&token) == SYMBOL_SCOPE;
    return symbol_of(&token);
}

static int read_in_line(IndexScanner *scanner)
{
    return scanner->ahead.starts_line ? SYMBOL_END : read_token(scanner);
}

static Entity *add_item(IndexScanner *scanner)
{
    Entity *item = arena_new(scanner->arena, Entity, .file = scanner->file);
    list_push(scanner->arena, &scanner->symbols.items, item);
    return item;
}

static void give_name(IndexScanner *scanner, Entity *item, Name *name)
{
    if (!name || (name->items.count && name->items.items[name->items.count - 1] == item))
        return;
    list_push(scanner->arena, &item->names, name);
    list_push(scanner->arena, &name->items, item);
}

// `%=`, `|=` and the like come as two tokens, so their first halves count.
static bool may_write(const IndexScanner *scanner, int following)
{
    int previous = scanner->previous;
    return following == SYMBOL_UPDATE || previous == SYMBOL_UPDATE || previous == '&' ||
           previous == SYMBOL_TWO_ANGLES ||
           token_is_among(&scanner->ahead, "= . [ -> % & | ^ << >>") ||
           ((previous == '(' || previous == ',') && (following == ')' || following == ','));
}

static void mention(IndexScanner *scanner, Entity *item, Name *name)
{
    if (name->keyword != KEYWORD_NONE)
        return;
    if (name->last_position >= item->mentions.count ||
        item->mentions.items[name->last_position].name != name) {
        name->last_position = item->mentions.count;
        list_push(scanner->arena, &item->mentions, (Mention){.name = name});
        list_push(scanner->arena, &name->uses, (NameUse){item, name->last_position});
    }
    int following = symbol_of(&scanner->ahead);
    Mention *entry = &item->mentions.items[name->last_position];
    entry->may_be_own |= !scanner->is_in_std;
    entry->has_arguments |=
        following == '(' && scanner->previous != '.' && scanner->previous != SYMBOL_ARROW;
    entry->is_called |= following == '(' || following == '<';
    entry->may_write |= item->is_macro || may_write(scanner, following);
}

// The header that the next token names in quotes or angle brackets. Its name is NULL if there is
// none.
static IndexedInclude header_ahead(IndexScanner *scanner)
{
    const Token *token = &scanner->ahead;
    if (token->starts_line || (*token->start != '"' && *token->start != '<'))
        return (IndexedInclude){0};
    bool is_quoted = *token->start == '"';
    size_t length = strcspn(token->start + 1, is_quoted ? "\"\r\n" : ">\r\n");
    return (IndexedInclude){length ? string_slice(scanner->arena, token->start + 1, length) : NULL,
                            is_quoted};
}

static void read_include(IndexScanner *scanner)
{
    IndexedInclude include = header_ahead(scanner);
    if (include.name)
        list_push(scanner->arena, &scanner->symbols.includes, include);
    for (int token; !include.name && (token = read_in_line(scanner)) != SYMBOL_END;)
        if (token == SYMBOL_NAME)
            list_push(scanner->arena, &scanner->symbols.include_macros, scanner->name);
}

static void read_macro(IndexScanner *scanner)
{
    const char *name = scanner->ahead.start;
    if (read_in_line(scanner) != SYMBOL_NAME)
        return;
    Entity *item = add_item(scanner);
    item->offset = (uint32_t)(name - scanner->lexer.file);
    item->is_definition = item->is_internal = item->is_macro = true;
    give_name(scanner, item, scanner->name);
    item->header = header_ahead(scanner);
    for (int token; (token = read_in_line(scanner)) != SYMBOL_END;)
        if (token == SYMBOL_NAME)
            mention(scanner, item, scanner->name);
}

static void read_directive(IndexScanner *scanner)
{
    const char *directive = read_in_line(scanner) == SYMBOL_NAME ? scanner->name->text : "";
    size_t open = scanner->conditionals.count;
    if (string_starts_with(directive, "include") || string_equal(directive, "import"))
        read_include(scanner);
    else if (string_equal(directive, "define"))
        read_macro(scanner);
    else if (string_starts_with(directive, "if"))
        list_push(scanner->arena, &scanner->conditionals, scanner->place);
    else if (string_starts_with(directive, "el") && open)
        scanner->place = scanner->conditionals.items[open - 1];
    else if (string_equal(directive, "endif") && open)
        scanner->conditionals.count--;
    for (int token; (token = read_in_line(scanner)) != SYMBOL_END;)
        if (token == SYMBOL_NAME && strstr(directive, "if"))
            scanner->name->is_tested = true;
}

// Moves to the next token outside directives. False at the end of the file.
static bool advance(IndexScanner *scanner)
{
    while (scanner->ahead.starts_line && symbol_of(&scanner->ahead) == '#') {
        read_token(scanner);
        read_directive(scanner);
    }
    scanner->previous = scanner->token;
    scanner->token = read_token(scanner);
    return scanner->token != SYMBOL_END;
}

static Entity *enclosing_class(const IndexScanner *scanner)
{
    return scanner->place.scope ? scanner->place.scope->class : NULL;
}

static Name *class_name(const IndexScanner *scanner)
{
    const Entity *class = enclosing_class(scanner);
    return class && class->names.count ? class->names.items[0] : NULL;
}

static void end_statement(IndexScanner *scanner)
{
    scanner->last_item = scanner->place.statement.item;
    scanner->place.statement = (OpenStatement){0};
}

static void read_keyword(IndexScanner *scanner, OpenStatement *statement, Keyword keyword)
{
    statement->is_class |= keyword == KEYWORD_CLASS || keyword == KEYWORD_CXX_CLASS;
    statement->is_enum |= keyword == KEYWORD_ENUM;
    statement->is_extern |= keyword == KEYWORD_EXTERN;
    statement->is_namespace |= keyword == KEYWORD_NAMESPACE;
    statement->item->is_virtual |= keyword == KEYWORD_VIRTUAL;
    if (keyword == KEYWORD_STATIC) {
        statement->item->is_internal = !statement->item->is_member;
        statement->is_extern |= statement->item->is_member;
    } else if (keyword ==
               KEYWORD_OPERATOR) { // `a * b` calls it with no name, so index it by its types
        statement->is_operator = true;
        statement->item->is_member |= scanner->previous == SYMBOL_SCOPE;
        give_name(scanner, statement->item,
                  scanner->previous == SYMBOL_SCOPE ? statement->last : class_name(scanner));
    } else if (keyword == KEYWORD_ACCESS && symbol_of(&scanner->ahead) == ':') {
        read_token(scanner);
    }
    if (keyword != KEYWORD_OTHER || symbol_of(&scanner->ahead) == '(')
        statement->last = NULL;
}

static bool looks_like_macro(const Name *name)
{
    return name->text[strspn(name->text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789")] == '\0';
}

static void read_name(IndexScanner *scanner, OpenStatement *statement)
{
    Name *name = scanner->name;
    bool is_outermost = !statement->parentheses && !statement->angles && !statement->in_initialiser;
    if (name->keyword != KEYWORD_NONE) {
        if (is_outermost)
            read_keyword(scanner, statement, (Keyword)name->keyword);
        return;
    }
    statement->item->is_virtual |=
        word_is_among(name->text, "weak __weak*") || string_ends_with(name->text, "WEAK");
    bool is_first = statement->item->mentions.count == 0 && scanner->previous != SYMBOL_NAME;
    if (is_outermost) {
        statement->in_macro_call = (is_first || scanner->previous == ')') &&
                                   looks_like_macro(name) && name != class_name(scanner);
        statement->last = name;
    } else if (statement->parentheses == 1 && !statement->in_initialiser) {
        bool is_pointer = scanner->previous == '*' && statement->item->names.count == 0;
        bool is_operand_type =
            statement->is_operator && !statement->item->is_member &&
            (scanner->ahead.kind == TOKEN_NAME || token_is_among(&scanner->ahead, "& <"));
        bool may_be_defined = !looks_like_macro(name) && !scanner->is_in_std &&
                              symbol_of(&scanner->ahead) != SYMBOL_SCOPE;
        if ((statement->in_macro_call && may_be_defined) || is_operand_type || is_pointer)
            give_name(scanner, statement->item, name);
        statement->item->is_definition |= statement->in_macro_call || is_pointer;
    }
    // The name in `void f(...)` declares f. It is not a call to other functions of that name.
    if (!is_outermost || statement->in_macro_call || symbol_of(&scanner->ahead) != '(')
        mention(scanner, statement->item, name);
}

static void end_declarator(IndexScanner *scanner, OpenStatement *statement)
{
    Entity *item = statement->item;
    if (statement->has_parameters || statement->in_initialiser || statement->class_name ||
        !statement->last)
        return;
    if (!item->is_member || statement->is_extern)
        give_name(scanner, item, statement->last);
    item->is_definition |= !statement->is_extern || scanner->token == '=';
}

static void open_brace(IndexScanner *scanner, OpenStatement *statement)
{
    Entity *item = statement->item;
    Name *name = statement->class_name ? statement->class_name : statement->last;
    bool is_class = statement->is_class && !statement->is_enum && !statement->in_initialiser &&
                    (name || !statement->has_parameters);
    bool is_linkage = statement->is_extern && scanner->previous == SYMBOL_STRING;
    if (!statement->parentheses && (is_class || is_linkage || statement->is_namespace)) {
        if (is_class) {
            give_name(scanner, item, name);
            item->is_definition = item->is_internal = true;
        }
        scanner->place.scope =
            arena_new(scanner->arena, Scope, is_class ? item : NULL, scanner->place.scope);
        end_statement(scanner);
        return;
    }
    end_declarator(scanner, statement);
    item->is_definition = true;
    item->is_declaration |= item->is_virtual;
    scanner->place.braces = 1;
}

static void end_at_semicolon(IndexScanner *scanner, OpenStatement *statement)
{
    Entity *item = statement->item, *class = enclosing_class(scanner);
    end_declarator(scanner, statement);
    item->is_declaration |= statement->has_parameters || statement->is_extern;
    if (class && !statement->has_parameters) { // using a class uses the types of its fields
        list_each (const Mention, field, &item->mentions) {
            scanner->is_in_std = !field->may_be_own;
            mention(scanner, class, field->name);
        }
    }
    end_statement(scanner);
}

// Punctuation outside all brackets.
static void read_separator(IndexScanner *scanner, OpenStatement *statement)
{
    switch (scanner->token) {
    case '=':
        end_declarator(scanner, statement);
        statement->in_initialiser |= !statement->is_operator;
        break;
    case '[':
        end_declarator(scanner, statement);
        break;
    case ',':
        end_declarator(scanner, statement);
        statement->in_initialiser &= statement->has_parameters;
        break;
    case ':':
        if (statement->is_class && statement->last)
            statement->class_name = statement->last;
        else
            statement->in_initialiser |= statement->has_parameters;
        break;
    default:
        break;
    }
}

static void open_parenthesis(IndexScanner *scanner, OpenStatement *statement)
{
    if (statement->parentheses++ || statement->angles || statement->in_initialiser)
        return;
    if (!statement->in_macro_call)
        give_name(scanner, statement->item, statement->last);
    statement->has_parameters |= statement->last || statement->is_operator;
    statement->last = NULL;
}

static void begin_statement(IndexScanner *scanner, OpenStatement *statement)
{
    // A `{` or `,` here continues the last declaration, as after `A() : field{0}` or after the
    // parameters of a K&R function.
    if (scanner->last_item && (scanner->token == '{' || scanner->token == ',')) {
        *statement =
            (OpenStatement){scanner->last_item, .has_parameters = true, .in_initialiser = true};
        return;
    }
    statement->item = add_item(scanner);
    statement->item->is_member = statement->item->is_in_class = enclosing_class(scanner) != NULL;
}

static void read_outside_body(IndexScanner *scanner, OpenStatement *statement)
{
    if (!statement->item)
        begin_statement(scanner, statement);
    bool counts_angles =
        !statement->parentheses && !statement->in_initialiser && !statement->is_operator;
    switch (scanner->token) {
    case SYMBOL_NAME:
        read_name(scanner, statement);
        break;
    case '(':
        open_parenthesis(scanner, statement);
        break;
    case ')':
        statement->parentheses -= statement->parentheses > 0;
        break;
    case '<':
        statement->angles += counts_angles;
        break;
    case '>':
    case SYMBOL_TWO_ANGLES:
        for (int i = scanner->token == '>' ? 1 : 2; i > 0; i--)
            statement->angles -= counts_angles && statement->angles > 0;
        break;
    case '{':
        open_brace(scanner, statement);
        break;
    case '}':
        if (scanner->place.scope)
            scanner->place.scope = scanner->place.scope->outer;
        end_statement(scanner);
        break;
    case ';':
        end_at_semicolon(scanner, statement);
        break;
    default:
        if (!statement->parentheses && !statement->angles)
            read_separator(scanner, statement);
    }
}

static void read_in_body(IndexScanner *scanner, OpenStatement *statement)
{
    if (scanner->token == SYMBOL_NAME) {
        mention(scanner, statement->item, scanner->name);
        statement->item->has_local_extern |= scanner->name->keyword == KEYWORD_EXTERN;
    }
    scanner->place.braces += (scanner->token == '{') - (scanner->token == '}');
    if (scanner->place.braces == 0 && statement->parentheses == 0)
        end_statement(scanner);
}

FileIndex index_of(Names *names, uint32_t file, char *text)
{
    IndexScanner scanner = {names->table.arena, names, file, .lexer = {text, .file = text}};
    read_token(&scanner);
    FileIndex *symbols = &scanner.symbols;
    while (advance(&scanner)) {
        int keyword = scanner.token == SYMBOL_NAME ? scanner.name->keyword : KEYWORD_NONE;
        symbols->looks_like_cuda |= keyword == KEYWORD_CUDA;
        symbols->looks_like_cxx |= keyword >= KEYWORD_NAMESPACE || scanner.token == SYMBOL_SCOPE;
        if (scanner.place.braces)
            read_in_body(&scanner, &scanner.place.statement);
        else
            read_outside_body(&scanner, &scanner.place.statement);
    }
    const EntityList *mains = &name_of(names, "main", 4)->items;
    symbols->has_main = mains->count && mains->items[mains->count - 1]->file == file;
    return *symbols;
}
