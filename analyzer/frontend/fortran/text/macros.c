#include "analyzer/frontend/fortran/text/macros.h"

#include "common/source/condition.h"

enum { DEEPEST_NESTING = 64, LONGEST_NAME = 128 };

typedef struct {
    const char *body;
    StringList parameters;
    bool takes_arguments;
    bool is_expanding;
} FortranMacro;

typedef struct {
    const JoinedCharacter *start, *end;
} Span;

typedef LIST(Span) Spans;

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (is_word_character(text[length]))
        length++;
    return length;
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t\r\f");
}

void macros_define(FortranMacros *macros, const char *definition)
{
    size_t length = word_length(definition);
    const char *at = definition + length;
    FortranMacro *macro = arena_new(macros->arena, FortranMacro, .takes_arguments = *at == '(');
    while (macro->takes_arguments && *at) {
        if (*at++ == ')')
            break;
        const char *name = string_starts_with(at, "...") ? "__VA_ARGS__" : at;
        size_t name_length = word_length(name);
        if (name_length)
            list_push(macros->arena, &macro->parameters,
                      string_slice(macros->arena, name, name_length));
        at += name == at ? name_length : strlen("...");
    }
    macro->body = skip_blanks(at);
    macros->begins_a_name[(unsigned char)*definition] = true;
    table_insert(&macros->by_name, definition, length, macro);
}

void macros_undefine(FortranMacros *macros, const char *name)
{
    table_insert(&macros->by_name, name, word_length(name), NULL);
}

// Expansion.

// The end of the word, string or single character at the start of the span.
static const JoinedCharacter *piece_end(Span span)
{
    const JoinedCharacter *at = span.start;
    char first = at++->value;
    if (first == '\'' || first == '"') {
        while (at < span.end && at->value != first)
            at++;
        at += at < span.end;
    } else if (is_word_character(first)) {
        // The kind of `1.0_WP` is a word of its own.
        while (at < span.end && is_word_character(at->value) &&
               !(is_digit(first) && at[-1].value == '_'))
            at++;
    }
    return at;
}

static FortranMacro *macro_named(const FortranMacros *macros, Span word)
{
    if (!macros->begins_a_name[(unsigned char)word.start->value] ||
        word.end - word.start > LONGEST_NAME)
        return NULL;
    char name[LONGEST_NAME];
    size_t length = 0;
    for (const JoinedCharacter *at = word.start; at < word.end; at++)
        name[length++] = at->value;
    FortranMacro *macro = table_find(&macros->by_name, name, length);
    return macro && !macro->is_expanding ? macro : NULL;
}

// Returns what follows the closing parenthesis, or NULL if there is no list.
static const JoinedCharacter *read_arguments(Arena *arena, Span rest, Spans *arguments)
{
    while (rest.start < rest.end && is_blank(rest.start->value))
        rest.start++;
    if (rest.start == rest.end || rest.start->value != '(')
        return NULL;
    const JoinedCharacter *start = ++rest.start;
    for (int depth = 0; rest.start < rest.end; rest.start = piece_end(rest)) {
        char c = rest.start->value;
        if (depth == 0 && (c == ',' || c == ')')) {
            while (start < rest.start && is_blank(start->value))
                start++;
            list_push(arena, arguments, (Span){start, rest.start});
            start = rest.start + 1;
            if (c == ')')
                return start;
        }
        depth += (c == '(') - (c == ')');
    }
    return NULL;
}

static void append(FortranMacros *macros, Characters *out, Span span, bool in_macro)
{
    for (const JoinedCharacter *at = span.start; at < span.end; at++) {
        JoinedCharacter copy = *at;
        copy.in_macro |= in_macro;
        if (copy.in_macro && !macros->budget)
            continue;
        macros->budget -= copy.in_macro;
        list_push(macros->arena, out, copy);
    }
}

static bool find_argument(const FortranMacro *macro, const Spans *arguments, const char *word,
                          size_t length, Span *argument)
{
    for (size_t i = 0; i < macro->parameters.count && i < arguments->count; i++) {
        const char *name = macro->parameters.items[i];
        if (strlen(name) != length || memcmp(name, word, length) != 0)
            continue;
        *argument = arguments->items[i];
        if (string_equal(name, "__VA_ARGS__"))
            argument->end = arguments->items[arguments->count - 1].end;
        return true;
    }
    return false;
}

static void expand(FortranMacros *macros, Span span, Characters *out, int depth);

// The macro's body with its arguments put in. The body's own characters get the position of `use`.
static Characters substitute(FortranMacros *macros, const FortranMacro *macro,
                             const Spans *arguments, JoinedCharacter use, int depth)
{
    Characters body = {0};
    for (const char *at = macro->body; *at && macros->budget;) {
        if (string_starts_with(at, "##")) {
            while (body.count && is_blank(body.items[body.count - 1].value))
                body.count--;
            at = skip_blanks(at + 2);
            continue;
        }
        size_t length = word_length(at);
        Span argument;
        if (find_argument(macro, arguments, at, length, &argument)) {
            Characters expanded = {0};
            expand(macros, argument, &expanded, depth + 1);
            if (expanded.count)
                append(macros, &body, (Span){expanded.items, expanded.items + expanded.count},
                       true);
            at += length;
            continue;
        }
        for (const char *end = at + (length ? length : 1); at < end; at++) {
            use.value = *at;
            append(macros, &body, (Span){&use, &use + 1}, true);
        }
    }
    return body;
}

static void expand(FortranMacros *macros, Span span, Characters *out, int depth)
{
    while (span.start && span.start < span.end) {
        Span piece = {span.start, piece_end(span)};
        FortranMacro *macro =
            depth < DEEPEST_NESTING && macros->budget ? macro_named(macros, piece) : NULL;
        const JoinedCharacter *end = piece.end;
        Spans arguments = {0};
        if (macro && macro->takes_arguments) {
            macros->budget -= macros->budget < LONGEST_NAME ? macros->budget : LONGEST_NAME;
            end = read_arguments(macros->arena, (Span){piece.end, span.end}, &arguments);
        }
        if (!macro || !end) {
            append(macros, out, piece, false);
            span.start = piece.end;
            continue;
        }
        JoinedCharacter use = *piece.start;
        Position use_end = end[-1].position + end[-1].length;
        if (use_end > use.position && use_end - use.position < UINT16_MAX)
            use.length = (uint16_t)(use_end - use.position);
        Characters body = substitute(macros, macro, &arguments, use, depth);
        macro->is_expanding = true;
        if (body.count)
            expand(macros, (Span){body.items, body.items + body.count}, out, depth + 1);
        macro->is_expanding = false;
        span.start = end;
    }
}

Characters macros_expand(FortranMacros *macros, const Characters *line)
{
    if (!line->count || !macros->by_name.count)
        return *line;
    Span whole = {line->items, line->items + line->count};
    for (Span rest = whole; rest.start < rest.end;) {
        Span piece = {rest.start, piece_end(rest)};
        if (macro_named(macros, piece)) {
            Characters out = {0};
            expand(macros, whole, &out, 0);
            return out;
        }
        rest.start = piece.end;
    }
    return *line;
}

// Conditions.

typedef struct {
    MacroScope scope;
    FortranMacros *macros;
    StringList *undefined;
} Condition;

static MacroValue look_up(MacroScope *scope, const char *name, size_t length)
{
    Condition *condition = (Condition *)scope;
    Arena *arena = condition->macros->arena;
    const FortranMacro *macro = table_find(&condition->macros->by_name, name, length);
    if (macro)
        return (MacroValue){TRUTH_YES, macro->body};
    list_push(arena, condition->undefined, string_slice(arena, name, length));
    return (MacroValue){.is_defined = TRUTH_NO};
}

bool macros_test(FortranMacros *macros, const char *directive, StringList *undefined)
{
    Condition condition = {{look_up, .unknown_is_zero = true}, macros, undefined};
    return condition_evaluate(&condition.scope, directive) == TRUTH_YES;
}
