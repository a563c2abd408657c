// An entry is a file named after its key: a Header, and then the payload. It is written under
// another name and renamed. The IR of a source lists the files that it depends on itself.
#include "analyzer/driver/work/cache.h"

#include "analyzer/driver/options/options.h"
#include "analyzer/driver/work/snapshots.h"
#include "common/file.h"
#include "common/path.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ENTRY_LIMIT = 1 << 30 };

typedef struct {
    Hash checksum; // of all that follows it
    Hash key;
    Hash inputs; // of what the payload was made from
} Header;

struct Cache {
    Arena *arena;
    const char *folder;
    Hash tool;
    Snapshots snapshots;
    bool has_grown;
};

static void make_folders(Arena *arena, const char *path)
{
    if (!path_exists(path) && strchr(path + 1, '/'))
        make_folders(arena, path_folder(arena, path));
    mkdir(path, 0700);
}

static const char *usual_parent(Arena *arena)
{
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (caches && caches[0] == '/')
        return path_join(arena, caches, "cublas-tidy");
    return home && home[0] == '/' ? path_join(arena, home, ".cache/cublas-tidy") : NULL;
}

// -1 unless it is this user's, and no one else can have written to it.
static int open_private_folder(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    struct stat status;
    if (descriptor < 0 ||
        (fstat(descriptor, &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & 022) &&
         (!(status.st_mode & 077) || fchmod(descriptor, 0700) == 0)))
        return descriptor;
    close(descriptor);
    return -1;
}

Cache *cache_open(Arena *arena, const char *parent, const char *environment)
{
    parent = parent ? parent : usual_parent(arena);
    if (!parent)
        return NULL;
    // A folder of our own inside the one that was named, since trimming deletes files.
    const char *folder = string_format(arena, "%s/v1-%u", parent, geteuid());
    make_folders(arena, folder);
    int descriptor = open_private_folder(folder);
    if (descriptor < 0)
        return NULL;
    // Another user who can write to a parent folder could swap this one. So it is held open, and
    // reached only through its descriptor.
    folder = string_format(arena, "/proc/self/fd/%d", descriptor);

    Hash tool = hash_string(hash_file("/proc/self/exe"), environment);
    tool = hash_string(tool, path_resolved(arena, ".")); // from which relative paths start
    return arena_new(arena, Cache, arena, folder, tool, .snapshots = snapshots_make(arena));
}

const char *cache_folder(const Cache *cache)
{
    return cache->folder;
}

static Hash key_of(const Cache *cache, const Source *source)
{
    const int choices[] = {source->language, source->may_assume_macros,
                           source->shares_narrow_floats, source->wanted_functions != NULL};
    Hash key = hash_more(hash_string(cache->tool, source->path), choices, sizeof choices);
    StringList flags = flags_spelling(cache->arena, &source->flags);
    list_each (const Location, call, &source->untried_calls)
        key = hash_more(hash_string(key, call->file), &call->offset, sizeof call->offset);
    if (source->wanted_functions)
        key = hash_strings(key, source->wanted_functions);
    return hash_strings(hash_strings(key, &flags), &source->assumed_macros);
}

static const char *entry_path(const Cache *cache, const char *kind, Hash key)
{
    return string_format(cache->arena, "%s/%s-%016" PRIx64 "%016" PRIx64, cache->folder, kind,
                         (uint64_t)key.high64, (uint64_t)key.low64);
}

static Hash checksum_of(const char *entry, size_t size)
{
    return XXH3_128bits(entry + sizeof(Hash), size - sizeof(Hash));
}

// The payload, or NULLs if the entry is absent or damaged.
static Bytes read_entry(Cache *cache, Arena *arena, const char *kind, Hash key, Hash *inputs)
{
    const char *path = entry_path(cache, kind, key);
    FileContents entry = file_read(arena, path, ENTRY_LIMIT);
    Header header;
    if (!entry.bytes || entry.size < sizeof header)
        return (Bytes){0};
    memcpy(&header, entry.bytes, sizeof header);
    if (!XXH128_isEqual(header.checksum, checksum_of(entry.bytes, entry.size)) ||
        !XXH128_isEqual(header.key, key))
        return (Bytes){0};
    utimensat(AT_FDCWD, path, NULL, 0); // for cache_trim
    *inputs = header.inputs;
    return (Bytes){entry.bytes + sizeof header, entry.bytes + entry.size};
}

static void write_entry(Cache *cache, const char *kind, Hash key, Hash inputs, Bytes payload)
{
    Header header = {.key = key, .inputs = inputs};
    Text entry = {.arena = arena_create()};
    text_reserve(&entry, sizeof header + (size_t)(payload.end - payload.next));
    text_append(&entry, (const char *)&header, sizeof header);
    text_append(&entry, payload.next, (size_t)(payload.end - payload.next));
    header.checksum = checksum_of(entry.bytes, entry.length);
    memcpy(entry.bytes, &header, sizeof header);
    file_replace(entry_path(cache, kind, key), entry.bytes, entry.length);
    arena_destroy(entry.arena);
    cache->has_grown = true;
}

Bytes cache_load_reports(Cache *cache, Arena *arena, Hash run_key, Hash inputs)
{
    Hash key = hash_more(cache->tool, &run_key, sizeof run_key), kept_inputs = {0};
    Bytes answer = read_entry(cache, arena, "analysis", key, &kept_inputs);
    return XXH128_isEqual(inputs, kept_inputs) ? answer : (Bytes){0};
}

void cache_store_reports(Cache *cache, Hash run_key, Hash inputs, Bytes answer)
{
    write_entry(cache, "analysis", hash_more(cache->tool, &run_key, sizeof run_key), inputs,
                answer);
}

// The targets of the include folders count too: they decide which folders are duplicates, and which
// are libraries.
static Hash hash_dependencies(Cache *cache, const Source *source, const StringList *paths)
{
    Hash hash = snapshots_hash(&cache->snapshots, paths);
    const CompileFlags *flags = &source->flags;
    const StringList lists[] = {flags->quote_folders, flags->folders, flags->system_folders};
    for (size_t i = 0; i < LENGTH(lists); i++)
        list_each (const char *const, folder, &lists[i])
            hash = hash_string(hash, snapshot_target(&cache->snapshots, *folder));
    if (flags->toolkit)
        hash = hash_string(hash, snapshot_target(&cache->snapshots, flags->toolkit));
    return hash;
}

bool cache_load(Cache *cache, const Source *source, IrPool *pool, Lowered *lowered, Hash *hash)
{
    Arena *scratch = arena_create();
    Hash inputs = {0};
    Bytes encoded = read_entry(cache, scratch, "ir", key_of(cache, source), &inputs);
    const char *start = encoded.next;
    bool holds =
        start && ir_decode(pool, &encoded, lowered) &&
        XXH128_isEqual(inputs, hash_dependencies(cache, source, &lowered->paths_consulted));
    if (holds)
        *hash = hash_more((Hash){0}, start, lowered->code_size);
    arena_destroy(scratch);
    return holds;
}

void cache_store(Cache *cache, const Source *source, const Lowered *lowered, Bytes encoded,
                 struct timespec began)
{
    const StringList *paths = &lowered->paths_consulted;
    bool is_sure = paths->count > 0;
    list_each (const char *const, path, paths)
        is_sure = is_sure && snapshot_held_since(&cache->snapshots, *path, began);
    list_each (const char *const, path,
               &lowered->files_read) // a file may have been deleted meanwhile
        is_sure = is_sure && snapshot_exists(&cache->snapshots, *path);
    if (is_sure)
        write_entry(cache, "ir", key_of(cache, source), hash_dependencies(cache, source, paths),
                    encoded);
    cache->has_grown = true; // by a precompiled header, perhaps
}

typedef struct {
    const char *name;
    struct timespec used;
    size_t size;
} Stored;

static int newest_first(const void *a, const void *b)
{
    return compare_times(((const Stored *)b)->used, ((const Stored *)a)->used);
}

void cache_trim(Cache *cache, size_t megabytes)
{
    bool may_be_over = cache->has_grown || megabytes != USUAL_CACHE_MEGABYTES;
    DIR *folder = may_be_over ? opendir(cache->folder) : NULL;
    if (!folder)
        return;
    LIST(Stored) files = {0};
    int descriptor = dirfd(folder);
    for (const struct dirent *entry; descriptor >= 0 && (entry = readdir(folder));) {
        struct stat status;
        if (fstatat(descriptor, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            S_ISREG(status.st_mode))
            list_push(cache->arena, &files,
                      (Stored){string_copy(cache->arena, entry->d_name), status.st_mtim,
                               (size_t)status.st_size + (size_t)status.st_blksize});
    }
    list_sort(&files, newest_first);
    size_t total = 0;
    list_each (const Stored, file, &files) {
        total += file->size;
        if (total > megabytes << 20)
            unlinkat(descriptor, file->name, 0);
    }
    closedir(folder);
}
