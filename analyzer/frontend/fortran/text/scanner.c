#include "analyzer/frontend/fortran/text/scanner.h"

#include "analyzer/frontend/fortran/text/lines.h"
#include "analyzer/frontend/fortran/text/macros.h"
#include "common/path.h"
#include "common/source/includes.h"
#include "rules/libraries.h"

#include <strings.h>

enum { DEEPEST_INCLUDE = 16, MOST_INCLUDES = 10000, FOLDERS_ABOVE = 3, MOST_CANDIDATES = 6 };

typedef struct {
    bool is_active, was_taken;
    const char *guard;
    StringList undefined;
} Conditional;

typedef struct {
    Arena *arena;
    Corpus *corpus;
    const Source *source;
    const StringList *assumed_macros;
    Scan scan;
    bool is_fixed_form;
    FortranMacros macros;
    Joiner joiner;
    FortranLexer lexer;
    LIST(Conditional) conditionals;
    StringList open_files;
    int include_count;
} Scanner;

static void read_lines(Scanner *scanner, const CorpusFile *file);

static Conditional *innermost(const Scanner *scanner)
{
    return list_last(&scanner->conditionals);
}

static bool is_active(const Scanner *scanner)
{
    return !innermost(scanner) || innermost(scanner)->is_active;
}

// Includes.

static const CorpusFile *find_include(Scanner *scanner, const char *name)
{
    Arena *arena = scanner->arena;
    const char *includer = scanner->open_files.items[scanner->open_files.count - 1];
    StringList folders =
        include_folders(arena, includer, (StringList){0}, scanner->source->flags.folders);
    strings_append(arena, &folders, scanner->source->flags.system_folders);
    const char *above = folders.items[0];
    for (int i = 0; scanner->source->may_assume_macros && i <= FOLDERS_ABOVE; i++) {
        list_push(arena, &folders, path_join(arena, above, "include"));
        above = path_join(arena, above, "..");
    }
    const char *path = include_find(&scanner->corpus->known_paths, folders, name), *error;
    const CorpusFile *file = path ? corpus_open(scanner->corpus, path, &error) : NULL;
    if (file)
        strings_add_once(arena, &scanner->scan.files_read, path);
    else if (path && !scanner->scan.error && !string_equal(path_resolved(arena, path), "/dev/null"))
        scanner->scan.error = string_format(arena, "it includes %s: %s", path, error);
    return file;
}

static void include(Scanner *scanner, const char *name, Position position)
{
    bool may_open =
        scanner->open_files.count < DEEPEST_INCLUDE && scanner->include_count++ < MOST_INCLUDES;
    const CorpusFile *file = may_open ? find_include(scanner, name) : NULL;
    if (file) {
        if (!strings_contain(&scanner->open_files, file->path))
            read_lines(scanner, file);
        return;
    }
    const FortranToken tokens[] = {
        {.text = ""},
        {string_format(scanner->arena, "'%s", name), position, 1, .kind = TOKEN_STRING},
        {.text = ""}};
    const FortranToken *kept = arena_copy(scanner->arena, tokens, sizeof tokens);
    strings_add_once(scanner->arena, &scanner->scan.missing_includes, name);
    list_push(scanner->arena, &scanner->scan.statements,
              (Statement){.tokens = kept + 1, .kind = STATEMENT_MISSING_INCLUDE});
}

static void end_joined_line(Scanner *scanner)
{
    StatementList *statements = &scanner->scan.statements;
    size_t before = statements->count;
    Characters text = macros_expand(&scanner->macros, &scanner->joiner.text);
    StatementKind kind = scanner->joiner.kind;
    if (text.items != scanner->joiner.text.items)
        kind = read_expanded_comments(&text, kind);
    lex_line(&scanner->lexer, &text, kind, statements);
    joiner_clear(&scanner->joiner);
    if (statements->count != before + 1)
        return;
    const FortranToken *first = statements->items[before].tokens;
    if (token_is(first, "include") && first[1].kind == TOKEN_STRING) {
        statements->count--;
        include(scanner, first[1].text + 1, first->position);
    }
}

// Preprocessor directives.

// Records which undefined macros, and which assumed ones, the condition of an #if depends on.
static void note_consulted(Scanner *scanner, const char *condition, const StringList *undefined)
{
    list_each (const char *const, name, undefined)
        strings_add_once(scanner->arena, &scanner->scan.undefined, *name);
    list_each (const char *const, name, scanner->assumed_macros)
        if (text_mentions(condition, *name, false))
            strings_add_once(scanner->arena, &scanner->scan.assumed, *name);
}

static void begin_branch(Scanner *scanner, const char *directive)
{
    const char *condition = directive + strspn(directive, "# \t");
    Conditional *conditional = innermost(scanner);
    if (!conditional)
        return;
    StringList undefined = {0};
    bool holds = macros_test(&scanner->macros, condition, &undefined);
    if (!string_starts_with(condition, "else"))
        note_consulted(scanner, condition, &undefined);
    list_each (const char *const, name, &undefined)
        if (conditional->undefined.count < MOST_CANDIDATES)
            strings_add_once(scanner->arena, &conditional->undefined, *name);

    bool is_reached = scanner->conditionals.count == 1 || conditional[-1].is_active;
    conditional->is_active = is_reached && holds && !conditional->was_taken;
    conditional->was_taken |= holds;
    conditional->guard = is_reached ? directive : conditional[-1].guard;
}

// The text of a preprocessor directive. A backslash or a C comment may continue it over several
// lines, and `line` is left at the last of them.
static const char *directive_text(Arena *arena, Line *line)
{
    Text text = {.arena = arena};
    bool in_comment = false, is_continued;
    do {
        is_continued = line->start < line->end && line->end[-1] == '\\';
        for (const char *at = line->start; at < line->end - is_continued; at++) {
            if (string_starts_with(at, in_comment ? "*/" : "/*")) {
                in_comment = !in_comment;
                at++;
            } else if (!in_comment && (text.length || !is_blank(*at))) {
                text_append(&text, at, 1);
            }
        }
    } while ((is_continued || in_comment) && line_advance(line));
    while (text.length && is_blank(text.bytes[text.length - 1]))
        text.bytes[--text.length] = '\0';
    return text_string(&text);
}

static void obey(Scanner *scanner, const char *directive, Position position)
{
    Arena *arena = scanner->arena;
    const char *rest = directive + strspn(directive, "# \t");
    size_t length = strspn(rest, "abcdefghijklmnopqrstuvwxyz");
    const char *verb = string_slice(arena, rest, length);
    rest += length + strspn(rest + length, " \t");

    if (word_is_among(verb, "if ifdef ifndef"))
        list_push(arena, &scanner->conditionals, (Conditional){0});
    if (word_is_among(verb, "if ifdef ifndef elif else")) {
        begin_branch(scanner, directive);
    } else if (string_equal(verb, "endif")) {
        scanner->conditionals.count -= scanner->conditionals.count > 0;
    } else if (!is_active(scanner)) {
        return;
    } else if (string_equal(verb, "define")) {
        macros_define(&scanner->macros, rest);
    } else if (string_equal(verb, "undef")) {
        macros_undefine(&scanner->macros, rest);
    } else if (string_equal(verb, "error")) {
        scanner->scan.reaches_error = true;
    } else if (string_equal(verb, "include")) {
        rest += strspn(rest, "\"<'");
        if (!scanner->joiner.expects_more)
            end_joined_line(scanner);
        include(scanner, string_slice(arena, rest, strcspn(rest, "\">'")), position);
    }
}

// Lines.

// The undefined macros in the conditions that hide this line. Defining some of them may show it.
static StringList candidates_here(const Scanner *scanner)
{
    StringList candidates = {0};
    const Conditional *conditionals = scanner->conditionals.items;
    for (size_t i = scanner->conditionals.count; i && !conditionals[i - 1].is_active; i--)
        list_each (const char *const, name, &conditionals[i - 1].undefined)
            if (candidates.count < MOST_CANDIDATES)
                strings_add_once(scanner->arena, &candidates, *name);
    return candidates;
}

static void note_hidden_words(Scanner *scanner, Line code)
{
    const char *previous = NULL;
    for (const char *at = code.start; at < code.end && *at != '!';) {
        const char *word = at++;
        if (*word == '\'' || *word == '"') {
            const char *close = memchr(at, *word, (size_t)(code.end - at));
            at = close ? close + 1 : code.end;
        }
        if (!is_word_character(*word))
            continue;
        while (at < code.end && is_word_character(*at))
            at++;
        bool is_declared =
            previous && (strncasecmp(previous, "function", strlen("function")) == 0 ||
                         strncasecmp(previous, "subrout", strlen("subrout")) == 0);
        previous = word;
        const char *lower = corpus_word(scanner->corpus, word, (size_t)(at - word));
        if (!text_mentions_a_library(lower, (size_t)(at - word)))
            continue;
        char next = at[strspn(at, " \t")];
        HiddenWord hidden = {.word = lower,
                             .position = code.file->start + (Position)(word - code.file->bytes),
                             .is_called = !is_declared && (next == '(' || next == '&'),
                             .guard = innermost(scanner)->guard,
                             .candidates = candidates_here(scanner)};
        list_push(scanner->arena, &scanner->scan.hidden, hidden);
    }
}

static void read_code(Scanner *scanner, Line line)
{
    LinePart part = scanner->is_fixed_form ? fixed_form_part(line) : free_form_part(line);
    Joiner *joiner = &scanner->joiner;
    if (part.code.start == part.code.end)
        return;
    if (!is_active(scanner)) {
        note_hidden_words(scanner, part.code);
        return;
    }
    if (!joiner_is_continued_by(joiner, &part)) {
        if (joiner->expects_more && joiner->kind == STATEMENT_FORTRAN)
            return; // a directive in the middle of a statement
        end_joined_line(scanner);
    }
    joiner_add(joiner, &part);
    if (!scanner->is_fixed_form && !joiner->expects_more)
        end_joined_line(scanner);
}

static void read_lines(Scanner *scanner, const CorpusFile *file)
{
    list_push(scanner->arena, &scanner->open_files, file->path);
    for (Line line = {.file = file}; line_advance(&line);) {
        const char *first = line.start + strspn(line.start, " \t");
        bool is_mark = scanner->is_fixed_form && first - line.start == 5;
        if (*first == '#' && !is_mark) {
            // In fixed form the previous statement is still open. End it before a macro changes.
            const char *directive = directive_text(scanner->arena, &line);
            if (!scanner->joiner.expects_more && is_active(scanner) &&
                word_is_among(directive, "#define* #undef*"))
                end_joined_line(scanner);
            obey(scanner, directive, file->start + (Position)(first - file->bytes));
        } else if (string_starts_with(first, "/*") && !is_mark && !scanner->joiner.expects_more) {
            directive_text(scanner->arena, &line);
        } else {
            read_code(scanner, line);
        }
    }
    if (!scanner->joiner.expects_more || scanner->open_files.count == 1)
        end_joined_line(scanner);
    scanner->open_files.count--;
}

// The flags decide, or else the extension, which the contents may overrule.
static bool is_fixed_form(const Source *source, const CorpusFile *file)
{
    return source->flags.is_fixed_form ||
           (!source->flags.is_free_form && file_kind_of(source->path).is_fixed_form &&
            !looks_like_free_form(file));
}

static void obey_macro_flags(FortranMacros *macros, const StringList *flags)
{
    list_each (const char *const, flag, flags) {
        const char *name = *flag + 2;
        int length = (int)strcspn(name, "=");
        if ((*flag)[1] == 'U')
            macros_undefine(macros, name);
        else
            macros_define(macros, string_format(macros->arena, "%.*s %s", length, name,
                                                name[length] ? name + length + 1 : "1"));
    }
}

Scan scan_file(Corpus *corpus, const Source *source, const StringList *assumed_macros)
{
    Arena *arena = corpus->arena;
    static const StringList none;
    Scanner scanner = {.arena = arena,
                       .corpus = corpus,
                       .source = source,
                       .assumed_macros = source->may_assume_macros ? assumed_macros : &none,
                       .macros = {arena, {.arena = arena}, .budget = EXPANSION_BUDGET},
                       .joiner = {.arena = arena},
                       .lexer = {.corpus = corpus}};
    const CorpusFile *file = corpus_open(corpus, source->path, &scanner.scan.error);
    if (!file)
        return scanner.scan;
    scanner.is_fixed_form = is_fixed_form(source, file);
    list_each (const char *const, name, scanner.assumed_macros)
        macros_define(&scanner.macros, string_format(arena, "%s 1", *name));
    if (source->flags.is_cuda_fortran || strcasecmp(path_extension(source->path), ".cuf") == 0)
        macros_define(&scanner.macros, "_CUDA 1");
    obey_macro_flags(&scanner.macros, &source->flags.compiler_macros);
    obey_macro_flags(&scanner.macros, &source->flags.macros);
    list_push(arena, &scanner.scan.files_read, file->path);
    read_lines(&scanner, file);
    return scanner.scan.error ? (Scan){.error = scanner.scan.error} : scanner.scan;
}
