#include "common/fingerprint.h"

#include "common/text.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

static void add_part(Text *text, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length && bytes[i]; i++)
        if (!strchr(" \t\r\n\f\v", bytes[i]))
            text_append(text, bytes + i, 1);
    text_add(text, "\n");
}

const char *finding_fingerprint(Arena *arena, SourceTexts *sources, const Finding *finding)
{
    Text parts = {.arena = arena};
    add_part(&parts, finding->rule, SIZE_MAX);
    add_part(&parts, finding->function ? finding->function : "", SIZE_MAX);

    Location at = finding->location, call = finding->call;
    const SourceText *text = source_text(sources, at.file);
    if (text && location_holds(call, at) && (size_t)call.offset + call.length <= text->size) {
        add_part(&parts, text->bytes + at.offset, at.length);
        add_part(&parts, text->bytes + call.offset, call.length);
    } else {
        const char *line =
            finding->source_line ? finding->source_line : source_text_line(arena, text, at.line);
        if (line && at.column >= 1 && at.column <= strlen(line))
            add_part(&parts, line + at.column - 1, at.length);
        add_part(&parts, line ? line : finding->message, SIZE_MAX);
    }
    return string_format(arena, "%016" PRIx64, (uint64_t)XXH3_64bits(parts.bytes, parts.length));
}
