// An entry is a file named after the hash of its Source: a Header, and then the encoded result,
// which lists the files that it depends on. It is written under another name and renamed.
#include "analyzer/driver/work/cache.h"

#include "common/file.h"
#include "common/path.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { ENTRY_LIMIT = 1 << 30 };

typedef XXH128_hash_t Hash;

typedef struct {
    Hash checksum; // of all that follows it
    Hash key;
    Hash dependencies;
} Header;

// A file, as it was when this run first looked.
typedef struct {
    Hash hash; // of its bytes, if it has any
    struct stat status;
} Snapshot;

struct Cache {
    Arena *arena;
    const char *folder;
    Hash tool;
    Table snapshots;
};

static Hash hash_file(const char *path)
{
    char bytes[1 << 16];
    Hash hash = {.low64 = 1};
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return hash;
    XXH3_state_t *state = XXH3_createState();
    if (state && XXH3_128bits_reset(state) == XXH_OK) {
        for (ssize_t count; (count = read(descriptor, bytes, sizeof bytes)) > 0;)
            XXH3_128bits_update(state, bytes, (size_t)count);
        hash = XXH3_128bits_digest(state);
    }
    XXH3_freeState(state);
    close(descriptor);
    return hash;
}

static Hash hash_more(Hash hash, const void *bytes, size_t size)
{
    const Hash pair[] = {hash, XXH3_128bits(bytes, size)};
    return XXH3_128bits(pair, sizeof pair);
}

static Hash hash_string(Hash hash, const char *string)
{
    return hash_more(hash, string, string ? strlen(string) : 0);
}

static Hash hash_strings(Hash hash, const StringList *strings)
{
    list_each (const char *const, string, strings)
        hash = hash_string(hash, *string);
    return hash_more(hash, &strings->count, sizeof strings->count);
}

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

Cache *cache_open(Arena *arena, const char *parent, const char *environment)
{
    parent = parent ? parent : usual_parent(arena);
    if (!parent)
        return NULL;
    // A folder of our own inside the one that was named, since trimming deletes files.
    const char *folder = string_format(arena, "%s/v1-%u", parent, geteuid());
    make_folders(arena, folder);
    struct stat status;
    if (lstat(folder, &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
        (status.st_mode & 022) || ((status.st_mode & 077) && chmod(folder, 0700) != 0))
        return NULL;

    Hash tool = hash_string(hash_file("/proc/self/exe"), environment);
    tool = hash_string(tool, path_resolved(arena, ".")); // from which relative paths start
    return arena_new(arena, Cache, arena, path_resolved(arena, folder), tool, {.arena = arena});
}

const char *cache_folder(const Cache *cache)
{
    return cache->folder;
}

static Hash key_of(const Cache *cache, const Source *source)
{
    const int choices[] = {source->language, source->may_assume_macros};
    Hash key = hash_more(hash_string(cache->tool, source->path), choices, sizeof choices);
    return hash_strings(hash_strings(key, &source->flags), &source->assumed_macros);
}

static const char *entry_path(const Cache *cache, Hash key)
{
    return string_format(cache->arena, "%s/ir-%016" PRIx64 "%016" PRIx64, cache->folder,
                         (uint64_t)key.high64, (uint64_t)key.low64);
}

static struct stat status_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status : (struct stat){0};
}

static const Snapshot *snapshot_of(Cache *cache, const char *path)
{
    Snapshot *snapshot = table_get(&cache->snapshots, path);
    if (!snapshot) {
        snapshot = arena_new(cache->arena, Snapshot, .status = status_of(path));
        snapshot->hash = S_ISREG(snapshot->status.st_mode)
                             ? hash_file(path)
                             : (Hash){.high64 = snapshot->status.st_mode & S_IFMT};
        table_put(&cache->snapshots, path, snapshot);
    }
    return snapshot;
}

static StringList dependencies_of(Arena *arena, const Source *source, const Lowered *lowered)
{
    StringList paths = {0};
    list_push(arena, &paths, source->path);
    list_each (const char *const, path, &lowered->files_read)
        list_push(arena, &paths, *path);
    list_each (const char *const, path, &lowered->files_missing)
        list_push(arena, &paths, *path);
    return paths;
}

static Hash hash_dependencies(Cache *cache, const StringList *paths)
{
    Hash hash = {0};
    list_each (const char *const, path, paths)
        hash = hash_more(hash, &snapshot_of(cache, *path)->hash, sizeof(Hash));
    return hash;
}

static Hash checksum_of(const char *entry, size_t size)
{
    return XXH3_128bits(entry + sizeof(Hash), size - sizeof(Hash));
}

bool cache_load(Cache *cache, const Source *source, IrPool *pool, Lowered *lowered)
{
    Hash key = key_of(cache, source);
    const char *path = entry_path(cache, key);
    Arena *scratch = arena_create();
    FileContents entry = file_read(scratch, path, ENTRY_LIMIT);
    bool holds = entry.bytes && entry.size >= sizeof(Header);
    if (holds) {
        Header header;
        memcpy(&header, entry.bytes, sizeof header);
        Bytes encoded = {entry.bytes + sizeof header, entry.bytes + entry.size};
        holds = XXH128_isEqual(header.checksum, checksum_of(entry.bytes, entry.size)) &&
                XXH128_isEqual(header.key, key) && ir_decode(pool, &encoded, lowered);
        StringList paths = dependencies_of(scratch, source, holds ? lowered : &(Lowered){0});
        holds = holds && XXH128_isEqual(header.dependencies, hash_dependencies(cache, &paths));
    }
    if (holds)
        utimensat(AT_FDCWD, path, NULL, 0);
    arena_destroy(scratch);
    return holds;
}

struct timespec cache_now(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return now;
}

static int compare_times(struct timespec a, struct timespec b)
{
    if (a.tv_sec != b.tv_sec)
        return a.tv_sec < b.tv_sec ? -1 : 1;
    return (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

// Whether the bytes that were hashed are the bytes that were parsed.
static bool was_still(Cache *cache, const char *path, struct timespec began)
{
    struct stat then = snapshot_of(cache, path)->status, now = status_of(path);
    if (S_ISDIR(then.st_mode) && S_ISDIR(now.st_mode))
        return true;
    if (now.st_ctim.tv_nsec == 0) // the file system may keep only whole seconds
        began.tv_nsec = 0;
    return then.st_ino == now.st_ino && then.st_size == now.st_size &&
           compare_times(then.st_ctim, now.st_ctim) == 0 && compare_times(now.st_ctim, began) < 0;
}

void cache_store(Cache *cache, const Source *source, const Lowered *lowered, Bytes encoded,
                 struct timespec began)
{
    Arena *scratch = arena_create();
    StringList paths = dependencies_of(scratch, source, lowered);
    bool is_sure = true;
    list_each (const char *const, path, &paths)
        is_sure = is_sure && was_still(cache, *path, began);
    if (is_sure) {
        Header header = {.key = key_of(cache, source),
                         .dependencies = hash_dependencies(cache, &paths)};
        Text entry = {.arena = scratch};
        text_append(&entry, (const char *)&header, sizeof header);
        text_append(&entry, encoded.next, (size_t)(encoded.end - encoded.next));
        header.checksum = checksum_of(entry.bytes, entry.length);
        memcpy(entry.bytes, &header, sizeof header);
        file_replace(entry_path(cache, header.key), entry.bytes, entry.length);
    }
    arena_destroy(scratch);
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
    DIR *folder = opendir(cache->folder);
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
    if (files.count)
        qsort(files.items, files.count, sizeof *files.items, newest_first);
    size_t total = 0;
    list_each (const Stored, file, &files) {
        total += file->size;
        if (total > megabytes << 20)
            unlinkat(descriptor, file->name, 0);
    }
    closedir(folder);
}
