// The limits are watched from outside. They count CPU time, so that a busy machine gives the same
// results as an idle one, and resident memory, since libclang reserves far more than it uses.
#include "analyzer/driver/work/workers.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { WATCH_MILLISECONDS = 50 };

typedef struct {
    size_t job;
    pid_t process;
    int pipe;
    Text result; // its arena is the worker's own
    size_t inherited_megabytes;
    double cpu_seconds, last_progress;
    double cpu_at_last_result;
    const char *failure;
} WorkerProcess;

static int to_parent = -1; // in a worker

size_t core_count(void)
{
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? (size_t)CPU_COUNT(&set) : 1;
}

static double seconds_on(clockid_t clock)
{
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

// Without what is mapped from files or shared.
static size_t private_megabytes(pid_t process)
{
    char path[64], numbers[128] = "";
    snprintf(path, sizeof path, "/proc/%d/statm", process);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return 0;
    char *next = read(descriptor, numbers, sizeof numbers - 1) > 0 ? strchr(numbers, ' ') : NULL;
    close(descriptor);
    size_t resident = next ? strtoul(next, &next, 10) : 0,
           shared = next ? strtoul(next, NULL, 10) : 0;
    return (resident - shared) * (size_t)getpagesize() >> 20;
}

void worker_send(Text *result)
{
    for (size_t sent = 0; sent < result->length;) {
        ssize_t count = write(to_parent, result->bytes + sent, result->length - sent);
        if (count < 0 && errno != EINTR)
            _exit(EXIT_FAILURE);
        sent += count < 0 ? 0 : (size_t)count;
    }
    result->length = 0;
}

static _Noreturn void be_worker(Workers *workers, size_t job, int pipe)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    int nowhere = open("/dev/null", O_RDWR);
    if (nowhere >= 0) {
        dup2(nowhere, STDIN_FILENO);
        dup2(nowhere, STDOUT_FILENO);
        if (!workers->shows_errors)
            dup2(nowhere, STDERR_FILENO);
    }
    Text result = {.arena = arena_create()};
    to_parent = pipe;
    workers->work(workers, job, &result);
    worker_send(&result);
    _exit(EXIT_SUCCESS);
}

pid_t fork_with_pipe(int *pipe)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    pid_t parent = getpid(), child = fork();
    if (child == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent))
        _exit(EXIT_FAILURE);
    if (child != 0)
        close(ends[1]);
    if (child < 0)
        close(ends[0]);
    *pipe = child ? ends[0] : ends[1];
    return child;
}

// Sets errno on failure.
static bool start(Workers *workers, size_t job, WorkerProcess *worker)
{
    int pipe = -1;
    pid_t child = fork_with_pipe(&pipe);
    if (child == 0)
        be_worker(workers, job, pipe);
    if (child > 0)
        *worker = (WorkerProcess){job,
                                  child,
                                  pipe,
                                  .result.arena = arena_create(),
                                  .inherited_megabytes = private_megabytes(getpid()),
                                  .last_progress = seconds_on(CLOCK_MONOTONIC)};
    return child > 0;
}

static void enforce_limits(const Workers *workers, WorkerProcess *worker, double now)
{
    clockid_t clock;
    bool has_clock = clock_getcpuclockid(worker->process, &clock) == 0;
    double used = has_clock ? seconds_on(clock) : 0;
    if (used > worker->cpu_seconds)
        worker->last_progress = now;
    worker->cpu_seconds = used;

    Arena *arena = worker->result.arena;
    double limit = (double)workers->seconds;
    if (used - worker->cpu_at_last_result > limit || now - worker->last_progress > limit)
        worker->failure =
            string_format(arena, "%s took over %zu s on it; raise --time-limit, or exclude it",
                          workers->name, workers->seconds);
    else if (private_megabytes(worker->process) > worker->inherited_megabytes + workers->megabytes)
        worker->failure =
            string_format(arena, "%s took over %zu MB on it; raise --memory-limit, or exclude it",
                          workers->name, workers->megabytes);
    if (worker->failure)
        kill(worker->process, SIGKILL);
}

// False once the worker has closed its end.
static bool receive(WorkerProcess *worker)
{
    char bytes[1 << 16];
    ssize_t count = read(worker->pipe, bytes, sizeof bytes);
    if (count > 0)
        text_append(&worker->result, bytes, (size_t)count);
    worker->cpu_at_last_result = worker->cpu_seconds;
    return count > 0 || (count < 0 && errno == EINTR);
}

static void finish(Workers *workers, WorkerProcess *worker)
{
    Arena *arena = worker->result.arena;
    int status = 0;
    close(worker->pipe);
    struct rusage usage = {0};
    while (wait4(worker->process, &status, 0, &usage) < 0 && errno == EINTR)
        continue;
    if ((size_t)usage.ru_maxrss >> 10 > workers->peak_megabytes)
        workers->peak_megabytes = (size_t)usage.ru_maxrss >> 10;
    workers->cpu_seconds += (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                            (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
    const char *failure = worker->failure;
    if (!failure && WIFSIGNALED(status))
        failure = string_format(arena, "%s crashed on it (%s)", workers->name,
                                strsignal(WTERMSIG(status)));
    else if (!failure && WEXITSTATUS(status) != 0)
        failure = string_format(arena, "%s gave up on it (status %d)", workers->name,
                                WEXITSTATUS(status));
    const char *bytes = text_string(&worker->result);
    workers->finish(workers, worker->job, (Bytes){bytes, bytes + worker->result.length}, failure);
    arena_destroy(arena);
}

void workers_run(Workers *workers, size_t jobs)
{
    signal(SIGCHLD, SIG_DFL); // if it came to us ignored, crashes would have no status
    fflush(NULL);
    Arena *arena = arena_create();
    size_t most = workers->count < jobs ? workers->count : jobs, count = 0;
    WorkerProcess *running = arena_array(arena, WorkerProcess, most);
    struct pollfd *pipes = arena_array(arena, struct pollfd, most);
    double last_watch = seconds_on(CLOCK_MONOTONIC);
    for (size_t next = 0; next < jobs || count > 0;) {
        for (; next < jobs && count < most; next++) {
            if (start(workers, next, &running[count]))
                count++;
            else if (count > 0)
                break; // the system has no room for more: try again when one has ended
            else
                workers->finish(
                    workers, next, (Bytes){0},
                    string_format(arena, "cannot start a process: %s", strerror(errno)));
        }
        for (size_t i = 0; i < count; i++)
            pipes[i] = (struct pollfd){.fd = running[i].pipe, .events = POLLIN};
        poll(pipes, count, count ? WATCH_MILLISECONDS : 0);
        for (size_t i = count; i-- > 0;) {
            if (pipes[i].revents && !receive(&running[i])) {
                finish(workers, &running[i]);
                running[i] = running[--count];
            }
        }
        double now = seconds_on(CLOCK_MONOTONIC);
        if (now - last_watch < WATCH_MILLISECONDS / 1e3)
            continue;
        for (size_t i = 0; i < count; i++) {
            if (now - last_watch > 1) // we were suspended, and the worker with us
                running[i].last_progress += now - last_watch;
            if (!running[i].failure)
                enforce_limits(workers, &running[i], now);
        }
        last_watch = now;
    }
    arena_destroy(arena);
}
