// Headers that cannot be found, and headers that a fragment forgot to include.
#include "analyzer/frontend/c/repair/state.h"

#include "analyzer/frontend/c/host/headers.h"
#include "analyzer/frontend/c/text/call_sites.h"
#include "common/text.h"

#include <string.h>

static void drop_include(Repairs *repairs, SourceFile *file, const ControlLine *line,
                         const char *name)
{
    repairs_change(repairs, file, line->start, line->end, "");
    if (survey_is_active(repairs->parser->configuration.survey, file, line->keyword))
        strings_add_once(repairs->arena, &repairs->parser->dropped_headers, name);
}

static void note_optional_headers(Arena *arena, const SourceFile *file, Table *optional)
{
    list_each (const ControlLine, line, &file->controls)
        for (const Token *token = line->keyword; token->kind; token++) {
            bool is_test = token_spells(token, "__has_include") && token_spells(token + 1, "(");
            const char *name = is_test ? header_name(arena, token + 2) : NULL;
            if (name)
                table_put(optional, name, optional);
        }
}

// Gives clang an empty file for each missing header, since after "file not found" it instantiates
// no more templates.
void stub_unknown_headers(Repairs *repairs)
{
    Parser *parser = repairs->parser;
    const Survey *survey = parser->configuration.survey;
    Table passed = {.arena = repairs->arena};
    list_each (Visit *, visit, &survey->visits)
        note_optional_headers(repairs->arena, (*visit)->file, &passed);
    list_each (Visit *, visit, &survey->visits)
        list_each (const ControlLine, line, &(*visit)->file->controls) {
            const Include *include = line->include;
            if (include && include->kind == INCLUDE_UNREADABLE)
                drop_include(repairs, (*visit)->file, line, include->name);
            if (include && include->kind == INCLUDE_UNKNOWN &&
                table_add_string(&passed, include->name))
                list_push(repairs->arena, &parser->empty_headers, include->name);
        }
}

void repair_missing_header(Repairs *repairs, const ParseError *error)
{
    if (!strstr(error->message, "' file not found"))
        return;

    if (strings_add_once(repairs->arena, &repairs->parser->empty_headers, error->name))
        repairs->has_changed = true;
    else if (error->file)
        list_each (const ControlLine, line, &error->file->controls)
            if (line->start <= error->place && error->place < line->end)
                drop_include(repairs, error->file, line, error->name);
}

// The stand-in for HIP turns `hipFree` into `cudaFree`. A project's `#define cudaFree hipFree`
// turns that back into a name that nothing declares, so such lines are dropped.
void repair_circular_hip_macros(Repairs *repairs, const ParseError *error)
{
    if (repairs->has_changed || !error_is_undeclared_name(error) ||
        !string_starts_with(error->name, "hip"))
        return;
    list_each (Visit *const, visit, &repairs->parser->configuration.survey->visits)
        list_each (const ControlLine, line, &(*visit)->file->controls) {
            const Token *word = line->keyword;
            if (token_spells(word, "define") && word[1].kind &&
                token_starts_with(word + 2, "hip") && !word[3].kind &&
                hip_stand_in_renames(repairs->arena, word + 2, word + 1))
                repairs_change(repairs, (*visit)->file, line->start, line->end, "");
        }
}

void repairs_imply_header(Repairs *repairs, const char *header)
{
    Parser *parser = repairs->parser;
    if (!header || (parser->project->language == LANGUAGE_C && header_is_cxx(header)))
        return;
    // The stand-in for the C++ library is always there, and includes most of C's.
    if (project_uses_cxx_stand_ins(parser->project) && header_is_standard(header) &&
        !word_is_among(header, "assert.h float.h"))
        return;
    // The two cuBLAS APIs give different meanings to the same names.
    const char *rival = string_equal(header, "cublas.h")      ? "cublas_v2.h"
                        : string_equal(header, "cublas_v2.h") ? "cublas.h"
                                                              : NULL;
    list_each (const LibraryInclude, library, &parser->configuration.survey->library_includes)
        if (string_equal(library->include->name, header) ||
            string_equal(library->include->name, rival))
            return;
    if (strings_contain(&parser->implied_headers, rival))
        return;
    repairs->has_changed |= strings_add_once(repairs->arena, &parser->implied_headers, header);
}

// Much code gets `assert` by way of some other header, which here is missing or a stand-in.
void foresee_assert(Repairs *repairs)
{
    const Survey *survey = repairs->parser->configuration.survey;
    if (macros_find(&survey->macros, tokens_of(repairs->arena, "assert")))
        return;
    bool is_called = false;
    list_each (Visit *, visit, &survey->visits)
        for (const Token *token = (*visit)->file->code; token->kind; token++) {
            if (!token_spells(token, "assert"))
                continue;
            if (!token_spells(token + 1, "(") || !token_is_among(token - 1, "; { } ) : else"))
                return; // the project may have its own
            is_called |= branch_is_active((*visit)->branches[token->section]);
        }
    if (is_called)
        repairs_imply_header(repairs, "assert.h");
}

static const char *header_for(const Token *name)
{
    const char *header = header_of_c_name(name);
    const Routine *routine = header ? NULL : routine_at(name);
    if (!routine)
        return header;
    return routine->api == API_LEGACY ? "cublas.h" : routine->library->header;
}

// Adds at once all the headers that the file's names call for. Adding one for each error would cost
// a parse, and a new precompiled header, each time.
static void imply_all_headers(Repairs *repairs, const SourceFile *file)
{
    for (const Token *token = repairs_outline(repairs, file)->code; token->kind; token++) {
        if (token_spells(token, "std") && token_spells(token + 1, "::"))
            repairs_imply_header(repairs, header_of_std_name(token + 2));
        else if (token_is_among(
                     token,
                     "cu* CUBLAS_* CUSOLVER_* hip* HIPBLAS_* Cblas* thrust malloc printf fprintf"))
            repairs_imply_header(repairs, header_for(token));
    }
}

void repair_missing_include(Repairs *repairs, const ParseError *error)
{
    const Token *name = tokens_of(repairs->arena, error->name);
    size_t implied = repairs->parser->implied_headers.count;
    if (!error->file)
        return;
    if (error_is_undeclared_name(error) && token_spells(name, "std")) {
        imply_all_headers(repairs, error->file);
    } else if (error_is_undeclared_name(error)) {
        // Only a call in the text shows which of the two APIs a routine's name is from.
        TokenUseList uses = repairs_uses(repairs, error->name);
        repairs_imply_header(repairs, header_for(uses.count ? uses.items[0].token : name));
    } else if (error_says(error, "no ") && string_equal(error->scope, "std")) {
        repairs_imply_header(repairs, header_of_std_name(name));
    } else if (error_says(error, "implicit instantiation of undefined template 'std::")) {
        repairs_imply_header(repairs, header_of_std_name(name + 2));
    }
    if (implied == 0 && repairs->parser->implied_headers.count > 0)
        imply_all_headers(repairs, error->file);
}
