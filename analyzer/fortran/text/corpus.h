// The text of every file read so far. The files lie end to end in one range of positions, so that
// a token needs a single number to say where it is.
#pragma once

#include "common/list.h"
#include "common/location.h"
#include "common/table.h"

#include <stdbool.h>

typedef uint32_t Position;

typedef struct {
    const char *path;
    const char *bytes;
    uint32_t size;
    Position start;
    LIST(uint32_t) line_starts; // made when first needed
} File;

typedef struct {
    Arena *arena;
    LIST(File *) files;
    Table by_path;
    Table words;
} Corpus;

Corpus corpus_make(Arena *arena);

// NULL, with the cause in `error`, if the file cannot be read.
const File *corpus_open(Corpus *corpus, const char *path, const char **error);

// The one lower-case copy of a word.
const char *corpus_word(Corpus *corpus, const char *bytes, size_t length);

// The range is cut short at the end of its file.
Location corpus_locate(Corpus *corpus, Position start, Position end);
const char *corpus_text(const Corpus *corpus, Position position);
