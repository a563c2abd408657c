// Any bytes as the cache's files: a precompiled header's manifest, a report cache, an entry.
#include "analyzer/driver/work/cache.h"
#include "analyzer/driver/work/report_cache.h"
#include "analyzer/frontend/c/parse/manifest.h"
#include "common/file.h"
#include "tests/fuzz/folder.h"
#include "tests/fuzz/fuzz.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static bool are_equal(Bytes a, Bytes b)
{
    size_t size = (size_t)(a.end - a.next);
    return size == (size_t)(b.end - b.next) && (!size || memcmp(a.next, b.next, size) == 0);
}

// What is written for the paths that were found in the text must hold, for that header only.
static void as_manifest(Arena *arena, const char *text)
{
    int header = memfd_create("header", MFD_CLOEXEC);
    Manifest manifest;
    if (write(header, "pch", 3) != 3)
        abort();
    manifest_read(arena, text, header, &manifest); // it may hold: libFuzzer learns the checksum
    manifest.files_read.count = 0;
    bool is_steady = true; // what exists may change meanwhile
    list_each (const char *const, path, &manifest.paths_consulted)
        is_steady &= access(*path, F_OK) != 0;
    text = manifest_write(arena, &manifest, header, file_time_now());
    if (is_steady && (!manifest_read(arena, text, header, &manifest) ||
                      write(header, "!", 1) != 1 || manifest_read(arena, text, header, &manifest)))
        abort();
    close(header);
}

static void as_report_cache(Arena *arena, Bytes bytes)
{
    ReportCache report_cache = {.by_key.arena = arena}, again = report_cache;
    report_cache_load(&report_cache, bytes);
    list_each (CachedReport *const, report, &report_cache.reports)
        report_cache_find(&report_cache, (*report)->key)->is_current = true;
    report_cache_load(&again, report_cache_save(arena, &report_cache));
    if (again.reports.count != report_cache.reports.count)
        abort();
}

// An entry gives back what was put there, and nothing once it has been overwritten.
static void as_entry(Arena *arena, Bytes bytes)
{
    static Cache *cache;
    if (!cache)
        cache = cache_open(arena_create(), fuzz_folder(), "");
    const Hash run_key = {1, 2}, inputs = {3, 4};
    cache_store_reports(cache, run_key, inputs, bytes);
    glob_t entries;
    if (!are_equal(cache_load_reports(cache, arena, run_key, inputs), bytes) ||
        glob(string_format(arena, "%s/*", cache_folder(cache)), 0, NULL, &entries) != 0 ||
        !file_replace(entries.gl_pathv[0], bytes.next, (size_t)(bytes.end - bytes.next)) ||
        cache_load_reports(cache, arena, run_key, inputs).next)
        abort();
    globfree(&entries);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena *arena = arena_create();
    const char *text = string_slice(arena, (const char *)data, size);
    as_manifest(arena, text);
    as_report_cache(arena, (Bytes){(const char *)data, (const char *)data + size});
    as_entry(arena, (Bytes){text, text + size});
    arena_destroy(arena);
    return 0;
}
