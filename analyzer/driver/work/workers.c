// The limits are watched from outside. They count CPU time, so that a busy machine gives the same
// results as an idle one, and resident memory, since libclang reserves far more than it uses.
#include "analyzer/driver/work/workers.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { WATCH_MILLISECONDS = 50, MOST_MEGABYTES_KEPT = 300 };

// A worker is sent the number of a job. It answers with this, and then the result.
typedef struct {
    size_t size;
    bool is_last;
} ReplyHeader;

typedef struct {
    size_t job;
    pid_t process;
    int socket;
    Text reply; // its arena lasts for one job
    size_t inherited_megabytes;
    double cpu_seconds, last_progress;
    double cpu_before_job;
    const char *failure;
} WorkerProcess;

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

static double cpu_seconds_of(pid_t process)
{
    clockid_t clock;
    return clock_getcpuclockid(process, &clock) == 0 ? seconds_on(clock) : 0;
}

static bool send_all(int socket, const char *bytes, size_t size)
{
    for (size_t sent = 0; sent < size;) {
        ssize_t count = send(socket, bytes + sent, size - sent, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        sent += count < 0 ? 0 : (size_t)count;
    }
    return true;
}

// Page faults would take a sixth of a worker's time. So it has one heap for all its threads, in
// huge pages where the system offers them, and keeps that from job to job.
static void prepare_heap(void)
{
    enum { LARGEST_ON_HEAP = 32 << 20, RESERVED = 512 << 20, STEP = 16 << 20 };
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, LARGEST_ON_HEAP);
    mallopt(M_TRIM_THRESHOLD, 2 * RESERVED);
    struct rlimit addresses;
    char *start = sbrk(0);
    if (getrlimit(RLIMIT_AS, &addresses) == 0 && addresses.rlim_cur == RLIM_INFINITY) {
        mallopt(M_TOP_PAD, RESERVED);
        void *volatile block = malloc(LARGEST_ON_HEAP / 2); // so that the heap grows now
        free(block);
    }
    mallopt(M_TOP_PAD, STEP);
    start -= (uintptr_t)start % (uintptr_t)getpagesize();
    madvise(start, (size_t)((char *)sbrk(0) - start), MADV_HUGEPAGE);
}

static _Noreturn void be_worker(Workers *workers, int socket)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    int nowhere = open("/dev/null", O_RDWR);
    if (nowhere >= 0) {
        dup2(nowhere, STDIN_FILENO);
        dup2(nowhere, STDOUT_FILENO);
        if (!workers->shows_errors)
            dup2(nowhere, STDERR_FILENO);
    }
    prepare_heap();
    size_t most = private_megabytes(getpid()) + MIN(MOST_MEGABYTES_KEPT, workers->megabytes / 4);
    ReplyHeader header = {0};
    for (size_t job; !header.is_last && TEMP_FAILURE_RETRY(recv(socket, &job, sizeof job,
                                                                MSG_WAITALL)) == sizeof job;) {
        Text result = {.arena = arena_create()};
        header.is_last =
            !workers->work(workers, job, &result) || private_megabytes(getpid()) > most;
        header.size = result.length;
        if (!send_all(socket, (const char *)&header, sizeof header) ||
            !send_all(socket, result.bytes, result.length))
            _exit(EXIT_FAILURE);
        arena_destroy(result.arena);
    }
    _exit(EXIT_SUCCESS);
}

pid_t fork_with_socket(int *socket)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    pid_t parent = getpid(), child = fork();
    if (child == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent))
        _exit(EXIT_FAILURE);
    if (child != 0)
        close(ends[1]);
    if (child < 0)
        close(ends[0]);
    *socket = child ? ends[0] : ends[1];
    return child;
}

// Sets errno on failure.
static bool start(Workers *workers, WorkerProcess *worker)
{
    int socket = -1;
    pid_t child = fork_with_socket(&socket);
    if (child == 0)
        be_worker(workers, socket);
    *worker = (WorkerProcess){
        .process = child, socket, .inherited_megabytes = private_megabytes(getpid())};
    return child > 0;
}

// If the worker has died, that shows when its reply is read.
static void assign(WorkerProcess *worker, size_t job)
{
    worker->job = job;
    worker->reply = (Text){.arena = arena_create()};
    worker->last_progress = seconds_on(CLOCK_MONOTONIC);
    send_all(worker->socket, (const char *)&job, sizeof job);
}

static void enforce_limits(const Workers *workers, WorkerProcess *worker, double now)
{
    double used = cpu_seconds_of(worker->process);
    if (used > worker->cpu_seconds)
        worker->last_progress = now;
    worker->cpu_seconds = used;

    Arena *arena = worker->reply.arena;
    double limit = (double)workers->seconds;
    if (used - worker->cpu_before_job > limit || now - worker->last_progress > limit)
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

typedef enum { REPLY_PARTIAL, REPLY_WHOLE, REPLY_LAST, REPLY_CUT_SHORT } ReplyState;

static ReplyState receive(WorkerProcess *worker)
{
    char bytes[1 << 16];
    ssize_t count = TEMP_FAILURE_RETRY(read(worker->socket, bytes, sizeof bytes));
    if (count <= 0 || worker->failure)
        return REPLY_CUT_SHORT;
    text_append(&worker->reply, bytes, (size_t)count);
    ReplyHeader header;
    if (worker->reply.length < sizeof header)
        return REPLY_PARTIAL;
    memcpy(&header, worker->reply.bytes, sizeof header);
    if (worker->reply.length - sizeof header < header.size)
        return REPLY_PARTIAL;
    return header.is_last ? REPLY_LAST : REPLY_WHOLE;
}

// Returns the wait status.
static int stop(Workers *workers, const WorkerProcess *worker)
{
    shutdown(worker->socket, SHUT_RDWR); // later workers have inherited the descriptor
    close(worker->socket);
    int status = 0;
    struct rusage usage = {0};
    TEMP_FAILURE_RETRY(wait4(worker->process, &status, 0, &usage));
    workers->peak_megabytes = MAX(workers->peak_megabytes, (size_t)usage.ru_maxrss >> 10);
    return status;
}

static const char *failure_of(const Workers *workers, const WorkerProcess *worker, int status)
{
    Arena *arena = worker->reply.arena;
    if (worker->failure)
        return worker->failure;
    return WIFSIGNALED(status) ? string_format(arena, "%s crashed on it (%s)", workers->name,
                                               strsignal(WTERMSIG(status)))
                               : string_format(arena, "%s gave up on it (status %d)", workers->name,
                                               WEXITSTATUS(status));
}

// Ends the worker's job. Gives it the `next` one and returns true, or else stops it.
static bool finish(Workers *workers, WorkerProcess *worker, ReplyState state, size_t next,
                   size_t jobs)
{
    double used = cpu_seconds_of(worker->process);
    workers->cpu_seconds += MAX(0, used - worker->cpu_before_job);
    worker->cpu_before_job = used;
    const WorkerProcess ended = *worker;
    bool goes_on = state == REPLY_WHOLE && next < jobs;
    if (goes_on)
        assign(worker, next);
    int status = goes_on ? 0 : stop(workers, worker);
    const char *bytes = ended.reply.bytes;
    if (state == REPLY_CUT_SHORT)
        workers->finish(workers, ended.job, (Bytes){0}, failure_of(workers, &ended, status));
    else
        workers->finish(workers, ended.job,
                        (Bytes){bytes + sizeof(ReplyHeader), bytes + ended.reply.length}, NULL);
    arena_destroy(ended.reply.arena);
    return goes_on;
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
            if (start(workers, &running[count]))
                assign(&running[count++], next);
            else if (count > 0)
                break; // the system has no room for more: try again when one has ended
            else
                workers->finish(
                    workers, next, (Bytes){0},
                    string_format(arena, "cannot start a process: %s", strerror(errno)));
        }
        for (size_t i = 0; i < count; i++)
            pipes[i] = (struct pollfd){.fd = running[i].socket, .events = POLLIN};
        poll(pipes, count, count ? WATCH_MILLISECONDS : 0);
        for (size_t i = count; i-- > 0;) {
            ReplyState state = pipes[i].revents ? receive(&running[i]) : REPLY_PARTIAL;
            if (state == REPLY_PARTIAL)
                continue;
            if (finish(workers, &running[i], state, next, jobs))
                next++;
            else
                running[i] = running[--count];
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
