// A set of macros is assumed if, over the whole tree, it brings more mentions of cuBLAS into view
// than it hides, and reaches no `#error`. Smaller sets are tried first.
#include "analyzer/frontend/fortran/text/guards.h"

#include "common/source/guard_search.h"
#include "rules/libraries.h"

enum { LARGEST_SET = 3, MOST_TRIALS = 256 };

typedef struct {
    GuardSearch guards;
    Corpus *corpus;
    const Source *sources;
    Scan *scans;
    size_t count;
    size_t file; // the index of the file whose hidden calls are being looked for
    Table tried;
} Search;

static bool consults_any(const Scan *scan, const StringList *macros)
{
    list_each (const char *const, name, macros)
        if (strings_contain(&scan->undefined, *name))
            return true;
    return false;
}

// How much of cuBLAS a scan leaves hidden. A hidden call weighs more than another mention.
static int64_t cost_of(const Scan *scan)
{
    enum { CALL = 4, ERROR = 1 << 20 };
    int64_t cost = scan->reaches_error ? ERROR : 0;
    list_each (const HiddenWord, hidden, &scan->hidden)
        cost += hidden->is_called ? CALL : 1;
    return cost;
}

static bool shows_cublas(const Scan *scan)
{
    list_each (const Statement, statement, &scan->statements)
        for (const FortranToken *token = statement->tokens; token->kind != TOKEN_END; token++)
            if (token->kind == TOKEN_NAME && name_mentions_a_library(token->text))
                return true;
    return false;
}

static int64_t gain_in(const Search *search, size_t file, const StringList *assumed)
{
    Corpus scratch = corpus_make(arena_create());
    Scan trial = scan_file(&scratch, &search->sources[file], assumed);
    int64_t gain = cost_of(&search->scans[file]) - cost_of(&trial);
    arena_destroy(scratch.arena);
    return gain;
}

static bool try_assuming(GuardSearch *guards, const StringList *trial)
{
    Search *search = (Search *)guards;
    size_t file = search->file, known = guards->assumed.count;
    StringList assumed = *trial;
    const StringList *macros = &(StringList){trial->items + known, trial->count - known, 0};
    const char *key = string_format(guards->arena, "%zu %zu %s", file, known,
                                    strings_join(guards->arena, *macros, " "));
    bool has_new_macro = false;
    list_each (const char *const, name, macros)
        has_new_macro |= !strings_contain(&guards->assumed, *name);
    if (!has_new_macro || !table_add_string(&search->tried, key))
        return false;
    guards->trials_left--;

    int64_t gain = gain_in(search, file, &assumed);
    if (gain <= 0)
        return false;
    for (size_t i = 0; i < search->count; i++) {
        const Scan *scan = &search->scans[i];
        if (i != file && consults_any(scan, macros) && (scan->hidden.count || shows_cublas(scan)))
            gain += gain_in(search, i, &assumed);
    }
    if (gain <= 0)
        return false;

    for (size_t i = 0; i < search->count; i++)
        if (consults_any(&search->scans[i], macros))
            search->scans[i] = scan_file(search->corpus, &search->sources[i], &assumed);
    return true;
}

static bool reveal_something(Search *search, size_t file)
{
    search->file = file;
    list_each (const HiddenWord, hidden, &search->scans[file].hidden)
        if (guard_search_try(&search->guards, hidden->candidates, LARGEST_SET))
            return true;
    return false;
}

static bool file_mentions_a_library(Corpus *corpus, const char *path)
{
    const char *error;
    const CorpusFile *file = corpus_open(corpus, path, &error);
    return file && name_mentions_a_library(file->bytes);
}

Scan *scan_behind_guards(Corpus *corpus, const Source *sources, size_t count)
{
    Search search = {
        .guards = {corpus->arena, .trials_left = MOST_TRIALS, .is_better = try_assuming},
        .corpus = corpus,
        .sources = sources,
        .scans = arena_array(corpus->arena, Scan, count),
        .count = count,
        .tried = {.arena = corpus->arena}};
    // The few files that name cuBLAS go first, so that the others are mostly scanned only once.
    for (int is_last_round = 0; is_last_round <= 1; is_last_round++) {
        for (size_t i = 0; i < count; i++)
            if (!search.scans[i].files_read.count &&
                (is_last_round || file_mentions_a_library(corpus, sources[i].path)))
                search.scans[i] = scan_file(corpus, &sources[i], &search.guards.assumed);
        for (size_t i = 0; i < count; i++)
            while (sources[i].may_assume_macros && reveal_something(&search, i)) {
            }
    }
    return search.scans;
}
