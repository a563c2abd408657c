#include "common/path.h"

#include "common/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_components(Text *text, const char *path)
{
    for (path += strspn(path, "/"); *path; path += strspn(path, "/")) {
        size_t length = strcspn(path, "/");
        if (length == 2 && string_starts_with(path, "..")) {
            const char *slash = text->length ? memrchr(text->bytes, '/', text->length) : NULL;
            text->length = slash ? (size_t)(slash - text->bytes) : 0;
        } else if (length != 1 || *path != '.') {
            text_add(text, "/");
            text_append(text, path, length);
        }
        path += length;
    }
}

const char *path_absolute(Arena *arena, const char *folder, const char *path)
{
    Text text = {.arena = arena};
    char current[PATH_MAX];
    if (*path != '/' && (!folder || *folder != '/') && getcwd(current, sizeof current))
        add_components(&text, current);
    if (*path != '/' && folder)
        add_components(&text, folder);
    add_components(&text, path);
    return text.length ? string_slice(arena, text.bytes, text.length) : "/";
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
    const char *slash = strrchr(path, '/');
    if (!slash || !path[1])
        return NULL;
    return slash == path ? "/" : string_slice(arena, path, (size_t)(slash - path));
}
