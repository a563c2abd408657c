// Every writer, on whatever a findings file can hold. No control character may come out.
#include "common/findings_json.h"
#include "common/text.h"
#include "rules/report.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena *arena = arena_create();
    FindingsRead read =
        findings_from_json(arena, string_slice(arena, (const char *)data, size), size);
    if (!read.error) {
        Report report = report_of(arena, "fuzz", read.findings);
        for (Format format = 0; format < FORMAT_COUNT; format++)
            if (strpbrk(report_render(arena, &report, format), "\033\r\a\b"))
                abort();
    }
    arena_destroy(arena);
    return 0;
}
