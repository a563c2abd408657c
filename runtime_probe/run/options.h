#pragma once

#include "common/output/report.h"

typedef struct {
    char **program; // with its arguments, ending in NULL
    Format format;
    const char *log_file, *findings_file;
    StringList suppression_files;
    int error_status; // 0 leaves the program's own
    bool halts_on_error, allows_host_memory, disables_pytorch_cache, wants_help;
} RunOptions;

extern const char RUN_USAGE[];

// Returns what is wrong, or NULL.
const char *run_options_read(Arena *arena, int argc, char **argv, RunOptions *options);
