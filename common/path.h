// Paths. All but path_resolved go by their spelling alone, and follow no links.
#pragma once

#include "common/arena.h"

// Without `.`, `..` and repeated or final slashes. A relative path starts from `folder`, or from
// the current one if that is NULL.
const char *path_absolute(Arena *arena, const char *folder, const char *path);

// The same with links resolved, if the path exists: one name for a file, however it was reached.
const char *path_resolved(Arena *arena, const char *path);

// The way from a folder to a path, both as path_absolute gives them: "../src/a.c", or ".".
const char *path_relative(Arena *arena, const char *folder, const char *path);

// From the current folder if the path lies below it, and otherwise absolute.
const char *path_shown(Arena *arena, const char *path);

// Of a path as path_absolute gives it. NULL for the root.
const char *path_parent(Arena *arena, const char *path);
