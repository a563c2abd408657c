// The readers of the reporting policy: the configuration, the baseline, and comments.
#include "analyzer/ir/annotation.h"
#include "analyzer/report/settings/config.h"
#include "analyzer/report/suppress/baseline.h"
#include "analyzer/report/suppress/nolint.h"
#include "common/text.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena *arena = arena_create();
    const char *bytes = string_slice(arena, (const char *)data, size);

    Config config = config_default();
    config.path = config.folder = "/top";
    config_parse(arena, &config, bytes, size);
    list_each (const char *, pattern, &config.excludes)
        path_matches(arena, *pattern, "../src/a.c");

    baseline_parse(arena, "/top", bytes, size);
    annotation_parse(arena, bytes, &(IrUnit){.is_fortran = size % 2});

    const SourceText *text = source_text_from(arena, bytes, size);
    const char *const names[] = {"a.c", "a.f", "a.f90"};
    for (size_t i = 0; i < LENGTH(names); i++) {
        const Nolints *nolints = nolints_read(arena, names[i], text);
        for (uint32_t line = 0; line <= text->line_starts.count + 1; line++)
            nolints_silence(nolints, RULE_HANDLE, line, &(Note){0});
    }
    arena_destroy(arena);
    return 0;
}
