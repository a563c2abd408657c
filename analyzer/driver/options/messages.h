// What goes to standard error while a run is under way. Control characters in it are escaped.
#pragma once

#include "analyzer/driver/options/options.h"
#include "common/text.h"

// "cublas-tidy: error: ...".
void say_error(const char *format, ...) PRINTF_LIKE(1);
void say_verbosely(const Options *options, const char *format, ...) PRINTF_LIKE(2);

typedef enum {
    PROGRESS_HIDDEN,
    PROGRESS_ON_ONE_LINE,
    PROGRESS_IN_A_LOG,
    PROGRESS_OF_SLOW_JOBS
} ProgressStyle;

// On a terminal, one line that rewrites itself. Elsewhere, a line now and then in a long run.
// With --verbose, a line for each slow job.
typedef struct {
    ProgressStyle style;
    const char *things; // "files parsed"
    size_t done, total; // the caller adds to the total as it finds work
    double interval, last_line;
    bool is_on_screen;
} Progress;

Progress progress_begin(const Options *options, const char *things, size_t workers);

// `cpu_seconds` is what the workers have used since the beginning.
void progress_step(Progress *progress, const char *finished, double cpu_seconds);
void progress_end(const Progress *progress);
