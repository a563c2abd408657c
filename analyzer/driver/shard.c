// Each finding must be reported by exactly one shard. A shard reads the files that it owns and all
// that they use, so the shard that owns a fault's outermost caller always finds it, and others may
// too. Among the shards that find it, the owner of the finding's file reports it, or else the one
// with the lowest number.
#include "analyzer/driver/shard.h"

#include "analyzer/driver/options/messages.h"
#include "analyzer/driver/tree/plan.h"
#include "analyzer/driver/work/results.h"
#include "common/text.h"

#include <inttypes.h>

typedef struct {
    Arena *arena;
    const Inputs *inputs;
    Tree *tree;
    const AnalysisOptions *analysis_options;
    const Options *options;
    Table others; // by number
} Shards;

// What is known of another shard. Each part is computed when first needed.
typedef struct {
    bool *reads;     // by the index of the file
    Table *findings; // by identity; NULL until needed
} OtherShard;

bool shard_owns(const Translations *translations, const char *path)
{
    const File *file = path ? tree_file(translations->tree, path) : NULL;
    return !file || !plan_owner(file) || file->is_owned;
}

static const char *identity_of(Arena *arena, const Finding *finding)
{
    return string_format(arena, "%s %s:%" PRIu32, finding->rule, finding->location.file,
                         finding->location.offset);
}

static bool *files_read_by(const Tree *tree, size_t number)
{
    bool *reads = arena_array(tree->arena, bool, tree->files.count);
    const bool *is_needed = plan_files_of_shard(tree, number);
    list_each (File *const, file, &tree->files)
        for (size_t i = 0; is_needed[(*file)->index] && i < (*file)->visible.count; i++)
            reads[(*file)->visible.items[i]] = true;
    return reads;
}

// Runs another shard's analysis to learn its findings. Errors are left for that shard to report.
static Table *findings_of(const Shards *shards, size_t number)
{
    Arena *arena = shards->arena;
    say_verbosely(shards->options, "doing shard %zu too, which may have the same findings", number);
    Options options = *shards->options;
    options.shard.number = number;
    options.is_quiet = true;
    Translations translations = units_read(arena, shards->inputs, &options);
    FindingList findings =
        results_of(arena, &translations, NULL, shards->analysis_options, &options)
            .analysis.findings;
    Table *identities = arena_new(arena, Table, .arena = arena);
    list_each (Finding, finding, &findings)
        table_put(identities, identity_of(arena, finding), finding);
    return identities;
}

static bool is_found_by(Shards *shards, size_t number, const File *file, const Finding *finding)
{
    OtherShard *other = table_find(&shards->others, &number, sizeof number);
    if (!other) {
        other = arena_new(shards->arena, OtherShard, .reads = files_read_by(shards->tree, number));
        table_insert(&shards->others, &number, sizeof number, other);
    }
    if (!other->reads[file->index])
        return false;
    if (!other->findings)
        other->findings = findings_of(shards, number);
    return table_get(other->findings, identity_of(shards->arena, finding)) != NULL;
}

static bool is_ours(Shards *shards, const Finding *finding)
{
    const char *path = finding->location.file;
    const File *file = path ? tree_file(shards->tree, path) : NULL;
    if (!file || file->is_owned)
        return true;
    if (plan_owner(file) && is_found_by(shards, plan_owner(file), file, finding))
        return false;
    for (size_t number = 1; number < shards->options->shard.number; number++)
        if (is_found_by(shards, number, file, finding))
            return false;
    return true;
}

void shard_filter(const Inputs *inputs, const Translations *translations,
                  const AnalysisOptions *analysis_options, const Options *options,
                  FindingList *findings)
{
    Arena *arena = translations->tree->arena;
    Shards shards = {
        arena, inputs, translations->tree, analysis_options, options, .others.arena = arena};
    list_keep(const Finding, finding, findings, is_ours(&shards, finding));
}
