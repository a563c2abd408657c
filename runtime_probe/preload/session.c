#include "runtime_probe/preload/session.h"

#include "runtime_probe/preload/evidence.h"
#include "runtime_probe/preload/linker.h"
#include "runtime_probe/preload/state.h"

#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { OWN_FRAMES = 16 };

static struct {
    char folder[sizeof((struct sockaddr_un){0}.sun_path) - LEDGER_NAME_SIZE - 1];
    bool allows_host_memory;
    Ledger *_Atomic ledger;
    _Atomic bool is_lost;
    char ledger_name[LEDGER_NAME_SIZE];
    uint32_t violation_count;
} session;

static uint64_t violation_keys[MAX_VIOLATIONS];

// Early, because a program may clear its environment; and on demand, because another library's
// constructor may be earlier still.
__attribute__((constructor)) static void read_environment(void)
{
    const char *folder = getenv(SESSION_VARIABLE);
    if (*session.folder || !folder)
        return;
    snprintf(session.folder, sizeof session.folder, "%s", folder);
    session.allows_host_memory = getenv(UNIFIED_VARIABLE) != NULL;
}

bool session_allows_host_memory(void)
{
    return session.allows_host_memory;
}

void session_forget_parent(void)
{
    session.ledger = NULL;
    session.violation_count = 0;
}

static Ledger *create_ledger(void)
{
    read_environment();
    char path[sizeof session.folder + LEDGER_NAME_SIZE];
    snprintf(path, sizeof path, "%s/" LEDGER_PREFIX "XXXXXX", session.folder);
    int file = *session.folder ? mkostemp(path, O_CLOEXEC) : -1;
    if (file < 0)
        return NULL;
    // With its blocks allocated now, a full disk cannot end the program later.
    Ledger *ledger = posix_fallocate(file, 0, sizeof *ledger) == 0
                         ? mmap(NULL, sizeof *ledger, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                         : MAP_FAILED;
    close(file);
    if (ledger == MAP_FAILED)
        return NULL;
    ledger->process = getpid();
    ledger->stamp = protocol_stamp();
    snprintf(session.ledger_name, sizeof session.ledger_name, "%s", strrchr(path, '/') + 1);
    return ledger;
}

static COLD Ledger *join_session(void)
{
    state_lock();
    if (!session.ledger && !session.is_lost) {
        session.ledger = create_ledger();
        session.is_lost = !session.ledger;
        if (session.is_lost)
            dprintf(STDERR_FILENO,
                    "cublas-probe: process %d cannot reach `cublas-probe run`, so its calls are "
                    "not checked\n",
                    getpid());
    }
    state_unlock();
    return session.ledger;
}

Ledger *session_ledger(void)
{
    Ledger *ledger = session.ledger;
    return ledger || session.is_lost ? ledger : join_session();
}

// False if the key has been seen. The index is MAX_VIOLATIONS once the ledger is full.
static bool is_new_violation(uint64_t key, uint32_t *index)
{
    state_lock();
    *index = 0;
    while (*index < session.violation_count && violation_keys[*index] != key)
        ++*index;
    bool is_new = *index == session.violation_count && *index < MAX_VIOLATIONS;
    if (is_new)
        violation_keys[session.violation_count++] = key;
    state_unlock();
    return is_new;
}

// The socket is opened for each incident: a program may close descriptors that it does not know.
static bool deliver(const Incident *incident, Reply *reply)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s/" SOCKET_NAME, session.folder);
    int line = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (line < 0)
        return false;
    bool is_answered =
        TEMP_FAILURE_RETRY(connect(line, (struct sockaddr *)&address, sizeof address)) == 0 &&
        TEMP_FAILURE_RETRY(send(line, incident, sizeof *incident, MSG_NOSIGNAL)) > 0 &&
        TEMP_FAILURE_RETRY(recv(line, reply, sizeof *reply, 0)) == sizeof *reply;
    close(line);
    return is_answered;
}

// The program's own frames, from the call site outwards.
static uint32_t capture_stack(const Call *call, const void *frames[MAX_FRAMES])
{
    void *all[OWN_FRAMES + MAX_FRAMES];
    int depth = backtrace(all, OWN_FRAMES + MAX_FRAMES), first = 0;
    while (first < depth && all[first] != call->return_address)
        first++;
    uint32_t count = 0;
    frames[count++] = call->return_address;
    for (int i = first + 1; i < depth && count < MAX_FRAMES; i++)
        frames[count++] = all[i];
    return count;
}

void session_report(Call *call, const Problem *problem)
{
    call->is_reported = true;
    const void *frames[MAX_FRAMES];
    uint32_t frame_count = capture_stack(call, frames), violation;
    uint64_t key = problem->rule;
    for (uint32_t i = 0; i < frame_count; i++)
        key = (key ^ (key >> 29) ^ (uintptr_t)frames[i]) * UINT64_C(0x9E3779B97F4A7C15);
    bool is_new = is_new_violation(key, &violation);
    Ledger *ledger = call->ledger;
    ++*(violation < MAX_VIOLATIONS ? &ledger->violations[violation]
                                   : &ledger->violations_elsewhere);
    if (!is_new)
        return;

    Incident *incident = calloc(1, sizeof *incident);
    Reply reply = {0};
    if (incident) {
        incident->stamp = ledger->stamp;
        incident->process = ledger->process;
        memcpy(incident->ledger, session.ledger_name, sizeof incident->ledger);
        incident->violation = violation;
        incident->frame_count = frame_count;
        for (uint32_t i = 0; i < frame_count; i++)
            linker_locate(frames[i], &incident->frames[i]);
        gather_evidence(call, problem, incident);
    }
    if (!incident || !deliver(incident, &reply))
        ledger->violations_elsewhere++;
    free(incident);
    if (reply.halts) {
        fflush(stdout);
        _exit(reply.exit_status);
    }
}
