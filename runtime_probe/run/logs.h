// Where reports go. Text is written as it comes; any other format is one document at the end.
#pragma once

#include "common/output/report.h"

typedef struct {
    const char *path; // NULL for standard error
    FILE *stream;
    FindingList findings;
} Log;

typedef struct {
    Arena *arena;
    Format format;
    const char *pattern; // of --log-file, or NULL
    LIST(Log *) open;
    bool has_failed;
} Logs;

// Opens the log now, if there is only one. Returns what is wrong, or NULL.
const char *logs_begin(Logs *logs);

// Falls back on standard error, with a complaint, so that no report is lost.
Log *logs_for_process(Logs *logs, int process);

void logs_add(Logs *logs, Log *log, Finding finding);

// The summary goes to standard error and into each log.
void logs_end(Logs *logs, const char *summary);
