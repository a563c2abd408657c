// The cache holds pch-KEY, and its manifest as pch-KEY.files. What does not match is built again.
#include "analyzer/frontend/c/parse/precompiled.h"

#include "analyzer/frontend/c/host/clang.h"
#include "analyzer/frontend/c/parse/dependencies.h"
#include "analyzer/frontend/c/parse/prelude.h"
#include "analyzer/frontend/c/parse/stand_ins.h"
#include "common/file.h"
#include "common/path.h"
#include "common/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { MANIFEST_LIMIT = 16 << 20, ROOM_NEEDED = 64 << 20 };

static const char *cache_path(const ClangInvocation *invocation, const char *folder)
{
    Arena *arena = invocation->arena;
    Text key = {.arena = arena};
    text_add(&key, clang_environment(arena));
    list_each (const char *, flag, &invocation->flags)
        text_printf(&key, "%s\n", *flag);
    // Clang takes two paths to one folder as one, and records a relative one from where it runs.
    list_each (const char *, included, &invocation->folders)
        text_printf(&key, "%s\n%s\n", path_resolved(arena, *included),
                    **included == '/' ? "" : path_resolved(arena, "."));
    list_each (const struct CXUnsavedFile, file, &invocation->files)
        text_printf(&key, "%" PRIx64 "\n", XXH3_64bits(file->Contents, file->Length));
    XXH128_hash_t hash = XXH3_128bits(key.bytes, key.length);
    return string_format(arena, "%s/pch-%016" PRIx64 "%016" PRIx64, folder, hash.high64,
                         hash.low64);
}

static Precompiled hold(Arena *arena, const char *path)
{
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return (Precompiled){0};
    return (Precompiled){string_format(arena, "/proc/self/fd/%d", descriptor),
                         .descriptor = descriptor};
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
    const char *text = file_read(arena, manifest, MANIFEST_LIMIT).bytes;
    Precompiled found = text ? hold(arena, path) : (Precompiled){0};
    if (found.path && manifest_read(arena, text, found.descriptor, &found.manifest)) {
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
        is_lacking = strstr(diagnostic_message(arena, diagnostic), "file not found") != NULL;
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

static Precompiled save(Arena *arena, CXTranslationUnit unit, const char *path)
{
    if (!has_room_beside(arena, path) ||
        clang_saveTranslationUnit(unit, path, CXSaveTranslationUnit_None) != CXSaveError_None)
        return (Precompiled){0};
    return hold(arena, path);
}

static Precompiled save_in_cache(Arena *arena, CXTranslationUnit unit, const char *path,
                                 const Manifest *manifest, struct timespec began)
{
    Precompiled saved = save(arena, unit, path);
    if (!saved.path)
        return saved;
    fchmod(saved.descriptor, 0600);
    const char *text = manifest_write(arena, manifest, saved.descriptor, began);
    if (text)
        file_replace(string_format(arena, "%s.files", path), text, strlen(text));
    return saved;
}

static Precompiled save_privately(Arena *arena, CXTranslationUnit unit)
{
    const char *parent = getenv("TMPDIR");
    const char *folder = mkdtemp(string_copy(
        arena, string_format(arena, "%s/cublas-tidy-XXXXXX", parent && *parent ? parent : "/tmp")));
    if (!folder)
        return (Precompiled){0};
    const char *path = string_format(arena, "%s/pch", folder);
    Precompiled saved = save(arena, unit, path);
    unlink(path);
    rmdir(folder);
    return saved;
}

// Builds nothing if the prelude lacks a header, or needs more than the stand-ins have. The main
// parse then reads the prelude as text, and can deal with that.
static Precompiled build(const ClangInvocation *invocation, const char *path)
{
    Arena *arena = invocation->arena;
    CXIndex index = clang_createIndex(0, 0);
    struct timespec began = file_time_now();

    CXTranslationUnit unit =
        invocation_run(invocation, index, PRELUDE_PATH,
                       CXTranslationUnit_Incomplete | CXTranslationUnit_ForSerialization |
                           CXTranslationUnit_SkipFunctionBodies);
    Manifest manifest = {0};
    Precompiled built = {0};
    if (unit && !lacks_a_header(unit, arena) &&
        !(invocation->has_cxx_stand_ins && stand_ins_suspect_error(arena, NULL, unit, NULL))) {
        InclusionList inclusions = inclusions_of(arena, unit);
        list_each (const Inclusion, inclusion, &inclusions)
            if (!string_starts_with(inclusion->path, VIRTUAL_FOLDER))
                list_push(arena, &manifest.files_read, inclusion->path);
        manifest.paths_consulted = dependencies_of(invocation, inclusions, NULL, (StringList){0});
        if (path && manifest.paths_consulted.count)
            built = save_in_cache(arena, unit, path, &manifest, began);
        if (!built.path)
            built = save_privately(arena, unit);
    }
    if (built.path)
        built.manifest = manifest;
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);
    return built;
}

Precompiled precompiled_open(const ClangInvocation *invocation, const char *cache_folder,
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
