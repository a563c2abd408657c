// Files compiled into the program by embed_files() of cmake/Embed.cmake.
#pragma once

#include <stddef.h>

// An array of these ends with a NULL name.
typedef struct {
    const char *name;
    const char *bytes; // followed by a NUL
    size_t size;
} EmbeddedFile;

// NULL if absent.
const EmbeddedFile *embedded_find(const EmbeddedFile *files, const char *name);
