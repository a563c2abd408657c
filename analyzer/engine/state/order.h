// The order of work on streams. A state lists the accesses to memory that may still be running,
// each with the streams and events that are sure to come after it.
#pragma once

#include "analyzer/engine/state/value.h"

typedef struct State State;

typedef struct StreamSet {
    const Region *stream; // or event
    const struct StreamSet *rest;
} StreamSet;

typedef enum {
    WORK_COPY,
    WORK_CALL,
    WORK_KERNEL,
    WORK_HOST,
    WORK_ALLOCATION,
    WORK_FREE,
    WORK_FREE_BEFORE_LAUNCH, // of the graph that holds the call
    WORK_OTHER,
} WorkKind;

typedef struct PendingAccess {
    const Region *region;       // NULL if it may be any
    const Poly *offset, *bytes; // NULL if unknown
    const Region *stream;
    bool is_write;
    bool may_only_read; // as a kernel may, through a pointer that is not to const
    bool has_holes;     // it skips some of its bytes, as a matrix with a long ld does
    WorkKind work;
    Location location;
    struct Record *call; // of WORK_CALL
    ParamIndex operand;

    uint32_t time;
    bool is_certain;        // made on every path to here, and no gap may have waited for it
    const StreamSet *after; // the other streams and events that are ordered after it
    const struct PendingAccess *older;
    const Fact *facts; // of the later access in a race: its path
} PendingAccess;

// Two accesses, one of them a write, with no order that is known.
typedef struct {
    const PendingAccess *other;
    const Region *stream; // of the access that is being checked
    bool is_unordered;    // they surely have no order, though they may not overlap
    bool is_certain; // they touch the same bytes on two different streams, with no wait between
} Race;

// The region that stands for a stream. Null is the legacy stream, or with `is_per_thread` the
// thread's.
const Region *order_stream(Engine *engine, Value stream, bool is_per_thread);

// The worst race between this access and those that are pending; its `other` is NULL if there is
// none.
Race order_find_race(const State *state, const PendingAccess *access);

// Checks a race again, now that the extent of `access` is known.
Race order_refine_race(const State *state, Race race, const PendingAccess *access);

// Puts the access on its stream, and records any race in the pending cuBLAS calls.
void order_enqueue(State *state, PendingAccess access);
void order_add_unknown_work(State *state, const Region *region);

// Takes off the streams, and gives, the work since `start` that comes before the end of `stream`.
const PendingAccess *order_take(State *state, const Region *stream, uint32_t start);

// Puts such work on another stream. The cuBLAS calls among it learn of their races.
void order_enqueue_again(State *state, const PendingAccess *work, const Region *stream,
                         bool is_certain);

struct LaterUses;
void order_add_later_race(Engine *engine, struct LaterUses *operand, Race race);

// A load or store by the host. In managed or pinned memory it races with the calls that are
// running.
void order_note_host_access(State *state, Value address, const Poly *bytes, bool is_write);

// The same for a host function that is not followed, which may also wait first.
void order_note_host_gap(State *state, Value address, bool is_write);

// At the top of a loop, the calls of an earlier pass stand for those of the last iteration. `top`
// is what is pending there. At the end their races go to the records from `first_record` on.
void order_begin_iteration(const PendingAccess *top, uint32_t start);
void order_end_iteration(Engine *engine, const PendingAccess *top, uint32_t start,
                         size_t first_record);

void order_record_event(State *state, Value event, const Region *stream);
void order_wait_for_event(State *state, const Region *stream, Value event);
void order_wait(State *state, const Region *stream_or_event); // a wait by the host; NULL for all
// A directive, or a transfer that Fortran or Thrust makes for an assignment, blocks the host on a
// queue of its own choice. No later race with the host is certain.
void order_note_implicit_wait(State *state);
void order_may_wait(State *state); // a gap may have waited for any stream

// Merges two lists at a join. If `born_after` is set, `b` is from the end of a loop that began
// then.
const PendingAccess *order_merge(Engine *engine, const PendingAccess *a, const PendingAccess *b,
                                 uint32_t born_after);

// For a loop whose list does not settle: work on any memory and any stream, which covers all.
const PendingAccess *order_widen(Engine *engine, const PendingAccess *list);

// Whether `a` already covers every access in `b`, which is from the end of such a loop.
bool order_covers(Engine *engine, const PendingAccess *a, const PendingAccess *b,
                  uint32_t born_after);
