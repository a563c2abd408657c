// The front end from start to finish: survey the text, parse, repair and parse again, lower, and
// account for every cuBLAS call.
#include "analyzer/frontend/c/host/clang.h"

#include "analyzer/frontend/c/directives/hooks.h"
#include "analyzer/frontend/c/parse/relocate.h"
#include "analyzer/frontend/c/parse/stand_ins.h"
#include "analyzer/frontend/c/parse/trace.h"
#include "analyzer/frontend/c/parse/trials.h"
#include "analyzer/frontend/c/parse/unread.h"
#include "analyzer/frontend/c/repair/repair.h"
#include "analyzer/frontend/c/text/limits.h"
#include "analyzer/frontend/c/text/unused.h"
#include "common/text.h"

#include <stdlib.h>
#include <string.h>

enum { PARSE_LIMIT = 10 };

static void trace_parse(const Parser *parser, int round)
{
    if (!trace_is_on())
        return;
    Text text = {.arena = parser->arena};
    text_printf(&text, "%s%s", parser->precompiled_prelude, parser->guesses ? parser->guesses : "");
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(parser->unit);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); i++)
        text_printf(&text, "%s\n",
                    string_from_clang(parser->arena, clang_formatDiagnostic(
                                                         clang_getDiagnosticInSet(all, i),
                                                         clang_defaultDiagnosticDisplayOptions())));
    trace("%s: parse %d\n%s", parser->project->main->path, round, text_string(&text));
}

// Whether there is a cause, which then goes to the trace.
static bool falls_back(const Parser *parser, const char *cause)
{
    if (cause)
        trace("%s: needs the installed libraries%s: %s\n", parser->project->main->path,
              parser->project->libraries == LIBRARIES_USUAL ? ", and no extra header" : "", cause);
    return cause != NULL;
}

// The first of clang's errors that has the words, or NULL.
static const char *error_with(const Parser *parser, const char *words)
{
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(parser->unit);
    for (unsigned i = 0, count = clang_getNumDiagnosticsInSet(all); i < count; i++) {
        const char *message = diagnostic_message(parser->arena, clang_getDiagnosticInSet(all, i));
        if (strstr(message, words))
            return message;
    }
    return NULL;
}

typedef enum {
    PARSE_DONE,
    PARSE_FAILED,
    PARSE_NEEDS_OTHER_LIBRARIES,
    PARSE_NEEDS_ALL_FUNCTIONS,
} ParseOutcome;

static ParseOutcome parse_and_repair(Parser *parser, Repairs *repairs, Directives *directives)
{
    for (int round = 1;; round++) {
        directives_rewrite(directives, parser->configuration.survey);
        if (!parser_run(parser))
            return PARSE_FAILED;
        trace_parse(parser, round);
        if (parser->has_deleted_functions && error_with(parser, "deleted function"))
            return PARSE_NEEDS_ALL_FUNCTIONS;
        bool has_stand_ins = project_uses_cxx_stand_ins(parser->project);
        const char *cause = has_stand_ins ? stand_ins_shortfall(parser->arena, parser->unit,
                                                                parser_missing_headers(parser))
                                          : NULL;
        if (!cause && round < PARSE_LIMIT && repairs_try(repairs))
            continue;
        if (!cause && has_stand_ins)
            cause = stand_ins_suspect_error(parser->arena, parser->configuration.survey,
                                            parser->unit, parser->guesses);
        if (parser->project->libraries == LIBRARIES_USUAL)
            cause =
                usual_headers_clash(parser->configuration.survey, parser->unit, parser->guesses);
        return falls_back(parser, cause) ? PARSE_NEEDS_OTHER_LIBRARIES : PARSE_DONE;
    }
}

static StringList files_read_by(const Parser *parser)
{
    StringList paths = {0};
    list_each (SourceFile *const, file, &parser->project->files)
        list_push(parser->arena, &paths, (*file)->path);
    list_each (const Inclusion, inclusion, &parser->inclusions)
        if (!string_starts_with(inclusion->path, VIRTUAL_FOLDER))
            list_push(parser->arena, &paths, inclusion->path);
    strings_append(parser->arena, &paths, parser->precompiled.manifest.files_read);
    return paths;
}

static LibraryFiles library_files(const Parser *parser)
{
    Table *built_in = arena_new(parser->arena, Table, .arena = parser->arena);
    list_each (const struct CXUnsavedFile, file, &parser->invocation.files)
        if (string_starts_with(file->Filename, VIRTUAL_FOLDER))
            table_put(built_in, file->Filename, (void *)file->Contents);
    return (LibraryFiles){parser->precompiled.manifest.files_read, built_in};
}

static Lowered read_source(Arena *arena, const Source *source, Libraries libraries)
{
    Lowered result = {0};
    Project *project = project_open(arena, source, &result.error);
    if (!project)
        return result;
    project->libraries = libraries;
    Parser parser = {.arena = arena,
                     .project = project,
                     .configuration = configuration_choose(project, source),
                     .cache_folder = source->cache_folder};
    result.error = survey_overlong_expression(parser.configuration.survey);
    if (result.error)
        return result;
    if (project_uses_cxx_stand_ins(project) &&
        falls_back(&parser, stand_ins_foreseen_shortfall(parser.configuration.survey)))
        return read_source(arena, source, LIBRARIES_USUAL);
    parser.has_deleted_functions =
        source->wanted_functions && project->language != LANGUAGE_C &&
        delete_unused_functions(parser.configuration.survey, *source->wanted_functions);
    Directives directives = {.arena = arena, .rewritten.arena = arena, .declared.arena = arena};
    Repairs *repairs = repairs_begin(&parser);
    // The calls in a template that is not parsed are unread, and come back here if no unit reads
    // them.
    parser.defers_templates =
        !source->untried_calls.count && repairs_foresee_slow_templates(repairs);
    ParseOutcome outcome = parse_and_repair(&parser, repairs, &directives);
    if (outcome == PARSE_NEEDS_OTHER_LIBRARIES) {
        parser_close(&parser);
        return read_source(arena, source,
                           libraries == LIBRARIES_STAND_INS ? LIBRARIES_USUAL : LIBRARIES_EXACT);
    }
    if (outcome == PARSE_NEEDS_ALL_FUNCTIONS) {
        parser_close(&parser);
        Source whole = *source;
        whole.wanted_functions = NULL;
        return read_source(arena, &whole, libraries);
    }
    if (outcome == PARSE_DONE && !parser_try_templates(&parser, source->untried_calls))
        outcome = PARSE_FAILED;
    result.error = outcome == PARSE_DONE ? error_with(&parser, "cannot open file '")
                                         : "libclang could not parse it";
    if (!result.error) {
        IrUnit *unit = arena_new(arena, IrUnit, .path = source->path,
                                 .missing_headers = parser_missing_headers(&parser),
                                 .assumed_macros = parser.configuration.assumed);
        unit->lacks_only_libraries =
            survey_takes_for_libraries(parser.configuration.survey, unit->missing_headers);
        // A compile command says what is defined, except by a header that is missing.
        if (source->may_assume_macros || unit->missing_headers.count)
            unit->undefined_macros = survey_undefined_macros(parser.configuration.survey);
        if (source->may_assume_macros)
            unit->other_configurations = configuration_others(project, parser.configuration);
        lower_unit(arena, parser.unit, library_files(&parser), directive_hooks(&directives), unit);
        unit_relocate(project, unit);
        repairs_finish(repairs, unit);
        unit_list_unread_calls(parser.configuration.survey, unit);
        result.files_read = files_read_by(&parser);
        result.paths_consulted = parser_dependencies(&parser);
        if (result.paths_consulted.count && source->flags.toolkit) // which may not be installed yet
            list_push(arena, &result.paths_consulted,
                      string_format(arena, "%s/include", source->flags.toolkit));
        result.unit = unit;
    }
    parser_close(&parser);
    return result;
}

Lowered clang_read(Arena *arena, const Source *source)
{
    unsaved_use(source->unsaved);
    // The source's flags have these folders, and say what kind each is to be.
    unsetenv("CPATH");
    unsetenv("C_INCLUDE_PATH");
    unsetenv("CPLUS_INCLUDE_PATH");
    return read_source(arena, source,
                       clang_must_use_installed_libraries() ? LIBRARIES_EXACT
                                                            : LIBRARIES_STAND_INS);
}
