#include "analyzer/engine/state/order.h"

#include "analyzer/engine/state/engine.h"
#include "analyzer/engine/state/family.h"
#include "analyzer/engine/state/trace.h"
#include "analyzer/solver/prove.h"
#include "analyzer/solver/rewrite.h"

// Beyond this many, the oldest accesses are widened to any memory.
enum { MAX_PENDING = 48, MAX_LATER_RACES = 16 };

// The values of cudaStreamLegacy and cudaStreamPerThread.
enum { LEGACY_STREAM = 1, PER_THREAD_STREAM = 2 };

static const Region *fixed_stream(Engine *engine, Region **slot, RegionKind kind)
{
    if (!*slot) {
        *slot = region_create(engine, (Region){.kind = kind});
        (*slot)->birth = 0;
    }
    return *slot;
}

// The summary stream: it stands for many streams, so two pieces of work on it have no order.
static const Region *any_stream(Engine *engine)
{
    return fixed_stream(engine, &engine->any_stream, REGION_UNKNOWN);
}

const Region *order_stream(Engine *engine, Value stream, bool is_per_thread)
{
    if (stream.kind == VALUE_POINTER)
        return stream.region->prototype ? any_stream(engine) : stream.region;
    if (stream.kind != VALUE_INTEGER)
        return any_stream(engine);
    if (poly_is(stream.poly, PER_THREAD_STREAM) || (is_per_thread && poly_is(stream.poly, 0)))
        return fixed_stream(engine, &engine->thread_stream, REGION_OBJECT);
    if (poly_is(stream.poly, 0) || poly_is(stream.poly, LEGACY_STREAM))
        return fixed_stream(engine, &engine->legacy_stream, REGION_OBJECT);
    // Fortran keeps streams in integers.
    Region *named = table_find(&engine->streams_by_number, &stream.poly, sizeof stream.poly);
    if (!named) {
        named = region_create(engine, (Region){.kind = REGION_UNKNOWN, .address = stream.poly});
        table_insert(&engine->streams_by_number, &stream.poly, sizeof stream.poly, named);
    }
    return named;
}

static bool is_known(const Region *stream)
{
    return stream->kind == REGION_OBJECT && !stream->has_unknown_flags;
}

// A blocking stream and the legacy stream wait for each other.
static bool is_blocking(const Region *stream)
{
    return is_known(stream) && !stream->is_non_blocking && !stream->is_event;
}

static bool set_contains(const StreamSet *set, const Region *stream)
{
    while (set && set->stream != stream)
        set = set->rest;
    return set != NULL;
}

static bool is_followed_by(const Engine *engine, const PendingAccess *access, const Region *stream)
{
    return stream != engine->any_stream &&
           (access->stream == stream || set_contains(access->after, stream));
}

// Whether work that is put on the stream now comes after the access.
static bool precedes(const Engine *engine, const PendingAccess *access, const Region *stream)
{
    if (is_followed_by(engine, access, stream))
        return true;
    if (stream != engine->legacy_stream)
        return is_blocking(stream) && is_followed_by(engine, access, engine->legacy_stream);
    for (const StreamSet *set = access->after; set; set = set->rest)
        if (is_blocking(set->stream))
            return true;
    return is_blocking(access->stream);
}

// Whether `unknown` is from a gap that may have given the address of `known`.
static bool may_be_lost_in(const Region *known, const Region *unknown)
{
    return (known->is_aliased || (known->prototype && known->prototype->is_aliased)) &&
           unknown->kind == REGION_UNKNOWN && poly_depends_on(unknown->address, SYMBOL_GAP);
}

// Whether the memory was allocated after the work was enqueued.
static bool is_newer(const Region *region, const PendingAccess *work)
{
    return region && region->kind == REGION_HEAP && !region->prototype && work->time &&
           region->birth > work->time;
}

static Answer overlaps(const State *state, const PendingAccess *a, const PendingAccess *b)
{
    if (!a->region && is_newer(b->region, a))
        return ANSWER_NO;
    if (!a->region || !b->region)
        return ANSWER_UNKNOWN;
    if (a->region != b->region)
        return family_may_alias(state->facts, a->region, b->region) ||
                       may_be_lost_in(a->region, b->region) || may_be_lost_in(b->region, a->region)
                   ? ANSWER_UNKNOWN
                   : ANSWER_NO;
    const PendingAccess *pair[] = {a, b};
    for (int i = 0; i < 2; i++) {
        const PendingAccess *one = pair[i], *other = pair[!i];
        if (one->bytes && !one->has_holes && one->bytes == one->region->bytes)
            return ANSWER_YES;
        if (proves(state->facts, SIZES,
                   test_at_least(other->offset, poly_add(one->offset, one->bytes))))
            return ANSWER_NO;
    }
    for (int i = 0; i < 2; i++) {
        const PendingAccess *one = pair[i], *other = pair[!i];
        const Poly *inside = poly_subtract(other->offset, one->offset);
        // A kernel may be given the whole buffer, and work on a part of it.
        if (one->work != WORK_KERNEL && other->work != WORK_KERNEL &&
            (poly_is(inside, 0) ||
             (!one->has_holes && proves(state->facts, SIZES, (Test){NOT_NEGATIVE, inside}) &&
              proves(state->facts, SIZES, test_at_least(one->bytes, poly_plus(inside, 1))))))
            return ANSWER_YES;
    }
    return ANSWER_UNKNOWN;
}

static bool surely_writes(const PendingAccess *access)
{
    return access->is_write && !access->may_only_read;
}

// Whether the path to a later access can go on from this state. A test of a loop's counter must
// hold in the first iteration, since that is the one whose overlap is known.
static bool is_reached(const State *state, const Fact *path)
{
    const Fact *common = facts_in_common(path, state->facts);
    for (; path && path != common; path = path->previous) {
        bool needs_proof = fact_kinds(path) & SYMBOL_COUNTER && path->origin != FROM_LOOP;
        Test test = {path->test.relation, path->either ? NULL : poly_at_start(path->test.poly)};
        Answer answer = facts_decide(state->facts, SIZES, test);
        if (needs_proof ? answer != ANSWER_YES : answer == ANSWER_NO)
            return false;
    }
    return true;
}

Race order_refine_race(const State *state, Race race, const PendingAccess *access)
{
    Answer overlap = overlaps(state, race.other, access);
    if (overlap == ANSWER_UNKNOWN && race.other->work == WORK_HOST) {
        PendingAccess first = *race.other;
        first.offset = poly_at_start(first.offset);
        overlap = overlaps(state, &first, access) == ANSWER_YES ? ANSWER_YES : overlap;
    }
    race.is_certain = race.is_unordered && overlap == ANSWER_YES &&
                      (surely_writes(race.other) || surely_writes(access)) &&
                      is_reached(state, race.other->facts);
    return overlap == ANSWER_NO ? (Race){0} : race;
}

static Race race_between(const State *state, const PendingAccess *old, const PendingAccess *access)
{
    if ((!old->is_write && !access->is_write) || precedes(state->engine, old, access->stream))
        return (Race){0};
    bool is_unordered = old->is_certain && access->is_certain &&
                        old->time > state->last_possible_wait && is_known(old->stream) &&
                        is_known(access->stream) &&
                        (access->work != WORK_HOST || old->time > state->last_implicit_wait);
    return order_refine_race(state, (Race){old, access->stream, .is_unordered = is_unordered},
                             access);
}

Race order_find_race(const State *state, const PendingAccess *access)
{
    Race worst = {0};
    for (const PendingAccess *old = state->pending; old && !worst.is_certain; old = old->older) {
        Race race = race_between(state, old, access);
        worst = race.other && (race.is_certain || !worst.other) ? race : worst;
    }
    return worst;
}

// A change to each pending access.
typedef struct {
    const Region *source, *follower; // what precedes `source` now precedes `follower`
    const Region *waited_for;        // what precedes this has ended
    const PendingAccess *successor;  // this access replaces an equal older one
} OrderChange;

static bool is_like(const PendingAccess *a, const PendingAccess *b)
{
    return a->region == b->region && a->stream == b->stream && a->is_write == b->is_write;
}

static bool is_same_call(const Record *a, const Record *b)
{
    return a && a->site == b->site && a->routine == b->routine;
}

static const StreamSet *set_without(Arena *arena, const StreamSet *set, const Region *stream)
{
    if (!set_contains(set, stream))
        return set;
    return set->stream == stream
               ? set->rest
               : arena_new(arena, StreamSet, set->stream, set_without(arena, set->rest, stream));
}

// Applies the change to a list, sharing the part that stays the same.
static const PendingAccess *changed(Engine *engine, const PendingAccess *list,
                                    const OrderChange *change)
{
    if (!list)
        return NULL;
    PendingAccess access = *list;
    access.older = changed(engine, list->older, change);
    const PendingAccess *successor = change->successor;
    if ((change->waited_for && precedes(engine, list, change->waited_for)) ||
        (successor && is_like(list, successor) && list->offset == successor->offset &&
         list->bytes == successor->bytes && list->work == successor->work &&
         list->stream != engine->any_stream))
        return access.older;
    bool follows = change->follower && precedes(engine, list, change->source);
    if (follows && !is_followed_by(engine, list, change->follower) &&
        change->follower != engine->any_stream)
        access.after = arena_new(engine->arena, StreamSet, change->follower, access.after);
    else if (change->follower && !follows && change->follower->is_event)
        access.after = set_without(engine->arena, access.after, change->follower);
    return access.after == list->after && access.older == list->older
               ? list
               : arena_copy(engine->arena, &access, sizeof access);
}

static const PendingAccess *find_like(const PendingAccess *list, const PendingAccess *access)
{
    while (list && !is_like(list, access))
        list = list->older;
    return list;
}

// Keeps the newest accesses, and one for each stream that stands for the rest.
static const PendingAccess *shortened(Engine *engine, const PendingAccess *list, size_t room)
{
    if (!list)
        return NULL;
    PendingAccess access = *list;
    access.older = shortened(engine, list->older, room ? room - 1 : 0);
    if (!room)
        access = (PendingAccess){.stream = list->stream,
                                 .is_write = true,
                                 .work = WORK_OTHER,
                                 list->location,
                                 .older = access.older};
    return !room && find_like(access.older, &access)
               ? access.older
               : arena_copy(engine->arena, &access, sizeof access);
}

static const PendingAccess *with_access(Engine *engine, const PendingAccess *list,
                                        PendingAccess access)
{
    size_t length = 0;
    for (const PendingAccess *old = list; old; old = old->older)
        length++;
    access.older = length < MAX_PENDING ? list : shortened(engine, list, MAX_PENDING / 2);
    return arena_copy(engine->arena, &access, sizeof access);
}

void order_add_later_race(Engine *engine, struct LaterUses *operand, Race race)
{
    if (operand->later_races.count == MAX_LATER_RACES) // too many: one unknown race for the rest
        race = (Race){arena_new(engine->arena, PendingAccess, .stream = race.other->stream,
                                .location = race.other->location),
                      .stream = race.stream};
    if (operand->later_races.count <= MAX_LATER_RACES)
        list_push(engine->arena, &operand->later_races, race);
}

// Records in each pending cuBLAS call its race with the access.
static void note_later_races(const State *state, PendingAccess access)
{
    Engine *engine = state->engine;
    for (const PendingAccess *old = state->pending; old; old = old->older) {
        Race race = old->call ? race_between(state, old, &access) : (Race){0};
        if (!race.other)
            continue;
        PendingAccess *later = arena_copy(engine->arena, &access, sizeof access);
        later->facts = state->facts;
        race.other = later;
        race.stream = old->stream;
        order_add_later_race(engine, &old->call->outputs[old->operand], race);
    }
}

void order_enqueue(State *state, PendingAccess access)
{
    Engine *engine = state->engine;
    engine->has_many_streams |= access.stream == engine->any_stream ||
                                (engine->last_stream && engine->last_stream != access.stream);
    engine->last_stream = access.stream;
    access.time = ++engine->clock;
    // A later cuBLAS call is skipped here, because it finds its own races when it is checked.
    if (access.work != WORK_CALL)
        note_later_races(state, access);
    OrderChange change = {access.stream, access.stream, .successor = &access};
    state->pending = with_access(engine, changed(engine, state->pending, &change), access);
}

static const PendingAccess *sifted(Engine *engine, const PendingAccess *list, const Region *stream,
                                   uint32_t start, bool wants_captured)
{
    if (!list)
        return NULL;
    PendingAccess access = *list;
    access.older = sifted(engine, list->older, stream, start, wants_captured);
    bool is_captured =
        list->time > start && (list->stream == stream || precedes(engine, list, stream));
    return is_captured == wants_captured ? arena_copy(engine->arena, &access, sizeof access)
                                         : access.older;
}

const PendingAccess *order_take(State *state, const Region *stream, uint32_t start)
{
    const PendingAccess *all = state->pending;
    state->pending = sifted(state->engine, all, stream, start, false);
    return sifted(state->engine, all, stream, start, true);
}

void order_enqueue_again(State *state, const PendingAccess *work, const Region *stream,
                         bool is_certain)
{
    const State before = *state; // the graph's own order was checked when it was captured
    for (; work; work = work->older) {
        PendingAccess access = *work;
        access.stream = stream;
        access.after = NULL;
        access.is_certain &= is_certain;
        Race race = access.call ? order_find_race(&before, &access) : (Race){0};
        if (race.other) {
            PendingAccess *other = arena_copy(state->engine->arena, race.other, sizeof *other);
            other->facts = state->facts;
            race.other = other;
            order_add_later_race(state->engine, &access.call->outputs[access.operand], race);
        }
        order_enqueue(state, access);
    }
}

static void note_host_work(State *state, Value address, PendingAccess access)
{
    Engine *engine = state->engine;
    Space space = state_space(state, address);
    if (state->device_depth || engine->trace->is_in_kernel || engine->is_in_table_kernel)
        return;
    if (space == SPACE_DEVICE && access.is_certain)
        order_note_implicit_wait(state);
    if (space != SPACE_MANAGED && space != SPACE_PINNED)
        return;
    // The host is as a stream that waits for no other.
    access.stream = fixed_stream(engine, &engine->host_stream, REGION_OBJECT);
    engine->host_stream->is_non_blocking = engine->has_many_streams = true;
    access.region = address.region;
    access.offset = address.poly;
    access.work = WORK_HOST;
    access.location = engine->location;
    access.time = ++engine->clock;
    note_later_races(state, access);
}

void order_note_host_access(State *state, Value address, const Poly *bytes, bool is_write)
{
    note_host_work(state, address,
                   (PendingAccess){.bytes = bytes, .is_write = is_write, .is_certain = true});
}

void order_note_host_gap(State *state, Value address, bool is_write)
{
    note_host_work(state, address, (PendingAccess){.is_write = is_write});
}

// What an access is to the calls of other iterations.
static void forget_iteration(PendingAccess *access)
{
    access->offset = access->bytes = NULL;
    if (access->region && access->region->prototype)
        access->region = access->region->prototype;
}

void order_begin_iteration(const PendingAccess *top, uint32_t start)
{
    for (; top; top = top->older)
        if (top->call && top->time >= start) {
            top->call->is_stand_in = true;
            top->call->outputs[top->operand].later_races.count = 0;
        }
}

void order_end_iteration(Engine *engine, const PendingAccess *top, uint32_t start,
                         size_t first_record)
{
    for (; top; top = top->older) {
        if (!top->call || top->time < start)
            continue;
        list_each (const Race, race, &top->call->outputs[top->operand].later_races) {
            PendingAccess *later = arena_copy(engine->arena, race->other, sizeof *later);
            forget_iteration(later);
            for (size_t i = first_record; i < engine->records.count; i++) {
                Record *record = engine->records.items[i];
                if (is_same_call(record, top->call))
                    order_add_later_race(engine, &record->outputs[top->operand],
                                         (Race){later, .stream = race->stream});
            }
        }
    }
}

void order_add_unknown_work(State *state, const Region *region)
{
    Engine *engine = state->engine;
    order_enqueue(state, (PendingAccess){region, .stream = any_stream(engine), .is_write = true,
                                         .work = WORK_OTHER, engine->location});
}

void order_may_wait(State *state)
{
    state->last_possible_wait = ++state->engine->clock;
}

void order_note_implicit_wait(State *state)
{
    state->last_implicit_wait = ++state->engine->clock;
}

static void link_streams(State *state, const Region *source, const Region *follower)
{
    state->pending =
        changed(state->engine, state->pending, &(OrderChange){source, .follower = follower});
}

void order_record_event(State *state, Value event, const Region *stream)
{
    if (!is_known(stream))
        order_may_wait(state);
    link_streams(state, stream, order_stream(state->engine, event, false));
}

void order_wait_for_event(State *state, const Region *stream, Value event)
{
    const Region *source = order_stream(state->engine, event, false);
    if (!is_known(source) || !is_known(stream)) // either may alias any other
        order_may_wait(state);
    link_streams(state, source, stream);
}

void order_wait(State *state, const Region *stream_or_event)
{
    if (stream_or_event && !is_known(stream_or_event))
        order_may_wait(state);
    state->pending = stream_or_event ? changed(state->engine, state->pending,
                                               &(OrderChange){.waited_for = stream_or_event})
                                     : NULL;
    // A stream that cannot be told from the others may be the one that was waited for.
    for (const PendingAccess *access = state->pending; access; access = access->older)
        if (!is_known(access->stream))
            order_may_wait(state);
}

// Widens an access to what a later iteration of the loop sees. False if no later iteration can race
// with it.
static bool generalise(Engine *engine, PendingAccess *access, uint32_t born_after)
{
    if (!born_after || access->time < born_after)
        return true;
    forget_iteration(access);
    if (access->stream->birth > born_after)
        access->stream = any_stream(engine);
    return !access->region || access->region->birth <= born_after || access->region->is_prototype ||
           access->region->is_aliased;
}

static bool is_subset(const StreamSet *a, const StreamSet *b)
{
    while (a && set_contains(b, a->stream))
        a = a->rest;
    return !a;
}

// A call must stay in the list to learn of later races. The record from an earlier pass over a loop
// does that only at the top of the loop.
static bool hears_for(const PendingAccess *old, const PendingAccess *access, bool is_at_top)
{
    return !access->call || !old->region || old->call == access->call ||
           (is_same_call(old->call, access->call) && (is_at_top || !old->call->is_stand_in));
}

static bool is_covered(const Engine *engine, const PendingAccess *list, const PendingAccess *access,
                       bool is_at_top)
{
    for (; list; list = list->older)
        if ((is_like(list, access) || (!list->region && (list->stream == access->stream ||
                                                         list->stream == engine->any_stream))) &&
            (!list->offset || (list->offset == access->offset && list->bytes == access->bytes)) &&
            is_subset(list->after, access->after) && hears_for(list, access, is_at_top))
            return true;
    return false;
}

const PendingAccess *order_widen(Engine *engine, const PendingAccess *list)
{
    return arena_new(engine->arena, PendingAccess, .stream = any_stream(engine), .is_write = true,
                     .work = WORK_OTHER, list->location);
}

bool order_covers(Engine *engine, const PendingAccess *a, const PendingAccess *b,
                  uint32_t born_after)
{
    for (; b && a != b; b = b->older) {
        PendingAccess access = *b;
        if (generalise(engine, &access, born_after) && !is_covered(engine, a, &access, true))
            return false;
    }
    return true;
}

static bool list_has(const PendingAccess *list, const PendingAccess *access)
{
    while (list && (list->time != access->time || list->after != access->after))
        list = list->older;
    return list != NULL;
}

// Marks as uncertain each access that the other path did not make, or ordered differently.
static const PendingAccess *weakened(Engine *engine, const PendingAccess *list,
                                     const PendingAccess *other)
{
    if (!list)
        return NULL;
    PendingAccess access = *list;
    access.older = weakened(engine, list->older, other);
    access.is_certain &= list_has(other, list);
    return access.older == list->older && access.is_certain == list->is_certain
               ? list
               : arena_copy(engine->arena, &access, sizeof access);
}

const PendingAccess *order_merge(Engine *engine, const PendingAccess *a, const PendingAccess *b,
                                 uint32_t born_after)
{
    if (a == b)
        return a;
    const PendingAccess *merged = weakened(engine, a, b);
    for (; b; b = b->older) {
        PendingAccess access = *b;
        access.is_certain = false;
        if (generalise(engine, &access, born_after) && !is_covered(engine, merged, &access, false))
            merged = with_access(engine, merged, access);
    }
    return merged;
}
