// The front end from start to finish: survey the text, parse, repair and parse again, lower, and
// account for every cuBLAS call.
#include "analyzer/clang/clang.h"

#include "analyzer/clang/directives/hooks.h"
#include "analyzer/clang/parse/dependencies.h"
#include "analyzer/clang/parse/relocate.h"
#include "analyzer/clang/parse/unread.h"
#include "analyzer/clang/repair/repair.h"
#include "common/text.h"

#include <stdio.h>
#include <stdlib.h>

enum { PARSE_LIMIT = 10 };

// For maintainers: see docs/sources.md.
static void trace(const Parser *parser, int round)
{
    const char *path = getenv("CUBLAS_TIDY_TRACE");
    FILE *log = path ? fopen(path, "ae") : NULL;
    if (!log)
        return;
    fprintf(log, "%s: parse %d\n%s%s", parser->project->main->path, round,
            parser->precompiled_prelude, parser->guesses ? parser->guesses : "");
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(parser->unit);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); i++)
        fprintf(log, "%s\n",
                string_from_clang(parser->arena,
                                  clang_formatDiagnostic(clang_getDiagnosticInSet(all, i),
                                                         clang_defaultDiagnosticDisplayOptions())));
    fclose(log);
}

static bool parse_and_repair(Parser *parser, Repairs *repairs, Directives *directives)
{
    for (int round = 1;; round++) {
        directives_rewrite(directives, parser->configuration.survey);
        if (!parser_run(parser))
            return false;
        trace(parser, round);
        if (round == PARSE_LIMIT || !repairs_try(repairs))
            return true;
    }
}

Lowered clang_read(Arena *arena, const Source *source)
{
    Lowered result = {0};
    Project *project = project_open(arena, source, &result.error);
    if (!project)
        return result;
    Parser parser = {.arena = arena,
                     .project = project,
                     .configuration = configuration_choose(project, source),
                     .cache_folder = source->cache_folder};
    Directives directives = {.arena = arena, .rewritten.arena = arena, .declared.arena = arena};
    Repairs *repairs = repairs_begin(&parser);
    if (parse_and_repair(&parser, repairs, &directives)) {
        IrUnit *unit = arena_new(arena, IrUnit, .path = source->path,
                                 .missing_headers = parser_missing_headers(&parser),
                                 .assumed_macros = parser.configuration.assumed);
        lower_unit(arena, parser.unit, parser.precompiled.files_read, directive_hooks(&directives),
                   unit);
        unit_relocate(project, unit);
        repairs_finish(repairs, unit);
        unit_list_unread_calls(parser.configuration.survey, unit);
        dependencies_list(&parser, &result);
        result.unit = unit;
    } else {
        result.error = "libclang could not parse it";
    }
    parser_close(&parser);
    return result;
}
