// The cache holds pch-KEY, and beside it pch-KEY.files: a checksum of both, then a line with the
// size, time and path of each header and folder. Whatever does not match is built again.
#include "analyzer/clang/parse/precompiled.h"

#include "analyzer/clang/clang.h"
#include "analyzer/clang/parse/dependencies.h"
#include "analyzer/clang/parse/prelude.h"
#include "common/file.h"
#include "common/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#define FORMAT "cublas-tidy precompiled header 1"

enum { MANIFEST_LIMIT = 16 << 20, ROOM_NEEDED = 64 << 20 };

static const char *cache_path(const Invocation *invocation, const char *folder)
{
    Arena *arena = invocation->arena;
    Text key = {.arena = arena};
    text_printf(&key, FORMAT "\n%s", clang_environment(arena));
    bool is_relative = false;
    list_each (const char *, flag, &invocation->flags) {
        text_printf(&key, "%s\n", *flag);
        is_relative |=
            word_is_among(*flag, "-I* -isystem*") && !word_is_among(*flag, "-I/* -isystem/*");
    }
    char *current = is_relative ? getcwd(NULL, 0) : NULL;
    text_add(&key, current ? current : "");
    free(current);
    list_each (const struct CXUnsavedFile, file, &invocation->files)
        text_printf(&key, "%" PRIx64 "\n", XXH3_64bits(file->Contents, file->Length));
    XXH128_hash_t hash = XXH3_128bits(key.bytes, key.length);
    return string_format(arena, "%s/pch-%016" PRIx64 "%016" PRIx64, folder, hash.high64,
                         hash.low64);
}

// The manifest's first line. Empty if the header cannot be read.
static const char *checksum(Arena *arena, int descriptor, const char *listing)
{
    struct stat status;
    void *bytes = fstat(descriptor, &status) != 0
                      ? MAP_FAILED
                      : mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return "";
    uint64_t hash =
        XXH3_64bits_withSeed(bytes, (size_t)status.st_size, XXH3_64bits(listing, strlen(listing)));
    munmap(bytes, (size_t)status.st_size);
    return string_format(arena, FORMAT " %" PRIx64, hash);
}

static const char *listing_of(Arena *arena, StringList paths)
{
    Text text = {.arena = arena};
    list_each (const char *, path, &paths) {
        struct stat status = {0};
        stat(*path, &status);
        text_printf(&text, "%lld %lld.%ld\t%s\n", (long long)status.st_size,
                    (long long)status.st_ctim.tv_sec, status.st_ctim.tv_nsec, *path);
    }
    return text_string(&text);
}

static Precompiled hold(Arena *arena, const char *path, StringList files_read)
{
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return (Precompiled){0};
    return (Precompiled){string_format(arena, "/proc/self/fd/%d", descriptor), descriptor,
                         files_read};
}

void precompiled_close(Precompiled *precompiled)
{
    if (precompiled->path)
        close(precompiled->descriptor);
    *precompiled = (Precompiled){0};
}

static Precompiled open_cached(Arena *arena, const char *path)
{
    const char *manifest = string_format(arena, "%s.files", path);
    char *rest = file_read(arena, manifest, MANIFEST_LIMIT).bytes;
    const char *expected = strsep(&rest, "\n");
    if (!rest)
        return (Precompiled){0};
    StringList paths = {0};
    while (strsep(&rest, "\t"), rest)
        list_push(arena, &paths, strsep(&rest, "\n"));
    Precompiled found = hold(arena, path, paths);
    if (found.path && *expected &&
        string_equal(expected, checksum(arena, found.descriptor, listing_of(arena, paths)))) {
        // The cache drops what was used least recently.
        futimens(found.descriptor, NULL);
        utimensat(AT_FDCWD, manifest, NULL, 0);
    } else {
        precompiled_close(&found);
    }
    return found;
}

static bool lacks_a_header(CXTranslationUnit unit, Arena *arena)
{
    bool is_lacking = false;
    for (unsigned i = 0, count = clang_getNumDiagnostics(unit); i < count && !is_lacking; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        is_lacking = strstr(string_from_clang(arena, clang_getDiagnosticSpelling(diagnostic)),
                            "file not found") != NULL;
        clang_disposeDiagnostic(diagnostic);
    }
    return is_lacking;
}

// libclang aborts if a write fails, so a full disk must be noticed first.
static bool has_room_beside(Arena *arena, const char *path)
{
    const char *trial = string_format(arena, "%s.%d.room", path, getpid());
    int descriptor = open(trial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor < 0)
        return false;
    unlink(trial);
    bool has_room = fallocate(descriptor, 0, 0, ROOM_NEEDED) == 0 || errno == EOPNOTSUPP;
    close(descriptor);
    return has_room;
}

static Precompiled save(const Invocation *invocation, CXTranslationUnit unit, const char *path)
{
    Arena *arena = invocation->arena;
    if (!has_room_beside(arena, path) ||
        clang_saveTranslationUnit(unit, path, CXSaveTranslationUnit_None) != CXSaveError_None)
        return (Precompiled){0};
    StringList paths = {0};
    InclusionList inclusions = inclusions_of(arena, unit);
    list_each (const Inclusion, inclusion, &inclusions)
        if (!string_starts_with(inclusion->path, VIRTUAL_FOLDER))
            list_push(arena, &paths, inclusion->path);
    dependencies_add_folders(invocation, &paths);
    return hold(arena, path, paths);
}

static Precompiled save_in_cache(const Invocation *invocation, CXTranslationUnit unit,
                                 const char *path)
{
    Arena *arena = invocation->arena;
    Precompiled saved = save(invocation, unit, path);
    if (saved.path) {
        fchmod(saved.descriptor, 0600);
        const char *listing = listing_of(arena, saved.files_read);
        const char *manifest =
            string_format(arena, "%s\n%s", checksum(arena, saved.descriptor, listing), listing);
        file_replace(string_format(arena, "%s.files", path), manifest, strlen(manifest));
    }
    return saved;
}

static Precompiled save_privately(const Invocation *invocation, CXTranslationUnit unit)
{
    Arena *arena = invocation->arena;
    const char *parent = getenv("TMPDIR");
    const char *folder = mkdtemp(string_copy(
        arena, string_format(arena, "%s/cublas-tidy-XXXXXX", parent && *parent ? parent : "/tmp")));
    if (!folder)
        return (Precompiled){0};
    const char *path = string_format(arena, "%s/pch", folder);
    Precompiled saved = save(invocation, unit, path);
    unlink(path);
    rmdir(folder);
    return saved;
}

// None for a prelude that lacks a header: the parse proper knows how to do without it.
static Precompiled build(const Invocation *invocation, const char *path)
{
    Arena *arena = invocation->arena;
    CXIndex index = clang_createIndex(0, 0);
    CXTranslationUnit unit =
        invocation_run(invocation, index, PRELUDE_PATH,
                       CXTranslationUnit_Incomplete | CXTranslationUnit_ForSerialization |
                           CXTranslationUnit_SkipFunctionBodies);
    Precompiled built = {0};
    if (unit && !lacks_a_header(unit, arena)) {
        if (path)
            built = save_in_cache(invocation, unit, path);
        if (!built.path)
            built = save_privately(invocation, unit);
    }
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);
    return built;
}

Precompiled precompiled_open(const Invocation *invocation, const char *cache_folder,
                             bool is_suspect)
{
    Arena *arena = invocation->arena;
    if (!cache_folder)
        return build(invocation, NULL);
    const char *path = cache_path(invocation, cache_folder);
    Precompiled found = is_suspect ? (Precompiled){0} : open_cached(arena, path);
    if (found.path)
        return found;

    // The lock only saves work: whoever waits for it finds the header built.
    const char *lock_path = string_format(arena, "%s.lock", path);
    int lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock < 0)
        return build(invocation, NULL);
    flock(lock, LOCK_EX);
    if (!is_suspect)
        found = open_cached(arena, path);
    if (!found.path)
        found = build(invocation, path);
    unlink(lock_path);
    close(lock);
    return found;
}
