// Annotations and inactive #if arms, which the compiler never sees. They are the same in every
// language, so they are read here, line by line, after a front end has run.
#include "analyzer/ir/annotation.h"
#include "common/source_text.h"
#include "common/text.h"
#include "rules/host_blas.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char MARK[] = "cublas-tidy:";
static const char WORD[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

typedef struct {
    Arena *arena;
    IrUnit *unit;
    const char *path;
    const SourceText *text;
    LIST(const IrInstruction *) calls;
} RemarkFile;

static const char *line_of(const RemarkFile *file, uint32_t line)
{
    return source_text_line(file->arena, file->text, line);
}

static const char *after_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

// The text of a comment that has the line to itself, or NULL.
static const char *comment_on(const RemarkFile *file, const char *line)
{
    const char *start = after_blanks(line);
    if (!file->unit->is_fortran)
        return string_starts_with(start, "//") || string_starts_with(start, "/*")
                   ? start + 1 + strspn(start + 1, "/*!")
                   : NULL;
    bool is_fixed_form = *line && strchr("cC*", *line) && strchr(" \t", line[1]) &&
                         !strchr("=(", *after_blanks(line + 1));
    return *start == '!' ? start + strspn(start, "!>") : is_fixed_form ? line + 1 : NULL;
}

static bool is_code(const RemarkFile *file, const char *line)
{
    return *after_blanks(line) && *after_blanks(line) != '#' && !comment_on(file, line);
}

// The IR may still be changed here, since the analysis has not seen it yet.
static IrCall *editable(const IrInstruction *call)
{
    return (IrCall *)call->call;
}

static void complain(RemarkFile *file, Location location, const char *message)
{
    list_push(file->arena, &file->unit->faulty_annotations, (IrRemark){message, location, 0});
}

// The lines from the next that has code until its parentheses close.
static const char *next_statement(const RemarkFile *file, uint32_t *first, uint32_t *last)
{
    enum { LONGEST = 64 };
    const char *line;
    while ((line = line_of(file, *first)) && !is_code(file, line))
        ++*first;
    Text statement = {.arena = file->arena};
    int depth = 0;
    for (*last = *first; line && *last < *first + LONGEST; line = line_of(file, ++*last)) {
        text_printf(&statement, "%s\n", line);
        for (const char *at = line; *at; at++)
            depth += (*at == '(') - (*at == ')');
        if (depth <= 0 && strpbrk(text_string(&statement), ");}"))
            break;
    }
    return text_string(&statement);
}

// Finds a mistyped array name: one that neither the statement nor the code just above it has. If
// the code above has it, the call may be passing the wrong array, which the check reports.
static const char *find_unknown_array(const RemarkFile *file, const Annotation *annotation,
                                      const char *statement, uint32_t first)
{
    enum { NEARBY = 200 };
    for (int i = -1; i < 2 * annotation->term_count; i++) {
        const char *name =
            i < 0 ? annotation->result.name : annotation->terms[i / 2].tensors[i % 2].name;
        bool is_known = !name || text_mentions(statement, name, file->unit->is_fortran);
        for (uint32_t number = first - 1; !is_known && number > 0 && number + NEARBY > first;
             number--)
            is_known = is_code(file, line_of(file, number)) &&
                       text_mentions(line_of(file, number), name, file->unit->is_fortran);
        if (!is_known)
            return name;
    }
    return NULL;
}

static void read_annotation(RemarkFile *file, uint32_t number)
{
    const char *line = line_of(file, number), *comment = comment_on(file, line);
    if (!comment || !string_starts_with(after_blanks(comment), MARK))
        return;
    const char *start = after_blanks(after_blanks(comment) + strlen(MARK));
    size_t length = strcspn(start, "!");
    for (const char *const *end = (const char *const[]){"*/", "//", NULL}; *end; end++)
        if (strstr(start, *end) && (size_t)(strstr(start, *end) - start) < length)
            length = (size_t)(strstr(start, *end) - start);
    while (length && isspace((unsigned char)start[length - 1]))
        length--;
    size_t offset = source_text_line_start(file->text, number) + (size_t)(start - line);
    IrRemark *remark =
        arena_new(file->arena, IrRemark, string_slice(file->arena, start, length),
                  .location = source_text_locate(file->text, file->path, offset, length));
    Annotation annotation = annotation_parse(file->arena, remark->text, file->unit);
    uint32_t first = number + 1, last = first;
    const char *statement = next_statement(file, &first, &last);
    const char *unknown =
        annotation.error ? NULL : find_unknown_array(file, &annotation, statement, first);
    if (unknown) {
        annotation.error = string_format(file->arena, "the call does not name `%s`", unknown);
        annotation.error_offset = (size_t)(strcasestr(remark->text, unknown) - remark->text);
    }
    if (!strchr(statement, '('))
        complain(file, remark->location, "it must stand right above a call");
    else if (annotation.error)
        complain(file,
                 source_text_locate(file->text, file->path, offset + annotation.error_offset, 1),
                 annotation.error);
    else
        list_each (const IrInstruction *const, call, &file->calls)
            if ((*call)->location.line >= first && (*call)->location.line <= last)
                editable(*call)->annotation = remark;
}

// Lines `first` to `last` are one arm of an #if.
typedef struct {
    uint32_t first, last;
} IfArm;

typedef LIST(IfArm) IfArmList;

static const char *code_of(const RemarkFile *file, IfArm arm)
{
    Text code = {.arena = file->arena};
    for (uint32_t number = arm.first; number <= arm.last; number++) {
        const char *line = line_of(file, number);
        const char *comment = strstr(line, file->unit->is_fortran ? "!" : "//");
        if (!comment_on(file, line))
            text_printf(&code, "%.*s\n", (int)(comment ? (size_t)(comment - line) : strlen(line)),
                        line);
    }
    return text_string(&code);
}

// The first host BLAS call in the code, without its blanks; `rest` gets the other code.
static const char *find_host_call(const RemarkFile *file, const char *code, const char **rest)
{
    for (const char *at = code; *at; at += strspn(at, WORD) ? strspn(at, WORD) : 1) {
        size_t length = strspn(at, WORD), count = 1;
        if (!length || *after_blanks(at + length) != '(')
            continue;
        const char *end = at + strcspn(at, ")");
        Text call = {.arena = file->arena};
        for (const char *next = at; next <= end && *next; next++) {
            count += *next == ',';
            if (!isspace((unsigned char)*next) && !(file->unit->is_fortran && *next == '&'))
                text_append(&call, next, 1);
        }
        if (*end && host_blas_routine(string_slice(file->arena, at, length), count)) {
            *rest = string_format(file->arena, "%.*s%s", (int)(at - code), code, end);
            return text_string(&call);
        }
    }
    return NULL;
}

static bool may_assign(const char *code, const char *name)
{
    for (const char *at = code; *at; at += strspn(at, WORD) ? strspn(at, WORD) : 1) {
        size_t length = strspn(at, WORD);
        const char *next = after_blanks(at + length);
        next += *next && strchr("+-*/", *next);
        if (length == strlen(name) && strncasecmp(at, name, length) == 0 && next[0] == '=' &&
            next[1] != '=')
            return true;
    }
    return strstr(code, "swap") != NULL;
}

// Whether the host BLAS call can serve as a reference: the rest of its arm does not use its
// arguments, and the arm with the cuBLAS call does not assign to them.
static bool stands_alone(const RemarkFile *file, const char *call, const char *rest,
                         const char *other_arm)
{
    for (const char *at = strchr(call, '('); *at; at += strspn(at, WORD) ? strspn(at, WORD) : 1) {
        const char *name = string_slice(file->arena, at, strspn(at, WORD));
        bool is_variable = isalpha((unsigned char)*name) && !strchr("'\".", at[-1]);
        if (is_variable &&
            (text_mentions(rest, name, file->unit->is_fortran) || may_assign(other_arm, name)))
            return false;
    }
    return true;
}

static void pair_arms(RemarkFile *file, const IfArmList *arms)
{
    enum { LONGEST_TWIN = 24, LONGEST_ARM = 400 };
    list_each (const IfArm, host, arms) {
        const char *rest = NULL;
        const char *call = arms->count > 1 && host->last - host->first < LONGEST_TWIN
                               ? find_host_call(file, code_of(file, *host), &rest)
                               : NULL;
        list_each (const IfArm, arm, arms) {
            if (!call || arm == host || arm->last - arm->first > LONGEST_ARM ||
                !stands_alone(file, call, rest, code_of(file, *arm)))
                continue;
            size_t start = source_text_line_start(file->text, host->first);
            const char *name = strstr(file->text->bytes + start,
                                      string_slice(file->arena, call, strcspn(call, "(")));
            Location location = source_text_locate(
                file->text, file->path, name ? (size_t)(name - file->text->bytes) : start,
                strcspn(call, "("));
            const IrRemark *twin = arena_new(file->arena, IrRemark, call, location, arm->first);
            list_each (const IrInstruction *const, each, &file->calls)
                if ((*each)->location.line >= arm->first && (*each)->location.line <= arm->last)
                    editable(*each)->host_twin = twin;
        }
    }
}

static void read_file(RemarkFile *file)
{
    LIST(IfArmList) open = {0};
    bool has_annotations = strstr(file->text->bytes, MARK) != NULL;
    for (uint32_t number = 1; number <= file->text->line_starts.count; number++) {
        const char *start =
            after_blanks(file->text->bytes + source_text_line_start(file->text, number));
        const char *directive = *start == '#' ? after_blanks(start + 1) : "";
        bool begins = string_starts_with(directive, "if"),
             ends = string_starts_with(directive, "endif");
        if (has_annotations)
            read_annotation(file, number);
        if (begins)
            list_push(file->arena, &open, (IfArmList){0});
        if (!open.count || !(begins || ends || string_starts_with(directive, "el")))
            continue;
        IfArmList *arms = &open.items[open.count - 1];
        if (arms->count)
            arms->items[arms->count - 1].last = number - 1;
        if (ends)
            pair_arms(file, &open.items[--open.count]);
        else
            list_push(file->arena, arms, (IfArm){number + 1, number});
    }
}

void unit_read_remarks(Arena *arena, IrUnit *unit)
{
    SourceTexts texts = {.by_path.arena = arena};
    Table by_path = {.arena = arena};
    LIST(RemarkFile *) files = {0};
    list_each (IrFunction *const, function, &unit->functions)
        list_each (const IrBlock, block, &(*function)->blocks)
            list_each (const IrInstruction, step, &block->instructions) {
                const char *path = step->location.file;
                if (step->kind != IR_CALL || !path)
                    continue;
                RemarkFile *file = table_get(&by_path, path);
                if (!file) {
                    file = arena_new(arena, RemarkFile, arena, unit, path,
                                     .text = source_text(&texts, path));
                    table_put(&by_path, path, file);
                    list_push(arena, &files, file);
                }
                list_push(arena, &file->calls, step);
            }
    list_each (RemarkFile *const, file, &files)
        if ((*file)->text)
            read_file(*file);
}
