// The storage of a vector, and what becomes of pointers to its elements when it grows.
//
// The capacity is between `least capacity` and `most capacity`: libraries allocate what they are
// asked for, or up to twice what they had. So growth to a given size surely keeps the storage,
// surely frees it, or perhaps frees it.
//
// A vector that is given a size has an allocation of exactly that size, which bounds what a call
// may touch. One that grows by steps, reserves or shrinks has an allocation of unknown size. To
// change from the first kind to the second takes a new allocation, and the old one is then in
// doubt. A list or a deque always has the second kind, and room for any number.
#include "analyzer/frontend/c/lower/std.h"

typedef enum {
    ROOM_UNSTATED, // unknown size, and nothing has asked for more than `size()`
    ROOM_SPARE,    // unknown size, which may exceed `size()`
    ROOM_EXACT,
} StorageKind;

static const char room[] = "room", least[] = "least capacity", most[] = "most capacity";

static const IrExpr *get(Lowerer *l, Vector vector, const char *field)
{
    return load(l, ir_field(l->arena, vector.address, field, &ir_long_type));
}

static void set(Lowerer *l, Vector vector, const char *field, const IrExpr *value)
{
    store(l, ir_field(l->arena, vector.address, field, &ir_long_type), value);
}

static const IrExpr *compare(Lowerer *l, const IrExpr *a, IrExprKind relation, const IrExpr *b)
{
    return arithmetic(l, relation, &truth_type, a, b);
}

// For conditions that are never negative, such as those from `surely`.
static const IrExpr *either(Lowerer *l, const IrExpr *a, const IrExpr *b)
{
    return arithmetic(l, IR_ADD, &ir_int_type, a, b);
}

static const IrExpr *has_room(Lowerer *l, Vector vector, StorageKind kind)
{
    return compare(l, get(l, vector, room), IR_EQUAL, long_constant(l, kind));
}

Elements vector_elements(Lowerer *l, Vector vector)
{
    return (Elements){load(l, sequence_data(l, vector.address, vector.record)),
                      load(l, sequence_size(l, vector.address)), vector.record->element};
}

// `count` is NULL for an allocation of unknown size.
static const IrExpr *allocate_elements(Lowerer *l, Vector vector, const IrExpr *count)
{
    const RecordInfo *record = vector.record;
    const IrExpr *bytes =
        count ? arithmetic(l, IR_MULTIPLY, &ir_long_type, count, size_of(l, record->element))
              : ir_unknown(l->arena, &ir_long_type);
    return allocate(l, bytes, record->element,
                    record->model == MODEL_VIEW ? SPACE_HOST : record->space,
                    name_of(vector.address));
}

static void set_storage(Lowerer *l, Vector vector, const IrExpr *first, StorageKind kind)
{
    store(l, sequence_data(l, vector.address, vector.record), first);
    set(l, vector, room, long_constant(l, kind));
}

// For a vector or initializer_list that has no storage yet. Gives the first element's address.
const IrExpr *allocate_storage(Lowerer *l, Vector vector, const IrExpr *count)
{
    bool is_empty = count->kind == IR_INTEGER && !count->integer;
    bool is_exact = !is_empty && !vector.record->never_moves;
    const IrExpr *first = allocate_elements(l, vector, is_exact ? count : NULL);
    store(l, sequence_size(l, vector.address), count);
    set_storage(l, vector, first, is_exact ? ROOM_EXACT : ROOM_UNSTATED);
    if (vector.record->model == MODEL_VECTOR) {
        set(l, vector, least, count);
        set(l, vector, most, count);
    }
    return first;
}

const IrExpr *storage_capacity(Lowerer *l, Vector vector)
{
    const IrExpr *capacity = temporary(l, &ir_long_type), *lowest = get(l, vector, least);
    store(l, capacity, lowest);
    uint32_t differs = begin_if(l, surely(l, compare(l, lowest, IR_EQUAL, get(l, vector, most))));
    uint32_t after = begin_else(l, differs);
    store(l, capacity, ir_unknown(l->arena, &ir_long_type));
    assume(l, compare(l, load(l, capacity), IR_GREATER_EQUAL, lowest));
    end_if(l, after);
    return load(l, capacity);
}

void take_storage(Lowerer *l, Vector vector, Vector giver)
{
    static const char *const numbers[] = {room, least, most};
    Elements taken = vector_elements(l, giver);
    store(l, sequence_size(l, vector.address), taken.count);
    store(l, sequence_data(l, vector.address, vector.record), taken.first);
    for (size_t i = 0; i < LENGTH(numbers); i++)
        set(l, vector, numbers[i], get(l, giver, numbers[i]));
    allocate_storage(l, giver, long_constant(l, 0));
}

static void may_free(Lowerer *l, const IrExpr *first, bool is_narrow, const char *name)
{
    ir_emit(&l->builder, (IrInstruction){.kind = IR_HAVOC,
                                         .address = first,
                                         .gap = GAP_CONTAINER,
                                         .effects = MAY_FREE,
                                         .is_narrow = is_narrow,
                                         .text = name});
}

void may_release_storage(Lowerer *l, Vector vector, const char *name)
{
    may_free(l, vector_elements(l, vector).first, true, name);
}

static const IrExpr *surely_fits(Lowerer *l, Vector vector, const IrExpr *count)
{
    if (vector.record->never_moves)
        return long_constant(l, 1);
    return either(l, surely(l, compare(l, count, IR_LESS_EQUAL, get(l, vector, least))),
                  surely(l, compare(l, count, IR_LESS_EQUAL, vector_elements(l, vector).count)));
}

static const IrExpr *surely_outgrows(Lowerer *l, Vector vector, const IrExpr *count)
{
    if (vector.record->never_moves)
        return long_constant(l, 0);
    return surely(l, compare(l, count, IR_GREATER, get(l, vector, most)));
}

// Moves the elements to the storage at `first`. The old is freed if `is_certain`, and else in
// doubt.
static void relocate(Lowerer *l, Vector vector, const IrExpr *first, const IrExpr *is_certain,
                     const char *name)
{
    Elements old = vector_elements(l, vector);
    bool is_bitwise = is_relocated_unchanged(l, old.type);
    uint32_t unsure = begin_if(l, is_certain);
    uint32_t is_empty = begin_if(l, is_bitwise ? truth_of(l, old.count) : long_constant(l, 1));
    if (is_bitwise) {
        move_elements(l, first, old.type, old);
    } else {
        copy_elements(l, first, old.type, old, COPY_CONSTRUCTS);
        destroy_elements(l, old);
    }
    end_if(l, is_empty);
    release(l, old.first);
    uint32_t after = begin_else(l, unsure);
    move_elements(l, first, old.type, old);
    may_free(l, old.first, is_bitwise, name);
    end_if(l, after);
}

// The most that the capacity can be after growth to `count`.
static const IrExpr *grown_capacity(Lowerer *l, Vector vector, const IrExpr *count)
{
    const IrExpr *old = get(l, vector, most);
    return arithmetic(l, IR_MAX, &ir_long_type, count,
                      arithmetic(l, IR_ADD, &ir_long_type, old, old));
}

static void note_growth(Lowerer *l, Vector vector, const IrExpr *count)
{
    set(l, vector, most, grown_capacity(l, vector, count));
    set(l, vector, least, count);
}

// Lets the vector hold `count` elements, in an allocation of unknown size.
void make_room(Lowerer *l, Vector vector, const IrExpr *count, const char *name)
{
    uint32_t grows = new_block(l), moves = new_block(l), stays = new_block(l), grown = new_block(l),
             done = new_block(l);
    const IrExpr *size = vector_elements(l, vector).count;
    branch(l, surely_fits(l, vector, count), done, grows);

    // In a loop of unknown length, a new allocation each time would lose the elements. There the
    // one allocation stays, and is itself in doubt. An empty vector has nothing to invalidate.
    l->builder.block = grows;
    uint32_t has_storage =
        begin_if(l, surely(l, ir_unary(l->arena, IR_NOT, &truth_type, get(l, vector, most))));
    ir_jump(&l->builder, grown);
    l->builder.block = has_storage;
    branch(l, either(l, is_known(l, size), surely(l, has_room(l, vector, ROOM_EXACT))), moves,
           stays);

    l->builder.block = moves;
    const IrExpr *first = allocate_elements(l, vector, NULL);
    relocate(l, vector, first, surely_outgrows(l, vector, count), name);
    set_storage(l, vector, first, ROOM_SPARE);
    ir_jump(&l->builder, grown);

    l->builder.block = stays;
    may_free(l, vector_elements(l, vector).first, is_relocated_unchanged(l, vector.record->element),
             name);
    continue_at(l, grown);
    note_growth(l, vector, count);
    continue_at(l, done);
}

// Called when the size has shrunk: an exact allocation would vouch for elements that are gone.
void leave_spare_room(Lowerer *l, Vector vector, const char *name)
{
    uint32_t after = begin_if(l, surely(l, has_room(l, vector, ROOM_EXACT)));
    const IrExpr *first = allocate_elements(l, vector, NULL);
    Elements old = vector_elements(l, vector);
    move_elements(l, first, old.type, old);
    may_release_storage(l, vector, name);
    store(l, sequence_data(l, vector.address, vector.record), first);
    end_if(l, after);
    set(l, vector, room, long_constant(l, ROOM_SPARE));
}

void reserve_storage(Lowerer *l, Vector vector, const IrExpr *count, const char *name)
{
    uint32_t grows = begin_if(l, surely_fits(l, vector, count));
    uint32_t after = begin_else(l, grows);
    const IrExpr *first = allocate_elements(l, vector, NULL);
    relocate(l, vector, first, surely_outgrows(l, vector, count), name);
    set_storage(l, vector, first, ROOM_SPARE);
    set(l, vector, most, arithmetic(l, IR_MAX, &ir_long_type, count, get(l, vector, most)));
    set(l, vector, least, count);
    end_if(l, after);
}

// For assignment: gives storage for exactly `count` elements, and drops the old ones.
const IrExpr *replace_storage(Lowerer *l, Vector vector, const IrExpr *count, const char *name)
{
    Elements old = vector_elements(l, vector);
    if (needs_destruction(l->unit, old.type))
        may_free(l, old.first, false, name);
    uint32_t differs = begin_if(l, arithmetic(l, IR_MULTIPLY, &ir_int_type,
                                              surely(l, has_room(l, vector, ROOM_EXACT)),
                                              surely(l, compare(l, count, IR_EQUAL, old.count))));
    uint32_t after = begin_else(l, differs);
    uint32_t unsure = begin_if(l, surely_outgrows(l, vector, count));
    release(l, old.first);
    uint32_t ended = begin_else(l, unsure);
    may_release_storage(l, vector, name);
    end_if(l, ended);
    const IrExpr *bound = snapshot(l, grown_capacity(l, vector, count));
    allocate_storage(l, vector, count);
    set(l, vector, most, bound);
    end_if(l, after);
    return old.first;
}

void truncate_storage(Lowerer *l, Vector vector, const IrExpr *count, const char *name)
{
    Elements old = vector_elements(l, vector);
    destroy_elements(l, (Elements){element_at(l, old.first, count, old.type),
                                   arithmetic(l, IR_SUBTRACT, &ir_long_type, old.count, count),
                                   old.type});
    store(l, sequence_size(l, vector.address), count);
    leave_spare_room(l, vector, name);
}

// `value` is that of the new elements, or empty for the default.
void resize_storage(Lowerer *l, Vector vector, const IrExpr *count, ExprResults value)
{
    static const char name[] = "resize";
    Elements old = vector_elements(l, vector);
    uint32_t changes = new_block(l), shrinks = new_block(l), grows = new_block(l),
             exact = new_block(l), spare = new_block(l), done = new_block(l);
    branch(l, surely(l, compare(l, count, IR_EQUAL, old.count)), done, changes);
    l->builder.block = changes;
    branch(l, compare(l, count, IR_LESS, old.count), shrinks, grows);
    l->builder.block = shrinks;
    truncate_storage(l, vector, count, name);
    ir_jump(&l->builder, done);

    l->builder.block = grows;
    branch(l, surely_fits(l, vector, count), spare, exact);
    l->builder.block = spare;
    fill_new_tail(l, old, count, value);
    store(l, sequence_size(l, vector.address), count);
    ir_jump(&l->builder, done);

    l->builder.block = exact;
    const IrExpr *first = allocate_elements(l, vector, count);
    if (needs_destruction(l->unit, old.type))
        fill_new_tail(l, (Elements){first, old.count, old.type}, count, value);
    else
        fill_new(l, (Elements){first, count, old.type}, value);
    relocate(l, vector, first, surely_outgrows(l, vector, count), name);
    set_storage(l, vector, first, ROOM_EXACT);
    note_growth(l, vector, count);
    store(l, sequence_size(l, vector.address), count);
    continue_at(l, done);
}

// Every standard library honours the request. Thrust moves the elements even if they just fit.
void shrink_storage(Lowerer *l, Vector vector)
{
    const IrExpr *size = vector_elements(l, vector).count;
    const IrExpr *always_moves =
        long_constant(l, string_starts_with(vector.record->name, "thrust::"));
    uint32_t has_spare = begin_if(
        l, always_moves->integer ? long_constant(l, 0)
                                 : surely(l, compare(l, size, IR_EQUAL, get(l, vector, most))));
    uint32_t after = begin_else(l, has_spare);
    const IrExpr *first = allocate_elements(l, vector, size);
    relocate(l, vector, first,
             either(l, always_moves, surely(l, compare(l, size, IR_LESS, get(l, vector, least)))),
             "shrink_to_fit");
    set_storage(l, vector, first, ROOM_EXACT);
    set(l, vector, least, size);
    set(l, vector, most, size);
    end_if(l, after);
}
