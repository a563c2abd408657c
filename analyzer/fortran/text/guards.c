// A set of macros is assumed if, over the whole tree, it brings more mentions of cuBLAS into view
// than it hides, and reaches no `#error`. Smaller sets are tried first.
#include "analyzer/fortran/text/guards.h"

#include "analyzer/fortran/text/words.h"
#include "common/text.h"

enum { LARGEST_SET = 3, MOST_TRIALS = 256 };

typedef struct {
    Corpus *corpus;
    const ReadOptions *options;
    Scan *scans;
    size_t count;
    StringList assumed;
    Table tried;
} Search;

static bool consults_any(const Scan *scan, const StringList *macros)
{
    list_each (const char *const, name, macros)
        if (strings_contain(&scan->undefined, *name))
            return true;
    return false;
}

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
        for (const Token *token = statement->tokens; token->kind != TOKEN_END; token++)
            if (token->kind == TOKEN_NAME && strstr(token->text, "cublas"))
                return true;
    return false;
}

static int64_t gain_in(const Search *search, size_t file, const StringList *assumed)
{
    Corpus scratch = corpus_make(arena_create());
    Scan trial = scan_file(&scratch, &search->options[file], assumed);
    int64_t gain = cost_of(&search->scans[file]) - cost_of(&trial);
    arena_destroy(scratch.arena);
    return gain;
}

static bool try_assuming(Search *search, size_t file, const StringList *macros)
{
    Arena *arena = search->corpus->arena;
    StringList assumed = {0};
    list_each (const char *const, name, &search->assumed)
        list_push(arena, &assumed, *name);
    Text key = {.arena = arena};
    text_printf(&key, "%zu %zu", file, assumed.count);
    list_each (const char *const, name, macros) {
        strings_add_once(arena, &assumed, *name);
        text_printf(&key, " %s", *name);
    }
    if (assumed.count == search->assumed.count || table_get(&search->tried, text_string(&key)) ||
        search->tried.count >= MOST_TRIALS)
        return false;
    table_put(&search->tried, text_string(&key), search);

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

    search->assumed = assumed;
    for (size_t i = 0; i < search->count; i++)
        if (consults_any(&search->scans[i], macros))
            search->scans[i] = scan_file(search->corpus, &search->options[i], &assumed);
    return true;
}

static bool try_to_reveal(Search *search, size_t file, const StringList *candidates)
{
    for (int size = 1; size <= LARGEST_SET; size++) {
        for (unsigned set = 1; set < 1U << candidates->count; set++) {
            if (__builtin_popcount(set) != size)
                continue;
            const char *names[LARGEST_SET];
            StringList macros = {.items = names};
            for (size_t i = 0; i < candidates->count; i++)
                if (set >> i & 1)
                    names[macros.count++] = candidates->items[i];
            if (try_assuming(search, file, &macros))
                return true;
        }
    }
    return false;
}

static bool reveal_something(Search *search, size_t file)
{
    list_each (const HiddenWord, hidden, &search->scans[file].hidden)
        if (try_to_reveal(search, file, &hidden->candidates))
            return true;
    return false;
}

static bool names_cublas(Corpus *corpus, const char *path)
{
    const char *error;
    const File *file = corpus_open(corpus, path, &error);
    return file && strcasestr(file->bytes, "cublas");
}

Scan *scan_behind_guards(Corpus *corpus, const ReadOptions *options, size_t count)
{
    Search search = {.corpus = corpus,
                     .options = options,
                     .scans = arena_array(corpus->arena, Scan, count),
                     .count = count,
                     .tried = {.arena = corpus->arena}};
    // The few files that name cuBLAS go first, so that the others are mostly scanned only once.
    for (int is_last_round = 0; is_last_round <= 1; is_last_round++) {
        for (size_t i = 0; i < count; i++)
            if (!search.scans[i].files_read.count &&
                (is_last_round || names_cublas(corpus, options[i].path)))
                search.scans[i] = scan_file(corpus, &options[i], &search.assumed);
        for (size_t i = 0; i < count; i++)
            while (options[i].may_guess && reveal_something(&search, i)) {
            }
    }
    return search.scans;
}
