// Source files by the line, each read once.
#pragma once

#include "common/list.h"
#include "common/location.h"
#include "common/table.h"

#include <stdbool.h>
#include <stdint.h>

enum { SOURCE_TEXT_LIMIT = 256 << 20 };

typedef struct {
    const char *bytes; // followed by a NUL
    size_t size;
    LIST(size_t) line_starts; // offsets. Lines end with LF, CRLF or CR, as they do for clang
    bool is_transcoded;       // from UTF-16, so that offsets are not those of the file
} SourceText;

// Start with `SourceTexts texts = {.by_path.arena = arena}`.
typedef struct {
    Table by_path;
} SourceTexts;

// NULL if `path` is NULL or the file cannot be read.
const SourceText *source_text(SourceTexts *texts, const char *path);
SourceText *source_text_from(Arena *arena, const char *bytes, size_t size);

// The line that holds an offset, counting from 1.
uint32_t source_text_line_at(const SourceText *text, size_t offset);

// With the line and column of the offset.
Location source_text_locate(const SourceText *text, const char *path, size_t offset, size_t length);

// Offsets of the line's first byte and of its line end. The line must exist.
size_t source_text_line_start(const SourceText *text, uint32_t line);
size_t source_text_line_end(const SourceText *text, uint32_t line);

// A copy without the line end. NULL if `text` is NULL or has no such line.
const char *source_text_line(Arena *arena, const SourceText *text, uint32_t line);
