// Runs jobs in child processes, so that a crash, a hang or too much memory costs one job only. A
// worker takes one job after another, and never outlives the process that started it.
#pragma once

#include "analyzer/ir/serial.h"

#include <sys/types.h>

// Embed it first in a struct to give the functions a state.
typedef struct Workers {
    const char *name;  // in messages: "the parser"
    size_t count;      // at a time
    size_t seconds;    // of CPU time for a job, and of waiting without any
    size_t megabytes;  // for a job
    bool shows_errors; // what workers write to standard error is otherwise dropped

    // In the worker. False if the job may have left the process unfit for another.
    bool (*work)(struct Workers *, size_t job, Text *result);

    // In this process, as jobs end. `failure` is NULL, or says why there is no result.
    void (*finish)(struct Workers *, size_t job, Bytes result, const char *failure);

    size_t peak_megabytes; // the largest resident size of a worker so far
    double cpu_seconds;    // of all the jobs that have ended
} Workers;

// Starts jobs 0 to `jobs` - 1 in order, and returns when all have finished.
void workers_run(Workers *workers, size_t jobs);

// As fork, with a pair of sockets, of which each process gets its own. The child is killed when the
// parent ends.
pid_t fork_with_socket(int *socket);

// The cores that this process may use.
size_t core_count(void);
