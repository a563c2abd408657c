#include "common/path.h"

#include "common/text.h"
#include "common/unsaved.h"

#include <ctype.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Without `.`, `a/..` and repeated or final slashes, whatever the links on the way.
static const char *normalised(Arena *arena, const char *path)
{
    char *simple = arena_array(arena, char, strlen(path) + 2);
    size_t length = 0, removable = 0;
    if (path[0] == '/')
        simple[length++] = '/';
    for (const char *part = path; *part; part += strspn(part, "/")) {
        size_t size = strcspn(part, "/");
        bool is_parent = size == 2 && part[0] == '.' && part[1] == '.';
        if (is_parent && removable) {
            for (length--; length && simple[length - 1] != '/';)
                length--;
            removable--;
        } else if (size > 1 || (size == 1 && part[0] != '.')) {
            memcpy(simple + length, part, size);
            length += size;
            simple[length++] = '/';
            removable += !is_parent;
        }
        part += size;
    }
    if (length == 0)
        simple[length++] = '.';
    simple[length > 1 ? length - 1 : length] = '\0';
    return simple;
}

const char *path_absolute(Arena *arena, const char *folder, const char *path)
{
    char current[PATH_MAX];
    path = path_join(arena, folder, path);
    if (*path != '/')
        path = path_join(arena, getcwd(current, sizeof current) ? current : "/", path);
    path = normalised(arena, path);
    while (path_is_under(path, "/..")) // the root is its own parent
        path += strlen("/..");
    return *path ? path : "/";
}

const char *path_resolved(Arena *arena, const char *path)
{
    char real[PATH_MAX];
    return path_absolute(arena, NULL, realpath(path, real) ? real : path);
}

const char *path_relative(Arena *arena, const char *folder, const char *path)
{
    // Skip the components that they share.
    while (folder[0] && folder[1] && *path) {
        size_t length = 1 + strcspn(folder + 1, "/");
        if (strncmp(folder, path, length) != 0 || (path[length] && path[length] != '/'))
            break;
        folder += length;
        path += length;
    }
    Text way = {.arena = arena};
    for (; *folder; folder++)
        if (folder[0] == '/' && folder[1])
            text_add(&way, "/..");
    if (strcmp(path, "/") != 0)
        text_add(&way, path);
    return way.length ? way.bytes + 1 : ".";
}

const char *path_shown(Arena *arena, const char *path)
{
    const char *absolute = path_absolute(arena, NULL, path);
    const char *relative = path_relative(arena, path_absolute(arena, NULL, "."), absolute);
    return string_starts_with(relative, "../") || string_equal(relative, "..") ? absolute
                                                                               : relative;
}

const char *path_parent(Arena *arena, const char *path)
{
    return strchr(path, '/') && path[1] ? path_folder(arena, path) : NULL;
}

const char *path_join(Arena *arena, const char *folder, const char *name)
{
    if (name[0] == '/' || !folder || string_equal(folder, "."))
        return name;
    size_t length = strlen(folder);
    char *path = arena_array(arena, char, length + strlen(name) + 2);
    char *end = stpcpy(path, folder);
    if (length && end[-1] != '/')
        *end++ = '/';
    stpcpy(end, name);
    return path;
}

const char *path_folder(Arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : string_slice(arena, path, (size_t)(slash - path));
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : "";
}

bool path_is_same_file(const char *a, const char *b)
{
    FileId first, second;
    return path_identify(a, &first) && path_identify(b, &second) && first.device == second.device &&
           first.inode == second.inode;
}

const char *path_simplified(Arena *arena, const char *path)
{
    const char *simple = normalised(arena, path);
    return strstr(path, "..") && path_exists(path) && !path_is_same_file(path, simple) ? path
                                                                                       : simple;
}

const char *path_as_uri(Arena *arena, const char *path)
{
    Text uri = {.arena = arena};
    if (*path == '/')
        text_add(&uri, "file://");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        text_printf(&uri, isalnum(*at) || strchr("/-._~+", *at) ? "%c" : "%%%02X", *at);
    return text_string(&uri);
}

bool path_is_under(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 &&
           (path[length] == '\0' || path[length] == '/' || string_ends_with(folder, "/"));
}

size_t path_shared_folders(const char *a, const char *b)
{
    size_t count = 0;
    for (; *a && *a == *b; a++, b++)
        count += *a == '/';
    return count;
}

int path_nearness(const char *path, const char *from)
{
    enum { SHARED_FOLDER = 1 << 16 };
    size_t shared = path_shared_folders(path, from), all = path_shared_folders(path, path);
    return (int)((shared + 1) * SHARED_FOLDER - (all - shared));
}

bool path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool path_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool path_identify(const char *path, FileId *id)
{
    struct stat status;
    if (stat(path, &status) == 0) {
        *id = (FileId){status.st_dev, status.st_ino};
        return true;
    }
    // A file that was never saved has no inode. No real file is on device 0.
    const UnsavedFile *unsaved = unsaved_find(path);
    if (unsaved)
        *id = (FileId){0, (uintptr_t)unsaved};
    return unsaved != NULL;
}

bool path_is_above_projects(Arena *arena, const char *folder)
{
    struct stat status;
    const char *real = path_resolved(arena, folder);
    return stat(real, &status) != 0 || (status.st_mode & S_ISVTX) || string_equal(real, "/") ||
           string_equal(real, "/usr") || string_equal(real, "/usr/local") ||
           string_equal(real, getenv("HOME"));
}
