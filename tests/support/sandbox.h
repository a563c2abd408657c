// A folder of its own for a test that writes files and runs the programs as a user would.
#pragma once

#include "common/text.h"

typedef struct {
    int status; // the exit status, or 128 plus the signal
    const char *out, *err;
} Outcome;

extern Arena *test_arena;
extern const char *sandbox_path;

// For `TestSuite(name, .init = sandbox_open, .fini = sandbox_close)`. Opening makes the folder the
// current one, puts the built programs on PATH, and keeps their cache inside.
void sandbox_open(void);
void sandbox_close(void);

// Makes any folders on the way.
void sandbox_write(const char *path, const char *text);
const char *sandbox_read(const char *path);

// Runs a shell command.
Outcome sandbox_run(const char *format, ...) PRINTF_LIKE(1);

#define expect_contains(text, part)                                                                \
    cr_expect(strstr(text, part) != NULL, "expected \"%s\" in:\n%s", part, text)
#define expect_lacks(text, part)                                                                   \
    cr_expect(strstr(text, part) == NULL, "did not expect \"%s\" in:\n%s", part, text)
