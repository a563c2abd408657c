#include "runtime_probe/preload/call.h"

#include "runtime_probe/preload/check.h"
#include "runtime_probe/preload/objects.h"
#include "runtime_probe/preload/screen.h"
#include "runtime_probe/preload/session.h"
#include "runtime_probe/preload/sites.h"

#include <errno.h>

enum { STATUS_SUCCESS = 0, STATUS_INVALID_VALUE = 7 };

static THREAD_LOCAL int depth;      // of calls in progress
static THREAD_LOCAL int *own_errno; // finding it takes a call into the C library

bool is_inside_cublas(void)
{
    return depth > 0;
}

void note_gap(Call *call, Gap gap)
{
    if (call->gap == GAP_NONE)
        call->gap = gap;
}

int64_t call_letter(Role role, char letter)
{
    int64_t flag = flag_from_letter(role, letter);
    return flag >= 0 ? flag : INVALID_LETTER + (unsigned char)letter;
}

// A call that cuBLAS refuses does no harm, so its report can wait for cuBLAS's own word. That keeps
// a version that accepts more than the contract does from raising an alarm.
static bool can_wait(const Routine *routine, const Problem *problem)
{
    if (problem->fault == FAULT_NULL_OBJECT)
        return routine->api == API_LT;
    return problem->fault == FAULT_REFUSED && routine->returns_status &&
           problem->rule != RULE_LEADING_DIMENSION;
}

static COLD void handle(Call *call, const Problem *problem)
{
    if (can_wait(call->numbers.routine, problem))
        call->deferred = *problem;
    else
        session_report(call, problem);
}

static HOT void check(Call *call, Site *site)
{
    Problem problem;
    if (!objects_examine(call, &site->usage, &problem) ||
        (site->has_operands && !screen_passes(call, site) && !check_arguments(call, &problem)))
        handle(call, &problem);
}

HOT Entry *call_begin(Call *call, size_t routine, const void *return_address)
{
    if (!own_errno)
        own_errno = &errno;
    int saved_errno = *own_errno;
    Site *site = site_at(&routines[routine], return_address);
    call->numbers.routine = &routines[routine];
    call->site = site;
    call->return_address = return_address;
    call->device = -1;
    call->gap = GAP_NONE;
    call->deferred.fault = FAULT_NONE;
    call->is_reported = false;
    call->ledger = depth || site->is_in_cublas ? NULL : session_ledger();
    depth++;
    if (call->ledger) {
        site_count_call(site, call->ledger);
        check(call, site);
    }
    objects_before(call, &site->usage);
    *own_errno = saved_errno;
    return site->real;
}

static void judge_status(Call *call, int status)
{
    Problem *problem = &call->deferred;
    if (!problem->fault && status == STATUS_INVALID_VALUE && call->numbers.routine->operand_count)
        *problem = problem_with(FAULT_UNEXPLAINED, RULE_INVALID_ARGUMENT, NO_PARAM);
    if (!problem->fault)
        return;
    problem->status = status;
    if (status == STATUS_SUCCESS)
        note_gap(call, GAP_SHAPE);
    else
        session_report(call, problem);
}

static COLD void settle(Call *call, int status)
{
    judge_status(call, status);
    if (call->gap && !call->is_reported && call->site->has_operands)
        call->ledger->gaps[call->gap]++;
}

HOT void call_end(Call *call, int status)
{
    int saved_errno = *own_errno;
    if (status == STATUS_SUCCESS)
        objects_after_success(call, &call->site->usage);
    if ((status || call->gap || call->deferred.fault) && call->ledger && !call->is_reported)
        settle(call, status);
    depth--;
    *own_errno = saved_errno;
}
