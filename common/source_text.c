#include "common/source_text.h"

#include "common/decode.h"
#include "common/text.h"

SourceText *source_text_from(Arena *arena, const char *bytes, size_t size)
{
    SourceText *text = arena_new(arena, SourceText, .bytes = bytes, .size = size);
    list_push(arena, &text->line_starts, 0);
    for (size_t i = 0; i < size; i++)
        if (bytes[i] == '\n' || (bytes[i] == '\r' && bytes[i + 1] != '\n'))
            list_push(arena, &text->line_starts, i + 1);
    return text;
}

const SourceText *source_text(SourceTexts *texts, const char *path)
{
    SourceText *text = path ? table_get(&texts->by_path, path) : NULL;
    if (path && !text) {
        Arena *arena = texts->by_path.arena;
        FileContents stored = file_read(arena, path, SOURCE_TEXT_LIMIT);
        FileContents decoded = source_decode(arena, stored);
        text = source_text_from(arena, decoded.bytes, decoded.size);
        text->is_transcoded = decoded.bytes != stored.bytes;
        table_put(&texts->by_path, path, text);
    }
    return text && text->bytes ? text : NULL;
}

uint32_t source_text_line_at(const SourceText *text, size_t offset)
{
    size_t low = 1, high = text->line_starts.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (text->line_starts.items[middle] <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return (uint32_t)low;
}

Location source_text_locate(const SourceText *text, const char *path, size_t offset, size_t length)
{
    uint32_t line = source_text_line_at(text, offset);
    uint32_t column = (uint32_t)(offset - source_text_line_start(text, line)) + 1;
    return (Location){path, line, column, (uint32_t)offset, (uint32_t)length};
}

size_t source_text_line_start(const SourceText *text, uint32_t line)
{
    return text->line_starts.items[line - 1];
}

size_t source_text_line_end(const SourceText *text, uint32_t line)
{
    size_t start = source_text_line_start(text, line);
    size_t end = line < text->line_starts.count ? text->line_starts.items[line] : text->size;
    while (end > start && (text->bytes[end - 1] == '\n' || text->bytes[end - 1] == '\r'))
        end--;
    return end;
}

const char *source_text_line(Arena *arena, const SourceText *text, uint32_t line)
{
    if (!text || line == 0 || line > text->line_starts.count)
        return NULL;
    size_t start = source_text_line_start(text, line);
    return string_slice(arena, text->bytes + start, source_text_line_end(text, line) - start);
}
