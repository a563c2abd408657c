// Data clauses of OpenACC and OpenMP. Mapped host memory gets a mirror: a region on the device with
// the same offsets. The clause that raises a reference count from zero creates and fills the
// mirror, and the one that brings both counts back to zero copies it out and deletes it.
#include "analyzer/engine/models/models.h"

#include "analyzer/ir/offload.h"
#include "analyzer/solver/prove.h"
#include "common/text.h"

// Interns a mapping, so that paths and loop iterations which enter and leave a nested region still
// agree on the outer mapping.
static const Mapping *intern(Engine *engine, const Mapping *mapping)
{
    const uintptr_t key[] = {(uintptr_t)mapping->mirror,
                             (uintptr_t)mapping->bytes,
                             (uintptr_t)mapping->gap,
                             (uintptr_t)mapping->conditions,
                             (uintptr_t)mapping->dynamic,
                             (uintptr_t)mapping->structured,
                             mapping->is_lost};
    return table_value_or(&engine->memos[MEMO_MAPPING], key, sizeof key, mapping, sizeof *mapping);
}

static void set_mapping(State *state, const Region *region, const Mapping *mapping)
{
    Object object = state_object(state, region);
    object.mapping = mapping ? intern(state->engine, mapping) : NULL;
    state_put(state, region, object);
}

static const Gap *clause_gap(Engine *engine, const char *name)
{
    gap_open(engine, GAP_CLAUSE, name);
    return gap_here(engine);
}

static void copy_in(Point at, Value host, const Mapping *mapping, const Poly *bytes)
{
    // The pointers in a table are attached to their own mirrors in ways that are not followed.
    if (host.type == DATA_POINTER || host.type == DATA_UNKNOWN)
        memory_havoc(at.state, in_mirror(host, mapping));
    else
        model_copy(at, in_mirror(host, mapping), host, bytes);
}

static void copy_out(Point at, Value host, const Mapping *mapping, const Poly *bytes)
{
    if (host.type == DATA_POINTER || host.type == DATA_UNKNOWN)
        memory_havoc_beyond(at.state, host);
    else
        model_copy(at, host, in_mirror(host, mapping), bytes);
    Object object = state_object(at.state, host.region);
    object.unfetched = NULL;
    state_put(at.state, host.region, object);
}

// Whether every clause that could have mapped the region has been seen.
static bool has_whole_history(const State *state, Region *region)
{
    const Region *root = region_root(region);
    return root->birth && root->kind != REGION_UNKNOWN &&
           !state_object(state, region).may_be_mapped;
}

static Mapping new_mapping(State *state, const IrInstruction *clause, Value host, Fill fill)
{
    Mapping mapping = {.start = host.poly, .clause = clause};
    mapping.mirror = region_create(state->engine, (Region){.kind = REGION_MIRROR,
                                                           .space = SPACE_DEVICE,
                                                           .location = clause->location,
                                                           .element = host.type,
                                                           .parent = host.region});
    memory_fill(state, mapping.mirror, fill);
    return mapping;
}

// Havocs a mapping: its reference counts and the device's copy become unknown.
static void lose_mapping(State *state, const IrInstruction *clause, Value host, const char *cause)
{
    const Mapping *known = state_object(state, host.region).mapping;
    if (known && known->is_lost)
        return;
    const Gap *gap = clause_gap(state->engine, cause);
    Mapping lost = known ? *known : new_mapping(state, clause, host, FILL_OPAQUE);
    lost = (Mapping){lost.mirror, lost.start, .clause = lost.clause, .gap = gap, .is_lost = true};
    set_mapping(state, host.region, &lost);
    memory_havoc(state, in_mirror(host, &lost));
}

static void lose_all_mappings(State *state, const IrInstruction *clause)
{
    Engine *engine = state->engine;
    for (size_t i = 0; i < engine->regions.count; i++) {
        Region *mirror = engine->regions.items[i];
        if (mirror->kind == REGION_MIRROR && state_object(state, mirror->parent).mapping)
            lose_mapping(state, clause, value_start_of(engine, mirror->parent), clause->text);
    }
    // The routines and directives that choose another device end up here.
    clause_gap(engine, clause->text);
    model_possible_device_change(state, true);
}

static int *count_of(Mapping *mapping, const IrInstruction *clause)
{
    return clause->flags & MAP_STRUCTURED ? &mapping->structured : &mapping->dynamic;
}

static bool copies_in(const IrInstruction *clause)
{
    return clause->map == MAP_TO || clause->map == MAP_TO_FROM;
}

// Whether the clause allocates nothing, and relies on an earlier mapping.
static bool expects_mapping(const IrInstruction *clause)
{
    return clause->map == MAP_PRESENT || clause->map == MAP_RESIDENT ||
           clause->flags & MAP_REQUIRES_PRESENT;
}

static bool lies_within(const State *state, const Mapping *mapping, Value host, const Poly *bytes)
{
    if (host.poly == mapping->start && (bytes == mapping->bytes || !bytes))
        return true;
    return proves(state->facts, SIZES, test_at_least(host.poly, mapping->start)) &&
           proves(
               state->facts, SIZES,
               test_at_least(poly_add(mapping->start, mapping->bytes), poly_add(host.poly, bytes)));
}

static void map_again(Point at, const IrInstruction *clause, Value host, const Poly *bytes)
{
    State *state = at.state;
    Mapping mapping = *state_object(state, host.region).mapping;
    if (mapping.is_lost)
        return;
    // Two sections of one array have separate reference counts, but a region tracks only one
    // mapping.
    if (!expects_mapping(clause) && mapping.bytes && !lies_within(state, &mapping, host, bytes)) {
        lose_mapping(state, clause, host, NULL);
        return;
    }
    ++*count_of(&mapping, clause);
    set_mapping(state, host.region, &mapping);
    if (clause->flags & MAP_ALWAYS && copies_in(clause))
        copy_in(at, host, &mapping, bytes);
    else if (!mapping.bytes && !expects_mapping(clause)) // it may be another section
        memory_havoc(state, in_mirror(host, &mapping));
}

static void map_first(Point at, const IrInstruction *clause, Value host, const Poly *bytes)
{
    State *state = at.state;
    // If code that was not seen has mapped it already, the clause neither allocates nor copies.
    bool is_first = !expects_mapping(clause) && has_whole_history(state, host.region);
    const Gap *gap = expects_mapping(clause) ? clause_gap(state->engine, "present") : NULL;
    Mapping mapping = new_mapping(state, clause, host, is_first ? FILL_UNDEFINED : FILL_OPAQUE);
    mapping.bytes = expects_mapping(clause) || clause->value ? NULL : bytes;
    mapping.row_bytes = clause->value ? evaluate_integer(at, clause->value) : NULL;
    // `present` on a caller's memory is the caller's obligation. On the function's own memory, with
    // no mapping in sight, it is a gap.
    if (clause->map != MAP_RESIDENT && region_root(host.region)->kind != REGION_UNKNOWN)
        mapping.gap = gap;
    *count_of(&mapping, clause) = 1;
    set_mapping(state, host.region, &mapping);
    if (copies_in(clause))
        copy_in(at, host, &mapping, bytes);
    else if (clause->flags & MAP_ZERO && is_first)
        model_zero(at, in_mirror(host, &mapping), bytes);
    if (clause->value)
        memory_havoc_beyond(state, host);
}

static void unmap(Point at, const IrInstruction *clause, Value host, const Poly *bytes)
{
    State *state = at.state;
    const Mapping *known = state_object(state, host.region).mapping;
    bool copies = clause->map == MAP_FROM || clause->map == MAP_TO_FROM;
    if (!known || known->is_lost) {
        if (copies && (known || !has_whole_history(state, host.region)))
            memory_havoc(state, host);
        return;
    }
    Mapping mapping = *known;
    int *count = count_of(&mapping, clause);
    bool had_reference = *count > 0;
    *count = clause->flags & MAP_FINALIZE || !had_reference ? 0 : *count - 1;
    bool is_last = !mapping.dynamic && !mapping.structured;
    if (copies && (is_last || clause->flags & MAP_ALWAYS))
        copy_out(at, host, known, bytes);
    set_mapping(state, host.region, is_last ? NULL : &mapping);
}

static void update(Point at, const IrInstruction *clause, Value host, const Poly *bytes)
{
    const Mapping *mapping = state_object(at.state, host.region).mapping;
    if (mapping && clause->map == MAP_TO)
        copy_in(at, host, mapping, bytes);
    else if (mapping)
        copy_out(at, host, mapping, bytes);
    else if (clause->map != MAP_TO)
        memory_havoc(at.state, host);
}

static void apply(Point at, const IrInstruction *clause, Value host, const Poly *bytes)
{
    if (clause->map == MAP_UNKNOWN)
        lose_mapping(at.state, clause, host, clause->text);
    else if (clause->kind == IR_UPDATE)
        update(at, clause, host, bytes);
    else if (clause->kind == IR_UNMAP)
        unmap(at, clause, host, bytes);
    else if (state_object(at.state, host.region).mapping)
        map_again(at, clause, host, bytes);
    else
        map_first(at, clause, host, bytes);
}

static bool is_same_test(Test a, Test b)
{
    return a.poly == b.poly && a.relation == b.relation;
}

static void set_conditions(State *state, const Region *region, const MapCondition *conditions)
{
    const Mapping *known = state_object(state, region).mapping;
    if (!known || known->is_lost)
        return;
    Mapping mapping = *known;
    mapping.conditions = conditions;
    set_mapping(state, region, &mapping);
}

// An `if` clause that may hold is taken to hold, and the mapping keeps the test. A call that uses
// the mapping is proved only on a path that proves the test.
static void apply_if(Point at, const IrInstruction *clause, Value host, const Poly *bytes)
{
    State *state = at.state;
    Test test = evaluate_test(at, clause->condition);
    Answer holds = facts_decide(state->facts, ANY_SIGN, test);
    const Mapping *before = state_object(state, host.region).mapping;
    const MapCondition *conditions = before ? before->conditions : NULL;
    bool is_assumed = conditions && is_same_test(conditions->test, test);
    if (clause->kind == IR_UNMAP && is_assumed) {
        set_conditions(state, host.region, conditions->earlier);
        apply(at, clause, host, bytes);
    } else if (holds == ANSWER_YES) {
        apply(at, clause, host, bytes);
    } else if (holds == ANSWER_NO && !(clause->flags & MAP_TRANSLATED)) {
        return; // `use_device` is excepted: the front end has translated the address regardless
    } else if (clause->kind == IR_UNMAP) {
        lose_mapping(state, clause, host, "if");
    } else {
        apply(at, clause, host, bytes);
        if (clause->kind == IR_MAP || (clause->map == MAP_TO && !is_assumed))
            set_conditions(state, host.region,
                           arena_new(state->engine->arena, MapCondition, test, conditions));
    }
}

void offload_execute(Point at, const IrInstruction *clause)
{
    if (!clause->address) {
        lose_all_mappings(at.state, clause);
        return;
    }
    Value host = evaluate(at, clause->address);
    const IrExpr *size = clause->size;
    const Poly *bytes = size && size->kind != IR_UNKNOWN ? evaluate_integer(at, size) : NULL;
    if (!needs_mapping(at.state, host) || clause->map == MAP_DEVICE)
        return;
    if (clause->flags & MAP_SCATTERED && bytes != host.region->bytes)
        bytes = NULL; // which part of the array it covers is known only if that is all of it
    if (clause->condition)
        apply_if(at, clause, host, bytes);
    else
        apply(at, clause, host, bytes);
}

void offload_call(const Invocation *call)
{
    State *state = call->at.state;
    Engine *engine = state->engine;
    const OffloadRoutine *routine = offload_routine(call->name);
    Value host = nth_argument(call, 1);
    if (!routine) { // acc_deviceptr, omp_get_mapped_ptr
        return_value(call, offload_device_address(state, host));
        return;
    }
    const IrInstruction *clause =
        arena_new(engine->arena, IrInstruction, routine->kind, call->at.location,
                  .map = routine->map, .flags = routine->flags, .text = call->name);
    if (routine->has_no_operand)
        lose_all_mappings(state, clause);
    else if (needs_mapping(state, host))
        apply(call->at, clause, host,
              routine->map == MAP_UNKNOWN ? NULL : value_poly(engine, nth_argument(call, 2)));
    if (string_ends_with(call->name, "_async")) {
        clause_gap(engine, "async");
        havoc_value(state, host, &(Havoc){.runs_on = true});
    }
    if (routine->kind == IR_MAP && routine->map != MAP_UNKNOWN)
        return_value(call, offload_device_address(state, host));
    else
        return_success(call);
}
