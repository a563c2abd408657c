#include "analyzer/engine/state/layout.h"

#include "analyzer/engine/state/engine.h"
#include "analyzer/engine/state/reading.h"
#include "analyzer/engine/state/tensor.h"
#include "analyzer/engine/state/trace.h"
#include "analyzer/solver/prove.h"
#include "analyzer/solver/rewrite.h"

enum { MAX_WRITES = 24, MAX_PATTERNS = 24 };

// A cheap test of a <= b by the signs of the terms, since the prover is too slow to run at every
// access. A wrong answer only loses some evidence of layout.
static bool is_at_most(const Poly *a, const Poly *b)
{
    return poly_has_no_negative_term(poly_subtract(b, a));
}

const Write *layout_find(const State *state, Region *region, const Poly *offset)
{
    offset = poly_at_start(offset);
    for (const Write *write = state_object(state, region).writes; write; write = write->older) {
        const Poly *end = poly_add(write->start, write->bytes);
        if (offset != write->start) {
            if (is_at_most(offset, write->start) || is_at_most(end, offset))
                continue;
            if (!is_at_most(write->start, offset) || !is_at_most(offset, end))
                return NULL;
        }
        return write->contents ? write : NULL;
    }
    return NULL;
}

bool layout_is_unwritten(const State *state, const Region *region)
{
    const Object *object = memory_find(state->memory, region);
    return (region->kind == REGION_HEAP || region->kind == REGION_MIRROR) && !region->prototype &&
           object && object->fill == FILL_UNDEFINED && !object->writes && !object->cells;
}

static void add_write(State *state, Region *region, Write write)
{
    Object object = state_object(state, region);
    bool covers_all = poly_is(write.start, 0) && write.bytes == region->bytes;
    if (object.writes && object.writes->depth < MAX_WRITES && !covers_all) {
        write.older = object.writes;
        write.depth = write.older->depth + 1;
    }
    object.writes = arena_copy(state->engine->arena, &write, sizeof write);
    object.unfetched = NULL;
    state_put(state, region, object);
}

void layout_havoc(State *state, Region *region)
{
    add_write(state, region,
              (Write){.start = state->engine->algebra->zero, .bytes = region->bytes});
}

const Write *layout_before_loan(const State *state, Region *region, const RegionList *buffers)
{
    const Write *last = state_object(state, region).writes;
    bool is_lent_again = last && last->lent && last->lent_with.count == buffers->count;
    for (size_t i = 0; is_lent_again && i < buffers->count; i++)
        is_lent_again = last->lent_with.items[i] == buffers->items[i];
    return is_lent_again ? last->lent : layout_find(state, region, state->engine->algebra->zero);
}

void layout_note_loan(State *state, Region *region, const Write *before, RegionList buffers)
{
    if (before && !layout_find(state, region, state->engine->algebra->zero))
        add_write(state, region,
                  (Write){state->engine->algebra->zero, region->bytes, .lent = before,
                          .lent_with = buffers});
}

// A write whose address depends on a loop counter starts at its first address, and has unknown
// length.
static Write place_write(Value address, const Poly *bytes, Location location)
{
    const Poly *start = poly_at_start(address.poly);
    return (Write){
        .start = start, .bytes = start == address.poly ? bytes : NULL, .location = location};
}

Contents *layout_note_write(State *state, Value address, const Poly *bytes, ContentsKind kind,
                            Location location)
{
    Engine *engine = state->engine;
    Write write = place_write(address, bytes, location);
    write.contents = arena_new(engine->arena, Contents, kind, address.type, .location = location);
    write.shift = engine->algebra->zero;
    add_write(state, address.region, write);
    return write.contents;
}

static bool is_same_pattern(const Pattern *a, const Pattern *b)
{
    bool is_same = a->origin == b->origin && a->start == b->start &&
                   a->dimensions.count == b->dimensions.count;
    for (size_t i = 0; is_same && i < a->dimensions.count; i++)
        is_same = a->dimensions.items[i].stride == b->dimensions.items[i].stride;
    return is_same && a->bytes == b->bytes;
}

Pattern *layout_add_pattern(Engine *engine, const Write *write, Pattern pattern)
{
    Contents *contents = write->contents;
    pattern.start = poly_subtract(pattern.start, write->shift);
    list_each (Pattern *const, known, &contents->patterns)
        if (is_same_pattern(*known, &pattern))
            return *known;
    if (contents->patterns.count == MAX_PATTERNS) { // too many to be evidence: ignore them all
        contents->kind = CONTENTS_UNIFORM;
        contents->is_constant = true;
    }
    if (contents->kind == CONTENTS_UNIFORM &&
        (contents->is_constant || pattern.origin != PATTERN_READ))
        return NULL;
    Pattern *kept = arena_copy(engine->arena, &pattern, sizeof pattern);
    list_push(engine->arena, &contents->patterns, kept);
    return kept;
}

// A loop that steps by its count of rows, over rows that were filled densely with another length,
// has a slip of its own. It says nothing of this array, or of any other that it is used for.
static bool has_slipped(Engine *engine, const Contents *contents, const Pattern *read, int64_t size)
{
    const uintptr_t key[] = {(uintptr_t)read->location.file, read->location.offset};
    const Dimension *rows = read->dimensions.items;
    list_each (Pattern *const, each, &contents->patterns) {
        const Pattern *fill = *each;
        const Dimension *filled = fill->dimensions.items;
        if (fill->origin == PATTERN_FILLED && fill->dimensions.count == 1 &&
            read->dimensions.count == 1 && read->run && fill->run == read->run &&
            filled->count == rows->count && filled->stride == poly_times(fill->run, size) &&
            filled->stride != rows->stride && rows->stride == poly_times(rows->count, size))
            table_insert(&engine->slipped_loops, key, sizeof key, engine);
    }
    return table_find(&engine->slipped_loops, key, sizeof key);
}

Pattern *layout_note_read(Engine *engine, const Write *write, const Poly *offset,
                          const IrType *type, Location location)
{
    Pattern pattern = {.location = location, .origin = PATTERN_READ};
    return access_pattern(engine, offset, type->size, &pattern) &&
                   !has_slipped(engine, write->contents, &pattern, type->size)
               ? layout_add_pattern(engine, write, pattern)
               : NULL;
}

void layout_note_store(State *state, Value address, const IrType *type, Value value,
                       Location location)
{
    Engine *engine = state->engine;
    address.type = type->data;
    address.poly = grid_offset(state, address.poly);
    if (!address.poly) {
        layout_havoc(state, address.region);
        return;
    }
    if (!(address.poly->kinds & SYMBOL_COUNTER)) {
        // A store to a single element keeps the layout, but the contents are no longer uniform.
        const Write *last = state_object(state, address.region).writes;
        if (!last || (last->contents && last->contents->kind == CONTENTS_UNIFORM))
            layout_note_write(state, value_start_of(engine, address.region), address.region->bytes,
                              CONTENTS_UNKNOWN, location);
        return;
    }
    Pattern pattern = {.location = location, .origin = PATTERN_FILLED, .weight = PATTERN_TELLS};
    const Poly *index =
        poly_divide_exactly(address.poly, poly_constant(engine->algebra, type->size));
    bool is_matrix = access_pattern(engine, address.poly, type->size, &pattern),
         varies = value_varies(value) || expr_is_running_count(value.expr);
    if (reading_is_copied(value, index)) {
        is_matrix = false;
        const Write *source = value.reading->write;
        if (source && source->contents->element == type->data) { // an element-wise copy
            Write copy = {pattern.start, pattern.bytes, source->contents, .shift = source->shift};
            add_write(state, address.region, copy);
            return;
        }
    }
    address.poly = pattern.start ? pattern.start : address.poly;
    ContentsKind kind = !varies ? CONTENTS_UNIFORM : is_matrix ? CONTENTS_UNKNOWN : CONTENTS_FLAT;
    layout_note_write(state, address, pattern.bytes, kind, location)->is_constant =
        value.kind == VALUE_REAL || (!varies && poly_is_constant(value.poly, NULL));
    if (is_matrix)
        layout_add_pattern(engine, state_object(state, address.region).writes, pattern);
}

// A tensor of unknown rank is taken to have just the sizes that the program reads, if that many
// elements are copied.
static bool tensor_pattern(const State *state, Value pointer, const Poly *copied, Pattern *pattern)
{
    const TensorLayout *layout = pointer.shape ? pointer.shape->tensor : NULL;
    int64_t size = layout ? layout->element_size : 0;
    if (!size || !layout->pattern.dimensions.count ||
        (layout->read_elements &&
         !proves(state->facts, SIZES, test_equal(copied, poly_times(layout->read_elements, size)))))
        return false;
    *pattern = layout->pattern;
    pattern->bytes = poly_times(pattern->bytes, size);
    pattern->dimensions.count = pattern->dimensions.capacity = 0;
    list_each (const Dimension, dimension, &layout->pattern.dimensions)
        list_push(state->engine->arena, &pattern->dimensions,
                  (Dimension){poly_times(dimension->stride, size), dimension->count});
    return true;
}

static void add_declared_pattern(const State *state, const Write *write, Value pointer,
                                 const Poly *copied)
{
    Pattern pattern;
    if (write->contents->kind != CONTENTS_FLAT &&
        (shape_pattern(state->engine, pointer, &pattern) ||
         tensor_pattern(state, pointer, copied, &pattern)))
        layout_add_pattern(state->engine, write, pattern);
}

// The write that a copy reads from. Unknown data is given contents too, so that later reads can add
// patterns to them.
static const Write *source_write(State *state, Value from, const Poly *bytes, Location location)
{
    const Write *write = layout_find(state, from.region, from.poly);
    Object object = state_object(state, from.region);
    if (write || poly_depends_on(from.poly, SYMBOL_COUNTER))
        return write;
    bool is_zeros = object.fill == FILL_ZERO && !object.cells && !object.writes;
    layout_note_write(state, from, bytes, is_zeros ? CONTENTS_UNIFORM : CONTENTS_UNKNOWN, location)
        ->is_constant = is_zeros;
    return state_object(state, from.region).writes;
}

void layout_note_copy(State *state, Value to, Value from, const Poly *bytes, Location location)
{
    if (to.kind != VALUE_POINTER)
        return;
    Write write = place_write(to, bytes, location);
    // A copy in a loop may change the pitch, so it does not carry the layout over.
    bool is_whole = from.kind == VALUE_POINTER && write.start == to.poly &&
                    !poly_depends_on(from.poly, SYMBOL_COUNTER);
    const Write *source = is_whole ? source_write(state, from, bytes, location) : NULL;
    if (source) {
        add_declared_pattern(state, source, from, bytes);
        write.contents = source->contents;
        write.shift = poly_add(source->shift, poly_subtract(to.poly, from.poly));
        add_declared_pattern(state, &write, to, bytes);
    }
    add_write(state, to.region, write);
}

static Pattern pitched_pattern(Engine *engine, const PitchedCopy *copy, Value side,
                               const Poly *pitch)
{
    Pattern pattern = {
        .start = poly_at_start(side.poly),
        .bytes = poly_add(poly_multiply(pitch, poly_plus(copy->runs, -1)), copy->run_bytes),
        .location = copy->location,
        .origin = PATTERN_COPIED,
        .weight = PATTERN_TELLS};
    list_push(engine->arena, &pattern.dimensions, (Dimension){pitch, copy->runs});
    return pattern;
}

static void note_padding(Engine *engine, const PitchedCopy *copy, Value side, const Poly *pitch)
{
    Region *region = side.kind == VALUE_POINTER ? side.region : NULL;
    if (!region || !pitch || poly_is(copy->runs, 1))
        return;
    if (pitch == copy->run_bytes || !region->bytes ||
        poly_multiply(pitch, copy->runs) != region->bytes ||
        (region->padding && region->padding->dimensions.items[0].stride != pitch)) {
        region->padded_copies = INT32_MIN;
        return;
    }
    Pattern pattern = pitched_pattern(engine, copy, side, pitch);
    region->padded_copies +=
        !region->padding || location_compare(region->padding->location, copy->location) != 0;
    region->padding = arena_copy(engine->arena, &pattern, sizeof pattern);
}

void layout_note_pitched_copy(State *state, const PitchedCopy *copy)
{
    note_padding(state->engine, copy, copy->to, copy->to_pitch);
    note_padding(state->engine, copy, copy->from, copy->from_pitch);
    Engine *engine = state->engine;
    Pattern written = pitched_pattern(engine, copy, copy->to, copy->to_pitch);
    if (copy->to_pitch == copy->from_pitch || poly_is(copy->runs, 1)) { // equivalent to a flat copy
        layout_note_copy(state, copy->to, copy->from, written.bytes, copy->location);
        return;
    }
    const Write *source = copy->from.kind == VALUE_POINTER
                              ? layout_find(state, copy->from.region, copy->from.poly)
                              : NULL;
    if (source && source->contents->kind == CONTENTS_COMPUTED &&
        copy->from_pitch != copy->run_bytes)
        layout_add_pattern(engine, source,
                           pitched_pattern(engine, copy, copy->from, copy->from_pitch));
    if (copy->to.kind != VALUE_POINTER)
        return;
    layout_note_write(state, copy->to, written.bytes, CONTENTS_UNKNOWN, copy->location);
    layout_add_pattern(engine, state_object(state, copy->to.region).writes, written);
}
