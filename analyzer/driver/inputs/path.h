// Paths as text, and the identity of what they name.
#pragma once

#include "common/text.h"

#include <sys/types.h>

// `name` itself if it is absolute, or if `folder` is NULL or ".".
const char *path_join(Arena *arena, const char *folder, const char *name);
const char *path_folder(Arena *arena, const char *path); // "." if it names none
const char *path_name(const char *path);
const char *path_extension(const char *path); // with its dot; "" if there is none

// Without `.`, `a/..` and doubled slashes, unless a symbolic link gives that another meaning.
const char *path_simplified(Arena *arena, const char *path);

// Absolute, with every link followed. NULL if there is no such file.
const char *path_real(Arena *arena, const char *path);

bool path_is_under(const char *path, const char *folder); // or is the folder
size_t path_shared_folders(const char *a, const char *b); // how many they begin with in common

bool path_exists(const char *path);
bool path_is_folder(const char *path);

// Equal for all spellings of one file. It has no padding, and so can be a key.
typedef struct {
    dev_t device;
    ino_t inode;
} FileId;

bool path_identify(const char *path, FileId *id);
