// A shard reads the files that it owns and all that they use. So a fault is always found by the
// shard that owns its outermost caller, and may be found by others too.
#include "analyzer/driver/shard.h"

#include "analyzer/driver/work/results.h"
#include "common/text.h"

#include <inttypes.h>

bool shard_owns(const Readings *readings, const char *path)
{
    const File *file = path ? tree_file(readings->tree, path) : NULL;
    return !file || !file->host || file->is_owned;
}

static const char *identity_of(Arena *arena, const Finding *finding)
{
    return string_format(arena, "%s %s:%" PRIu32 " %s:%" PRIu32, finding->rule,
                         finding->location.file, finding->location.offset, finding->call.file,
                         finding->call.offset);
}

void shard_filter(Arena *arena, const Readings *readings, const AnalysisOptions *analysis_options,
                  const Options *options, FindingList *findings)
{
    bool owns_all = true;
    list_each (const Finding, finding, findings)
        owns_all = owns_all && shard_owns(readings, finding->location.file);
    if (owns_all)
        return;

    // A finding in another's file is ours only if it takes one of our files to see it.
    UnitList others = {0};
    list_each (const Reading, reading, &readings->readings)
        if (!reading->is_owned && reading->lowered.unit)
            list_push(arena, &others, reading->lowered.unit);
    FindingList theirs =
        results_of(arena, readings, others, analysis_options, options).analysis.findings;
    Table seen_by_others = {.arena = arena};
    list_each (Finding, finding, &theirs)
        table_put(&seen_by_others, identity_of(arena, finding), finding);
    size_t kept = 0;
    list_each (const Finding, finding, findings) {
        if (shard_owns(readings, finding->location.file) ||
            !table_get(&seen_by_others, identity_of(arena, finding)))
            findings->items[kept++] = *finding;
    }
    findings->count = kept;
}
