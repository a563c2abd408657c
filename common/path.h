// Paths as text, and the identity of what they name.
#pragma once

#include "common/text.h"

#include <sys/types.h>

// Without `.`, `..` and repeated or final slashes. A relative path starts from `folder`, or from
// the current one if that is NULL.
const char *path_absolute(Arena *arena, const char *folder, const char *path);

// The same with links resolved, if the path exists: one name for a file, however it was reached.
const char *path_resolved(Arena *arena, const char *path);

// The relative path from a folder to a path, both as path_absolute gives them: "../src/a.c", or
// ".".
const char *path_relative(Arena *arena, const char *folder, const char *path);

// From the current folder if the path lies below it, and otherwise absolute.
const char *path_shown(Arena *arena, const char *path);

// The folder above a path that path_absolute gave. NULL for the root.
const char *path_parent(Arena *arena, const char *path);

// The functions below leave a relative path relative.

// `name` itself if it is absolute, or if `folder` is NULL or ".".
const char *path_join(Arena *arena, const char *folder, const char *name);
const char *path_folder(Arena *arena, const char *path); // "." if it names none
const char *path_name(const char *path);
const char *path_extension(const char *path); // with its dot; "" if there is none

// Without `.`, `a/..` and doubled slashes, unless a symbolic link gives that another meaning.
const char *path_simplified(Arena *arena, const char *path);

// With `file://` if the path is absolute, and otherwise a relative reference.
const char *path_as_uri(Arena *arena, const char *path);

bool path_is_under(const char *path, const char *folder); // or is the folder
size_t path_shared_folders(const char *a, const char *b); // how many they begin with in common

// A positive score for choosing the file nearest to `from`. Each folder that the two paths share
// raises it, and each further folder in `path` lowers it by less.
int path_nearness(const char *path, const char *from);

bool path_exists(const char *path);
bool path_is_folder(const char *path);

// Whether the folder is one such as /tmp, /usr or the home, which hold other projects' files.
bool path_is_above_projects(Arena *arena, const char *folder);

// Equal for all spellings of one file. It has no padding, and so can be a key.
typedef struct {
    dev_t device;
    ino_t inode;
} FileId;

bool path_identify(const char *path, FileId *id);
bool path_is_same_file(const char *a, const char *b);
