#include "analyzer/fortran/text/corpus.h"

#include "common/file.h"
#include "common/text.h"

#include <string.h>

enum { LARGEST_FILE = 256 << 20, LONGEST_WORD = 255 };

Corpus corpus_make(Arena *arena)
{
    return (Corpus){.arena = arena, .by_path = {.arena = arena}, .words = {.arena = arena}};
}

const File *corpus_open(Corpus *corpus, const char *path, const char **error)
{
    File *file = table_get(&corpus->by_path, path);
    if (file)
        return file;
    FileContents contents = file_read(corpus->arena, path, LARGEST_FILE);
    if (!contents.bytes) {
        *error = contents.error;
        return NULL;
    }
    const File *last = corpus->files.count ? corpus->files.items[corpus->files.count - 1] : NULL;
    Position start = last ? last->start + last->size + 1 : 0;
    if (contents.size >= UINT32_MAX - start) {
        *error = "the Fortran sources exceed 4 GiB in all";
        return NULL;
    }
    for (char *at = contents.bytes; (at = strchr(at, '\r')); at++)
        if (at[1] != '\n') // alone, it ends a line
            *at = '\n';
    file = arena_new(corpus->arena, File, .path = string_copy(corpus->arena, path),
                     .bytes = contents.bytes, .size = (uint32_t)contents.size, .start = start);
    list_push(corpus->arena, &corpus->files, file);
    table_put(&corpus->by_path, path, file);
    return file;
}

const char *corpus_word(Corpus *corpus, const char *bytes, size_t length)
{
    char lower[LONGEST_WORD + 1];
    if (length > LONGEST_WORD)
        length = LONGEST_WORD;
    for (size_t i = 0; i < length; i++)
        lower[i] = (char)(bytes[i] >= 'A' && bytes[i] <= 'Z' ? bytes[i] - 'A' + 'a' : bytes[i]);
    lower[length] = '\0';
    return table_intern(&corpus->words, lower);
}

static File *file_at(const Corpus *corpus, Position position)
{
    size_t low = 0, high = corpus->files.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(corpus->files.items[middle]->start <= position ? &low : &high) = middle;
    }
    return corpus->files.items[low];
}

static size_t line_at(Arena *arena, File *file, uint32_t offset)
{
    if (!file->line_starts.count) {
        list_push(arena, &file->line_starts, 0);
        const char *end = file->bytes + file->size;
        for (const char *at = file->bytes; (at = memchr(at, '\n', (size_t)(end - at))); at++)
            list_push(arena, &file->line_starts, (uint32_t)(at + 1 - file->bytes));
    }
    size_t low = 0, high = file->line_starts.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(file->line_starts.items[middle] <= offset ? &low : &high) = middle;
    }
    return low;
}

Location corpus_locate(Corpus *corpus, Position start, Position end)
{
    File *file = file_at(corpus, start);
    uint32_t offset = start - file->start;
    size_t line = line_at(corpus->arena, file, offset);
    uint32_t length = end > start ? end - start : 0;
    return (Location){.file = file->path,
                      .line = (uint32_t)line + 1,
                      .column = offset - file->line_starts.items[line] + 1,
                      .offset = offset,
                      .length = length < file->size - offset ? length : file->size - offset};
}

const char *corpus_text(const Corpus *corpus, Position position)
{
    const File *file = file_at(corpus, position);
    return file->bytes + (position - file->start);
}
