#include "analyzer/ir/annotation.h"

#include "common/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    Arena *arena;
    const char *text, *at;
    bool is_fortran;
    Annotation *annotation;
} AnnotationParser;

static bool fail(AnnotationParser *parser, const char *message)
{
    if (!parser->annotation->error) {
        parser->annotation->error = message;
        parser->annotation->error_offset = (size_t)(parser->at - parser->text);
    }
    return false;
}

static void skip_blanks(AnnotationParser *parser)
{
    parser->at += strspn(parser->at, " \t");
}

static bool take(AnnotationParser *parser, const char *token)
{
    skip_blanks(parser);
    bool is_there = string_starts_with(parser->at, token);
    parser->at += is_there ? strlen(token) : 0;
    return is_there;
}

// `w`, `layer->w`, `net%w`. NULL if there is none.
static const char *take_name(AnnotationParser *parser)
{
    skip_blanks(parser);
    const char *start = parser->at;
    if (!is_identifier_character(*start) || isdigit((unsigned char)*start))
        return NULL;
    while (is_identifier_character(*parser->at) || *parser->at == '.' || *parser->at == '%' ||
           string_starts_with(parser->at, "->"))
        parser->at += *parser->at == '-' ? 2 : 1;
    char *name = string_slice(parser->arena, start, (size_t)(parser->at - start));
    for (char *letter = name; *letter && parser->is_fortran; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return name;
}

static bool has_index(const Tensor *tensor, int index)
{
    for (int i = 0; i < tensor->rank; i++)
        if (tensor->indices[i] == index)
            return true;
    return false;
}

static bool take_index(AnnotationParser *parser, Tensor *tensor)
{
    Annotation *annotation = parser->annotation;
    const char *name = take_name(parser);
    if (!name)
        return fail(parser, "expected the name of an index");
    int index = 0;
    while (index < annotation->index_count && !string_equal(annotation->index_names[index], name))
        index++;
    if (index == MOST_INDICES || has_index(tensor, index)) {
        parser->at -= strlen(name);
        return fail(parser, index == MOST_INDICES ? "an annotation has at most 6 indices"
                                                  : "an array cannot have the same index twice");
    }
    annotation->index_count += index == annotation->index_count;
    annotation->index_names[index] = name;
    tensor->indices[tensor->rank++] = index;
    return true;
}

// indices = "[" NAME { ( "," | "][" ) NAME } "]" | "(" NAME { "," NAME } ")". False if absent.
static bool take_indices(AnnotationParser *parser, Tensor *tensor)
{
    const char *end = take(parser, "[") ? "]" : take(parser, "(") ? ")" : NULL;
    if (!end)
        return false;
    while (take_index(parser, tensor) && (take(parser, ",") || take(parser, "][")))
        continue;
    if (!take(parser, end))
        fail(parser, *end == ']' ? "expected `,` or `]`" : "expected `,` or `)`");
    for (int i = 0, j = tensor->rank - 1; i < j && parser->is_fortran; i++, j--) {
        int first = tensor->indices[i];
        tensor->indices[i] = tensor->indices[j];
        tensor->indices[j] = first;
    }
    return true;
}

// factor = NUMBER | NAME [ indices ]
static bool take_factor(AnnotationParser *parser, AnnotationTerm *term)
{
    skip_blanks(parser);
    const char *start = parser->at;
    Tensor tensor = {.name = take_name(parser)};
    if (!tensor.name) {
        char *end = NULL;
        term->scale *= strtod(start, &end);
        if (end == start || !isfinite(term->scale))
            return fail(parser, "expected an array, a scalar or a number");
        parser->at = end + (*end == 'f');
    } else if (!take_indices(parser, &tensor)) {
        term->has_named_scale = true;
    } else if (term->tensor_count == 2) {
        parser->at = start;
        return fail(parser, "a product has at most two arrays");
    } else {
        term->tensors[term->tensor_count++] = tensor;
    }
    return true;
}

static AnnotationTerm *add_term(AnnotationParser *parser, double scale)
{
    Annotation *annotation = parser->annotation;
    if (annotation->term_count == MOST_TERMS) {
        fail(parser, "an annotation has at most three terms");
        return NULL;
    }
    annotation->terms[annotation->term_count] = (AnnotationTerm){.scale = scale};
    return &annotation->terms[annotation->term_count++];
}

// term = factor { "*" factor }
static void take_term(AnnotationParser *parser, double sign)
{
    const Annotation *annotation = parser->annotation;
    skip_blanks(parser);
    const char *start = parser->at;
    AnnotationTerm *term = add_term(parser, sign);
    while (term && take_factor(parser, term) && take(parser, "*"))
        continue;
    if (!term || annotation->error)
        return;
    const char *end = parser->at;
    parser->at = start;
    if (!term->tensor_count)
        fail(parser, "a term needs an array with its indices");
    for (int index = 0; index < annotation->index_count; index++) {
        int uses = has_index(&term->tensors[0], index) + has_index(&term->tensors[1], index);
        const char *name = annotation->index_names[index];
        if (uses == 1 && !has_index(&annotation->result, index))
            fail(parser, string_format(
                             parser->arena,
                             "the index `%s` is neither in the result nor in both factors", name));
        if (uses == 0 && term->tensor_count == 2 && has_index(&annotation->result, index))
            fail(parser, string_format(parser->arena,
                                       "the result's index `%s` is in neither factor", name));
    }
    parser->at = end;
}

// annotation = NAME indices ( "=" | "+=" | "-=" ) [ "-" ] term { ( "+" | "-" ) term }
Annotation annotation_parse(Arena *arena, const char *text, const IrUnit *unit)
{
    Annotation annotation = {0};
    AnnotationParser *parser =
        &(AnnotationParser){arena, text, text, unit->is_fortran, &annotation};
    annotation.result.name = take_name(parser);
    if (!annotation.result.name || !take_indices(parser, &annotation.result))
        fail(parser, "expected the result with its indices, as in `y[b,o] = x[b,i] * w[o,i]`");
    double sign = take(parser, "+=") ? 1 : take(parser, "-=") ? -1 : 0;
    bool accumulates = sign != 0;
    if (!accumulates && !take(parser, "="))
        fail(parser, "expected `=`, `+=` or `-=`");
    sign = accumulates ? sign : 1;
    take_term(parser, take(parser, "-") ? -sign : sign);
    while (!annotation.error && (take(parser, "+") || take(parser, "-")))
        take_term(parser, parser->at[-1] == '-' ? -sign : sign);
    if (*parser->at)
        fail(parser, "expected `*`, `+`, `-` or the end of the annotation");
    AnnotationTerm *old = accumulates ? add_term(parser, 1) : NULL;
    if (old)
        old->tensors[old->tensor_count++] = annotation.result;
    return annotation;
}
