// Finds the last event, and the iteration of its loops, that wrote an element before some moment.
#include "analyzer/obligations/elements/evaluator.h"
#include "analyzer/solver/rewrite.h"

#include <math.h>

// What is worked out once for each event.
typedef struct {
    Answer is_reached;             // by the tests that are the same in every iteration
    LIST(const Fact *) varying;    // the others
    const Nest **loops;            // by depth
    const Poly **strides, **rests; // the offset is stride*counter + rest; NULL if it is not linear
    Table writers;                 // of a tile in shared memory: an Iteration, by the offset
} Guard;

static Iteration no_writer;

typedef struct {
    Evaluator *evaluator;
    const Event *event;
    Guard *guard;
    const Iteration *reader;
    int shared_depth;        // of the loops that hold both the event and the reader
    bool is_earlier;         // the event precedes the reader within one such iteration
    int pinned_depth;        // in this many outer loops, only the reader's own iteration can write
    bool is_lockstep;        // the threads of a block share the region, and wait for each other
    const Iteration *writer; // only the thread of this iteration is tried, unless it is NULL
    bool was_covered;        // some iteration has the element's address, whatever its tests say
    double offset;
    LastWrite found;
} WriteSearch;

Evaluator evaluator_begin(Engine *engine, const Model *symbols, const Fact *path)
{
    engine->trace->effort += engine->trace->events.count;
    return (Evaluator){engine,
                       symbols,
                       path,
                       .trial.scalar = NO_PARAM,
                       .effort_limit = SIZE_MAX,
                       .guards = arena_new(engine->arena, Table, .arena = engine->arena)};
}

static int depth_of(const Nest *nest)
{
    return nest ? nest->depth : 0;
}

const Nest *nest_in_common(const Nest *a, const Nest *b)
{
    while (a && b && a != b)
        if (a->depth > b->depth)
            a = a->outer;
        else
            b = b->outer;
    return a == b ? a : NULL;
}

static Guard *guard_of(Evaluator *evaluator, const Event *event)
{
    Guard *guard = table_find(evaluator->guards, &event->index, sizeof event->index);
    if (guard)
        return guard;
    Arena *arena = evaluator->engine->arena;
    size_t count = (size_t)depth_of(event->moment.nest) + 1;
    guard = arena_new(arena, Guard, ANSWER_YES, .loops = arena_array(arena, const Nest *, count),
                      .strides = arena_array(arena, const Poly *, count),
                      .rests = arena_array(arena, const Poly *, count), .writers.arena = arena);
    table_insert(evaluator->guards, &event->index, sizeof event->index, guard);
    for (const Fact *fact = event->facts; fact && guard->is_reached != ANSWER_NO;
         fact = fact->previous) {
        bool varies = fact_kinds(fact) & SYMBOL_COUNTER;
        Answer answer = varies ? ANSWER_YES : fact_holds(evaluator, &(Iteration){0}, fact);
        guard->is_reached = answer == ANSWER_YES ? guard->is_reached : answer;
        if (varies)
            list_push(arena, &guard->varying, fact);
    }
    for (const Nest *nest = event->moment.nest; nest; nest = nest->outer) {
        const Poly *stride = poly_coefficient(event->offset, nest->counter);
        const Poly *rest = poly_subtract(event->offset, poly_multiply(stride, nest->counter->poly));
        guard->loops[nest->depth] = nest;
        guard->strides[nest->depth] = rest && !poly_mentions(rest, nest->counter) ? stride : NULL;
        guard->rests[nest->depth] = rest;
    }
    return guard;
}

static Answer tests_hold(WriteSearch *search)
{
    Answer all = search->guard->is_reached;
    list_each (const Fact *const, fact, &search->guard->varying) {
        Answer one = fact_holds(search->evaluator, &search->found.at, *fact);
        if (one == ANSWER_NO)
            return one;
        all = one == ANSWER_YES ? all : one;
    }
    return all;
}

// A loop with a `break` reaches an iteration only if the one before it did not exit.
static Answer loops_get_there(WriteSearch *search)
{
    Answer all = ANSWER_YES;
    for (const Nest *nest = search->event->moment.nest; nest && all != ANSWER_NO;
         nest = nest->outer) {
        int64_t counter = search->found.at.counters[nest->depth];
        bool is_readers = nest->depth <= search->shared_depth;
        if (!nest->counter->is_uncertain || is_readers || counter == 0)
            continue;
        Iteration previous = search->found.at;
        previous.counters[nest->depth]--;
        Answer one = facts_hold(search->evaluator, &previous, nest->goes_on, nest->before);
        all = one == ANSWER_YES ? all : one;
    }
    return all;
}

static Answer is_within(int64_t bytes, int64_t length)
{
    return length == UNKNOWN_NUMBER ? ANSWER_UNKNOWN : bytes < length ? ANSWER_YES : ANSWER_NO;
}

static Answer covers(WriteSearch *search)
{
    Evaluator *evaluator = search->evaluator;
    const Event *event = search->event;
    const Iteration *at = &search->found.at;
    if (event->kind == EVENT_INPUT)
        return ANSWER_YES;
    int64_t start = number_of_poly(evaluator, at, event->offset);
    if (event->kind == EVENT_GAP || start == UNKNOWN_NUMBER)
        return ANSWER_UNKNOWN;
    int64_t inside = (int64_t)search->offset - start;
    if (inside < 0)
        return ANSWER_NO;
    if (event->kind == EVENT_PRODUCT)
        return product_writes(evaluator, at, event, inside);
    if (event->kind == EVENT_COPY && event->copy->runs) {
        int64_t pitch = number_of_poly(evaluator, at, event->copy->to_pitch);
        if (pitch <= 0)
            return ANSWER_UNKNOWN;
        Answer is_a_run =
            is_within(inside / pitch, number_of_poly(evaluator, at, event->copy->runs));
        if (is_a_run != ANSWER_YES)
            return is_a_run;
        inside %= pitch;
    }
    if (event->kind == EVENT_ZERO && event->bytes == event->region->bytes)
        return ANSWER_YES;
    return is_within(inside, number_of_poly(evaluator, at, event->bytes));
}

static bool try_iteration(WriteSearch *search)
{
    Answer (*const questions[])(WriteSearch *) = {covers, tests_hold, loops_get_there};
    bool is_sure = true;
    for (size_t i = 0; i < LENGTH(questions); i++) {
        Answer answer = questions[i](search);
        if (answer == ANSWER_NO)
            return false;
        is_sure &= answer == ANSWER_YES;
        search->was_covered = true;
    }
    search->found.is_sure = is_sure;
    return true;
}

// The values of the counter for which the inner loops might still get to the element.
static Interval narrow_counter(WriteSearch *search, int depth, Interval counter)
{
    Evaluator *evaluator = search->evaluator;
    const Iteration *at = &search->found.at;
    const Guard *guard = search->guard;
    if (!guard->strides[depth] || search->event->kind >= EVENT_INPUT)
        return counter;
    Interval stride = range_of_poly(evaluator, at, guard->strides[depth]);
    Interval rest = range_of_poly(evaluator, at, guard->rests[depth]);
    // A write may be wider than the element, as one of a float4 is.
    const Event *event = search->event;
    bool is_one_run =
        event->kind == EVENT_STORE || (event->kind == EVENT_COPY && !event->copy->runs);
    int64_t bytes = 0;
    double width = is_one_run && poly_is_constant(event->bytes, &bytes) ? (double)bytes : 0;
    double least = width > 0 ? search->offset - rest.high - (width - 1) : -INFINITY;
    double most = search->offset - rest.low;
    if (stride.low != stride.high)
        return counter;
    if (stride.low == 0)
        return least <= 0 && most >= 0 ? counter : (Interval){0, -1};
    return (Interval){fmax(counter.low, ceil((stride.low > 0 ? least : most) / stride.low)),
                      fmin(counter.high, floor((stride.low > 0 ? most : least) / stride.low))};
}

// Where the inner loops take longer strides than this one, as in filling `a[j * ld + i]` with `i`
// outside, only every so many of its iterations can get to the element. Returns how many, and
// lowers `high` to the last such iteration.
static int64_t period_of(WriteSearch *search, int depth, double *high)
{
    const Guard *guard = search->guard;
    Iteration first = search->found.at;
    if (search->event->kind != EVENT_STORE || depth == first.nest->depth)
        return 1;
    int64_t stride = number_of_poly(search->evaluator, &first, guard->strides[depth]), inner = 0;
    for (int each = depth + 1; each <= first.nest->depth && stride > 0; each++) {
        int64_t step = number_of_poly(search->evaluator, &first, guard->strides[each]);
        if (step < 0)
            return 1;
        inner = common_divisor(inner, step);
        first.counters[each] = 0;
    }
    if (stride <= 0 || stride < poly_constant_term(search->event->bytes) || inner % stride ||
        inner / stride < 2)
        return 1;
    first.known_depth = first.nest->depth;
    int64_t start = number_of_poly(search->evaluator, &first, guard->rests[depth]);
    if (start == UNKNOWN_NUMBER || (double)start > search->offset)
        return 1;
    int64_t period = inner / stride, wanted = ((int64_t)search->offset - start) / stride % period;
    *high -= (double)((((int64_t)*high - wanted) % period + period) % period);
    return period;
}

// Tries the latest iterations first. `is_level` means that the outer counters are the reader's.
static bool search_from(WriteSearch *search, int depth, bool is_level)
{
    Iteration *at = &search->found.at;
    at->known_depth = depth - 1;
    if (is_level && depth > search->shared_depth && !search->is_earlier)
        return false;
    if (depth > depth_of(at->nest))
        return try_iteration(search);
    const Nest *loop = search->guard->loops[depth];
    double trips = range_of_poly(search->evaluator, at, loop->counter->trips).high;
    Interval range = {0, fmax(trips, 0)};
    bool is_bounded =
        is_level && depth <= search->shared_depth && !(search->is_lockstep && loop->is_thread);
    double readers = is_bounded ? (double)search->reader->counters[depth] : 0;
    if (is_bounded)
        range = (Interval){depth <= search->pinned_depth ? readers : 0, readers};
    if (search->writer && loop->is_thread)
        range.low = range.high = (double)search->writer->counters[depth];
    range = narrow_counter(search, depth, range);
    if (!(range.low <= range.high))
        return false;
    if (range.high > 0x1p40 || evaluator_is_spent(search->evaluator)) {
        for (int inner = depth; inner <= at->nest->depth; inner++)
            at->counters[inner] = INT64_MAX;
        search->found.is_sure = false;
        return true;
    }
    int64_t period = range.high - range.low > 2 ? period_of(search, depth, &range.high) : 1;
    for (int64_t counter = (int64_t)range.high; (double)counter >= range.low; counter -= period) {
        at->counters[depth] = counter;
        at->known_depth = depth;
        if (evaluator_is_spent(search->evaluator))
            return true;
        if ((double)counter == trips && tests_hold(search) == ANSWER_NO)
            continue;
        if (search_from(search, depth + 1, is_level && (!is_bounded || (double)counter == readers)))
            return true;
    }
    return false;
}

// Whether the event writes the same part of its tile in each of the block's steps.
static bool has_a_fixed_place(const WriteSearch *search)
{
    for (int depth = 1; depth <= search->shared_depth; depth++)
        if (!search->guard->loops[depth]->is_thread &&
            poly_mentions(search->event->offset, search->guard->loops[depth]->counter))
            return false;
    return true;
}

// Finding the thread that fills a place in a tile may take a look at every thread. It is mostly the
// same one in each step, so it is remembered.
static bool search_tile(WriteSearch *search)
{
    Table *writers = &search->guard->writers;
    search->writer = table_find(writers, &search->offset, sizeof search->offset);
    if (search->writer == &no_writer)
        return false;
    if (search->writer && search_from(search, 1, true))
        return true;
    search->writer = NULL;
    search->was_covered = false;
    bool is_found = search_from(search, 1, true);
    if (is_found && search->found.is_sure)
        table_insert(writers, &search->offset, sizeof search->offset,
                     arena_copy(writers->arena, &search->found.at, sizeof(Iteration)));
    else if (!is_found && !search->was_covered && search->is_earlier && has_a_fixed_place(search))
        table_insert(writers, &search->offset, sizeof search->offset, &no_writer);
    return is_found;
}

static bool is_later(const LastWrite *a, const LastWrite *b, bool is_lockstep)
{
    bool answer = a->event->moment.time > b->event->moment.time;
    for (const Nest *nest = nest_in_common(a->at.nest, b->at.nest); nest; nest = nest->outer)
        if (a->at.counters[nest->depth] != b->at.counters[nest->depth] &&
            !(is_lockstep && nest->is_thread))
            answer = a->at.counters[nest->depth] > b->at.counters[nest->depth];
    return answer;
}

static void search_events(WriteSearch search, const Event *event, Moment moment, LastWrite *last)
{
    for (; event; event = event->previous) {
        const Nest *nest = event->moment.nest;
        search.evaluator->engine->trace->effort++;
        if (last->event && event->moment.time < last->event->moment.time &&
            !nest_in_common(nest, last->at.nest))
            return;
        search.event = event;
        search.shared_depth = depth_of(nest_in_common(nest, moment.nest));
        search.is_earlier = event->moment.time < moment.time;
        if (!search.is_earlier && !search.shared_depth)
            continue;
        search.guard = guard_of(search.evaluator, event);
        search.found = (LastWrite){event, .at.nest = nest};
        if (search.guard->is_reached != ANSWER_NO &&
            (search.is_lockstep ? search_tile(&search) : search_from(&search, 1, true)) &&
            (!last->event || is_later(&search.found, last, search.is_lockstep)))
            *last = search.found;
    }
}

LastWrite find_last_write(Evaluator *evaluator, const Iteration *at, Moment moment, Region *region,
                          int64_t offset)
{
    const IrVariable *variable = region->variable;
    WriteSearch search = {evaluator, .reader = at, .offset = (double)offset};
    // A kernel's local array belongs to one thread, and a `__shared__` one to one block.
    for (const Nest *nest = moment.nest; nest && variable; nest = nest->outer) {
        if (!nest->is_thread)
            continue;
        search.is_lockstep = variable->storage == STORAGE_GLOBAL && variable->space == SPACE_DEVICE;
        if (search.is_lockstep)
            search.pinned_depth = nest->depth - 1;
        else if (variable->storage != STORAGE_GLOBAL && region->frame &&
                 region->frame->function->ir->is_device_only && !search.pinned_depth)
            search.pinned_depth = nest->depth;
    }
    LastWrite last = {0};
    search_events(search, region->last_event, moment, &last);
    if (region_root(region)->is_aliased)
        search_events(search, evaluator->engine->trace->anywhere.last_event, moment, &last);
    last.is_sure &= !evaluator_is_spent(evaluator);
    return last;
}
