// Lists the memory that a call touches, with what the path knows of each piece.
#include "analyzer/ir/build.h"
#include "analyzer/obligations/call.h"
#include "rules/libraries.h"

// A longer table is read at one symbolic index instead.
enum { MAX_ENTRIES = 32 };

bool use_is_matrix(const Use *use)
{
    return use->is_described && use->kind != USE_TABLE && use->operand &&
           (use->operand->form == FORM_MATRIX || use->operand->form == FORM_BAND);
}

bool use_is_scalar(const Use *use)
{
    return use->operand && use->operand->form == FORM_SCALAR;
}

Object use_object(const Call *call, const Use *use)
{
    return use->pointer.kind == VALUE_POINTER
               ? state_object(call->record->state, region_root(use->pointer.region))
               : (Object){0};
}

const Poly *use_block_span(const Use *use)
{
    return poly_add(poly_multiply(use->pitch, poly_plus(use->columns, -1)), use->rows);
}

static const Poly *resolve(Call *call, const Poly *poly)
{
    return scenario_resolve(&call->scenario, poly);
}

static void find_extent(Call *call, Use *use)
{
    const Region *region = use->pointer.region;
    const Shape *shape = use->pointer.shape;
    use->first = call->engine->algebra->zero;
    use->end = region->bytes;
    if (use_is_scalar(use) && use->element_size && use->element_size <= region->scalar_size)
        use->end = poly_constant(call->engine->algebra, region->scalar_size);
    // With constants as symbols, an array's size must come from its shape, not from its byte count.
    if (call->engine->constants_are_symbols && region->kind == REGION_VARIABLE && shape)
        use->end = NULL;
    if (region->kind == REGION_MIRROR) {
        const Mapping *mapping = state_object(call->record->state, region->parent).mapping;
        bool is_current = mapping && mapping->mirror == region && mapping->bytes;
        use->first = is_current ? mapping->start : use->first;
        use->end = is_current ? poly_add(mapping->start, mapping->bytes) : region->parent->bytes;
    } else if (!use->end && shape && !poly_is(shape->extents.items[shape->extents.count - 1], 1)) {
        // A last extent of 1 is how old code says "assumed size".
        use->first = shape->start;
        use->end = poly_add(shape->start, shape_bytes(shape));
    }
    if (use->pointer.block) { // so that the scenario is split on its choices too
        resolve(call, use->pointer.block->start);
        resolve(call, use->pointer.block->end);
    }
    use_find_tensor_extent(call, use);
    use->first = resolve(call, use->first);
    use->end = resolve(call, use->end);

    SymbolList symbols = {0};
    if (use->end && use->end->count == 1)
        poly_list_symbols(use->end, &symbols);
    list_each (Symbol *const, symbol, &symbols)
        if ((*symbol)->kind & SYMBOL_FREE && !symbols_contain(&call->sizes, *symbol) &&
            !proves(call->facts, ANY_SIGN,
                    test_at_least(use->first->algebra->zero, (*symbol)->poly)))
            call->facts =
                facts_assume(call->facts, (Test){NOT_NEGATIVE, poly_plus((*symbol)->poly, -1)});
}

static void add_pattern(Call *call, Use *use, Pattern pattern, const Poly *shift)
{
    pattern.start = resolve(call, poly_add(pattern.start, shift));
    pattern.bytes = resolve(call, pattern.bytes);
    const Poly *inside = poly_subtract(poly_at_start(use->pointer.poly), pattern.start);
    if (!poly_is(inside, 0) &&
        !(proves(call->facts, SIZES, (Test){NOT_NEGATIVE, inside}) &&
          proves(call->facts, SIZES, test_at_least(pattern.bytes, poly_plus(inside, 1)))))
        return;
    Pattern resolved = pattern;
    resolved.run = resolve(call, pattern.run);
    resolved.dimensions.count = resolved.dimensions.capacity = 0;
    list_each (const Dimension, dimension, &pattern.dimensions)
        list_push(call->engine->arena, &resolved.dimensions,
                  (Dimension){resolve(call, dimension->stride), resolve(call, dimension->count)});
    list_push(call->engine->arena, &use->patterns, resolved);
}

// Whether the call is a product of two matrices into a third, and these are all among the buffers.
static bool is_product_of(const Call *call, const RegionList *buffers)
{
    size_t matrices = 0, found = 0;
    for (int i = 0; i < call->routine->operand_count; i++) {
        const Operand *operand = &call->routine->operands[i];
        bool is_among = false;
        list_each (Region *const, buffer, buffers)
            is_among |= *buffer == call->arguments[operand->pointer].region;
        matrices += operand->form == FORM_MATRIX;
        found += operand->form == FORM_MATRIX && is_among;
    }
    return matrices >= 3 && found == matrices && buffers->count >= 3;
}

static const Write *last_write(const Call *call, Value pointer)
{
    if (pointer.kind != VALUE_POINTER)
        return NULL;
    const Write *last = state_object(call->record->state, pointer.region).writes;
    if (last && last->lent && poly_is(pointer.poly, 0) && is_product_of(call, &last->lent_with))
        return last->lent;
    return layout_find(call->record->state, pointer.region, pointer.poly);
}

// Whether an input is uniform or filled by a flat loop. The program is then a benchmark, and the
// declared shape of its result does not matter.
static bool has_a_shapeless_input(const Call *call)
{
    list_each (const Use, use, &call->uses) {
        const Write *write = use_is_matrix(use) ? last_write(call, use->pointer) : NULL;
        if (write &&
            (write->contents->kind == CONTENTS_UNIFORM || write->contents->kind == CONTENTS_FLAT))
            return true;
    }
    return false;
}

// Whether the result is compared with a reference. If so, even random inputs have a layout: the one
// in which the reference reads them.
static bool has_a_checked_result(const Call *call)
{
    for (int i = 0; i < call->routine->operand_count; i++) {
        const Contents *result = call->record->outputs[call->routine->operands[i].pointer].contents;
        if (result && result->is_checked)
            return true;
    }
    return false;
}

static void find_patterns(Call *call, Use *use)
{
    const Poly *zero = call->engine->algebra->zero;
    const Contents *result = call->record->outputs[use->param].contents;
    if (result && use->kind == USE_DIRECT && result->kind == CONTENTS_COMPUTED)
        list_each (Pattern *const, pattern, &result->patterns)
            if ((*pattern)->origin != PATTERN_DECLARED || !has_a_shapeless_input(call))
                add_pattern(call, use, **pattern, zero);
    const Write *write = last_write(call, use->pointer);
    ContentsKind kind = write ? write->contents->kind : CONTENTS_UNKNOWN;
    // Whoever is given a tensor reads it by its strides, so they hold for a result too.
    Pattern declared;
    if ((use->is_written || kind == CONTENTS_UNKNOWN) && use_tensor_pattern(call, use, &declared))
        add_pattern(call, use, declared, zero);
    if (use->is_read == ANSWER_NO)
        return;
    // A matrix that is copied in and out at one pitch is updated at that pitch in between.
    if (use->is_written && use->is_read == ANSWER_YES && use->pointer.region->padded_copies > 1)
        add_pattern(call, use, *use->pointer.region->padding, zero);
    // Patterns on a cuBLAS result are evidence about the call that wrote it, not about this one.
    if (write &&
        (kind == CONTENTS_UNKNOWN || kind == CONTENTS_FLAT ||
         (kind == CONTENTS_UNIFORM && !write->contents->is_constant && has_a_checked_result(call))))
        list_each (Pattern *const, pattern, &write->contents->patterns)
            add_pattern(call, use, **pattern, write->shift);
    if (kind == CONTENTS_UNKNOWN && !use->is_written &&
        shape_pattern(call->engine, use->pointer, &declared))
        add_pattern(call, use, declared, zero);
}

static void add_use(Call *call, Use use)
{
    use.space = state_space(call->record->state, use.pointer);
    if (use.pointer.kind == VALUE_POINTER) {
        find_extent(call, &use);
        if (use_is_matrix(&use) && use.is_touched != ANSWER_NO)
            find_patterns(call, &use);
    }
    list_push(call->engine->arena, &call->uses, use);
}

static Use array_use(Call *call, UseKind kind, ParamIndex param, const Poly *length, DataType type)
{
    const Algebra *algebra = call->engine->algebra;
    Value pointer = call->record->arguments[param];
    if (pointer.kind == VALUE_POINTER)
        pointer.poly = value_integer(call->engine, resolve(call, pointer.poly)).poly;
    return (Use){kind,
                 param,
                 .pointer = pointer,
                 .is_described = length != NULL,
                 .rows = length,
                 .columns = algebra->one,
                 .pitch = length,
                 .count = algebra->one,
                 .stride = algebra->zero,
                 .element_size = data_type_size(type),
                 .type = type,
                 .place = kind == USE_TABLE ? PLACE_DEVICE : PLACE_HOST,
                 .is_touched = ANSWER_YES,
                 .is_read = ANSWER_YES};
}

// How many table entries belong to the groups before this one.
static const Poly *earlier_entries(Call *call)
{
    const Routine *routine = call->routine;
    ParamIndex sizes = routine_param(routine, ROLE_BATCH_COUNT);
    const Poly *total = call->group < 0 ? NULL : call->engine->algebra->zero;
    for (int group = 0; group < call->group; group++) {
        const IrType *type =
            routine->params[sizes].passing == PASS_INT64 ? &ir_long_type : &ir_int_type;
        total = poly_add(total, call_load(call, call->record->arguments[sizes],
                                          poly_constant(call->engine->algebra, group), type)
                                    .poly);
    }
    return total;
}

// A symbolic index for any entry: a new counter, shared by the tables of one call.
static const Poly *any_index(Call *call, const Poly *count)
{
    const void *key[] = {call->record, count};
    Symbol *index = table_find(&call->engine->constants, key, sizeof key);
    if (!index) {
        index = symbol_create(call->engine->algebra, SYMBOL_COUNTER, NULL);
        index->trips = count;
        index->bound = poly_plus(poly_subtract(count, index->poly), -1);
        index->step = 1;
        table_insert(&call->engine->constants, key, sizeof key, index);
    }
    Test in_range = {NOT_NEGATIVE, index->bound};
    if (index->bound && !facts_contain(call->facts, in_range))
        call->facts = facts_push(call->engine->arena, call->facts,
                                 (Fact){.test = in_range, .origin = FROM_LOOP, .share = 1});
    return index->poly;
}

static void add_entry(Call *call, Use entry, const Use *table, const Poly *index)
{
    entry.kind = USE_ENTRY;
    entry.index = index;
    entry.count = call->engine->algebra->one;
    entry.pointer = index ? call_load(call, table->pointer, index, &ir_address_type) : (Value){0};
    add_use(call, entry);
}

static void add_indirect(Call *call, Use entry)
{
    Algebra *algebra = call->engine->algebra;
    const Poly *before = earlier_entries(call);
    Use table =
        array_use(call, USE_TABLE, entry.param, poly_add(before, entry.count), DATA_POINTER);
    table.pointer = entry.pointer;
    table.operand = entry.operand;
    table.is_touched = entry.is_touched;
    add_use(call, table);
    int64_t count;
    if (!poly_is_constant(entry.count, &count) || count > MAX_ENTRIES) {
        // The first entry is a separate use, since it may be known when the others are not.
        add_entry(call, entry, &table, before);
        if (entry.count)
            add_entry(call, entry, &table, poly_add(before, any_index(call, entry.count)));
        return;
    }
    for (int64_t i = 0; i < count || i == 0; i++)
        add_entry(call, entry, &table, poly_add(before, poly_constant(algebra, i)));
}

static Answer is_nonzero(Call *call, ParamIndex scalar)
{
    if (scalar == NO_PARAM)
        return ANSWER_YES;
    Value value = call->arguments[scalar];
    const Operand *operand = routine_operand(call->routine, scalar);
    if (operand) {
        const IrType *type =
            ir_number_type(call->engine->arena, operand_type(operand, &call->numbers));
        bool is_per_group = routine_param(call->routine, ROLE_GROUP_COUNT) != NO_PARAM;
        if (call->group < 0)
            return ANSWER_UNKNOWN;
        value = call_load(call, value,
                          is_per_group ? poly_constant(call->engine->algebra, call->group) : NULL,
                          type);
    }
    if (value.kind == VALUE_REAL)
        return value.real != 0 || value.imaginary != 0 ? ANSWER_YES : ANSWER_NO;
    if (value.kind != VALUE_INTEGER || !poly_is_constant(value.poly, NULL))
        return ANSWER_UNKNOWN;
    return poly_is(value.poly, 0) ? ANSWER_NO : ANSWER_YES;
}

// A query may answer 0. It mostly does for the host, so there a null pointer may well do.
static void size_workspace(Call *call, Use *use)
{
    if (workspace_size_param(use->operand) == NO_PARAM)
        use->rows = use->pitch = workspace_need(call, use->operand, use->pointer);
    if (proves(call->facts, SIZES, test_at_least(call->engine->algebra->zero, use->rows)))
        use->is_touched = ANSWER_NO;
    else if (use->place == PLACE_HOST && value_is_null(use->pointer))
        use->is_touched = ANSWER_UNKNOWN;
}

static void add_operand(Call *call, const Operand *operand)
{
    Algebra *algebra = call->engine->algebra;
    Answer is_present = call_term_holds(call, operand->is_present, ANSWER_YES);
    if (is_present == ANSWER_UNKNOWN && call->routine->query)
        call_term(call, operand->is_present); // splits the scenario on the job, as on a shape
    Answer is_indirect = call_term_holds(call, operand->is_indirect, ANSWER_NO);
    Use use = {USE_DIRECT, operand->pointer, operand, .pointer = call->arguments[operand->pointer]};
    if (is_present == ANSWER_NO || (operand->may_be_null && value_is_null(use.pointer)))
        return;
    use.is_described = is_present == ANSWER_YES && is_indirect != ANSWER_UNKNOWN &&
                       call_term_holds(call, operand->is_undescribed, ANSWER_NO) == ANSWER_NO;
    if (use.is_described) {
        use.rows = call_term(call, operand->rows);
        use.columns = call_term(call, operand->columns);
        use.pitch = call_term(call, operand->pitch);
        use.count = operand->count ? call_term(call, operand->count) : algebra->one;
        use.stride =
            operand->stride == NO_PARAM ? algebra->zero : call_integer(call, operand->stride);
    }
    use.element_size = operand_element_size(operand, &call->numbers);
    use.type = operand_type(operand, &call->numbers);
    use.place = operand_place(operand, &call->numbers);
    Access access = operand_access(operand, &call->numbers);
    use.is_written = access & ACCESS_WRITE;
    use.is_read = access & ACCESS_READ ? is_nonzero(call, operand->unread_if_zero) : ANSWER_NO;
    use.is_touched = is_present == ANSWER_UNKNOWN ? is_present
                     : use.is_written             ? ANSWER_YES
                                                  : use.is_read;
    if (operand->is_workspace)
        size_workspace(call, &use);
    if (poly_is(use.rows, 0) || poly_is(use.columns, 0) || poly_is(use.count, 0) ||
        (call_term_holds(call, call->routine->is_idle, ANSWER_NO) == ANSWER_YES &&
         !(use_is_scalar(&use) && use.is_written)))
        use.is_touched = use.is_read = ANSWER_NO;
    if (is_indirect == ANSWER_YES)
        add_indirect(call, use);
    else
        add_use(call, use);
}

void call_list_uses(Call *call)
{
    const Routine *routine = call->routine;
    for (int i = 0; i < routine->operand_count; i++)
        add_operand(call, &routine->operands[i]);
    for (int i = 0; i < routine->arity; i++)
        if (routine->params[i].per_group)
            add_use(call,
                    array_use(call, USE_GROUP_ARRAY, i,
                              call_integer(call, routine_param(routine, ROLE_GROUP_COUNT)),
                              routine->params[i].passing == PASS_INT64 ? DATA_R_64I : DATA_R_32I));
}
