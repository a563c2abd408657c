#include "analyzer/obligations/geometry.h"

#include "analyzer/engine/state/initialised.h"
#include "analyzer/solver/rewrite.h"
#include "common/text.h"
#include "rules/footprint.h"

static const Fact *assume_positive(const Fact *facts, const Poly *poly)
{
    return poly && poly->kinds ? facts_assume(facts, (Test){NOT_NEGATIVE, poly_plus(poly, -1)})
                               : facts;
}

// An empty operand touches nothing.
static const Fact *facts_of_use(const Call *call, const Use *use)
{
    return assume_positive(assume_positive(assume_positive(call->facts, use->rows), use->columns),
                           use->count);
}

static bool strides_backwards(const Call *call, const Use *use)
{
    return proves(call->facts, SIZES, test_of_failure(use->stride));
}

const Poly *use_reach(const Call *call, const Use *use)
{
    const Poly *elements = use_block_span(use);
    if (!poly_is(use->count, 1) && !strides_backwards(call, use))
        elements = poly_add(elements, poly_multiply(use->stride, poly_plus(use->count, -1)));
    return use->element_size ? poly_times(elements, use->element_size) : NULL;
}

static Limit *add_limit(Call *call, Geometry *geometry, LimitKind kind, const Use *use,
                        const Fact *facts, const Poly *margin)
{
    list_push(call->engine->arena, &geometry->limits,
              (Limit){kind, use, margin, facts, .ruling = rule_on(call, facts, margin)});
    return &geometry->limits.items[geometry->limits.count - 1];
}

// Whether a size such as `n - 1` can be 0 when each symbol, rather than the size, is at least 1.
static bool may_be_empty(const Call *call, const Poly *size)
{
    if (!(size->kinds & SYMBOL_FREE) || size->count < 2)
        return false;
    const Fact *facts = call->scenario.facts;
    list_each (Symbol *const, symbol, &call->sizes)
        facts = assume_positive(facts, (*symbol)->poly);
    return !proves(facts, SIZES, (Test){NOT_NEGATIVE, poly_plus(size, -1)});
}

static void limit_ld(Call *call, Geometry *geometry, const Use *use)
{
    Limit *limit =
        add_limit(call, geometry, LIMIT_LD, use, call->facts, poly_subtract(use->pitch, use->rows));
    if (limit->ruling.verdict != VERDICT_PROVED)
        return;
    Ruling is_positive = rule_on(call, call->facts, poly_plus(use->pitch, -1));
    if (is_positive.verdict == VERDICT_FAULTY && call->routine->library->may_take_zero_ld) {
        limit->ruling = (Ruling){VERDICT_UNDECIDED, .reason = "only some GPUs take an ld of 0"};
    } else if (is_positive.verdict != VERDICT_PROVED) {
        limit->margin = poly_plus(use->pitch, -1);
        limit->ruling = is_positive;
        limit->ruling.needs_every_path = true;
    } else if (may_be_empty(call, use->pitch)) {
        limit->ruling = (Ruling){
            VERDICT_CONDITIONAL,
            .reason = string_format(call->engine->arena, "needs %s >= 1", poly_text(use->pitch))};
    }
}

// Band storage leaves a corner of the last column unused.
static const Poly *spare_bytes(const Use *use)
{
    return use->operand && use->operand->form == FORM_BAND
               ? poly_times(poly_plus(use->rows, -1), use->element_size)
               : use->first->algebra->zero;
}

static void limit_bounds(Call *call, Geometry *geometry, const Use *use)
{
    Limit unknown = {LIMIT_END, .use = use};
    if (use->pointer.kind != VALUE_POINTER || !use->end || !use->is_described) {
        const Region *region =
            use->pointer.kind == VALUE_POINTER ? region_root(use->pointer.region) : NULL;
        unknown.ruling = ruling_of_unknown(call, region ? region->address : use->pointer.poly);
        list_push(call->engine->arena, &geometry->limits, unknown);
        return;
    }
    if (!use->element_size) {
        unknown.ruling = ruling_of_unknown(
            call, call_integer(call, routine_param(call->routine, ROLE_DATA_TYPE)));
        list_push(call->engine->arena, &geometry->limits, unknown);
        return;
    }
    const Fact *facts = facts_of_use(call, use);
    const Poly *lowest = use->pointer.poly;
    if (strides_backwards(call, use))
        lowest = poly_add(lowest, poly_times(poly_multiply(use->stride, poly_plus(use->count, -1)),
                                             use->element_size));
    if (lowest != use->first)
        add_limit(call, geometry, LIMIT_START, use, facts, poly_subtract(lowest, use->first));
    const Poly *margin = poly_subtract(use->end, poly_add(use->pointer.poly, use_reach(call, use)));
    Limit *limit = add_limit(call, geometry, LIMIT_END, use, facts, margin);
    if (limit->ruling.verdict == VERDICT_PROVED && use->untested) {
        limit->ruling = ruling_of_unknown(call, use->untested);
        if (limit->ruling.verdict == VERDICT_CONDITIONAL)
            limit->ruling.reason =
                string_format(call->engine->arena, "needs a check of %s", poly_text(use->untested));
    }
    if (limit->ruling.verdict == VERDICT_FAULTY && !poly_is(spare_bytes(use), 0) &&
        rule_on(call, facts, poly_add(margin, spare_bytes(use))).verdict != VERDICT_FAULTY)
        limit->ruling = (Ruling){VERDICT_UNDECIDED, .reason = "the end of the band may go unused"};
}

// Whether the block ends there, or would in some iteration of the loop that handed it out.
static bool may_end_at(const PoolBlock *block, const Poly *end)
{
    const Poly *distance = poly_subtract(end, poly_at_start(block->end));
    SymbolList symbols = {0};
    poly_list_symbols(block->end, &symbols);
    list_each (Symbol *const, symbol, &symbols)
        if ((*symbol)->kind == SYMBOL_COUNTER && !poly_depends_on(end, SYMBOL_COUNTER) &&
            poly_divide_exactly(distance, poly_coefficient(block->end, *symbol)))
            return true;
    return block->end == end;
}

// Why a program may mean to run past the end of a block; NULL if nothing suggests that it does.
static const char *excuse_overrun(Call *call, const Use *use)
{
    const Poly *end = poly_add(use->pointer.poly, use_reach(call, use));
    list_each (PoolBlock *const, other, &use->pointer.region->blocks)
        if (may_end_at(*other, end)) // as to update all parameters at once
            return "it takes several blocks of a pool as one";
    bool is_one_column_each =
        !poly_is(use->columns, 1) &&
        poly_times(use->rows, use->element_size) == poly_subtract(use->end, use->first) &&
        use->pitch != use->rows;
    bool is_newest = call->record->time < use->pointer.block->newest_until;
    if (is_one_column_each || (is_newest && use->is_read != ANSWER_NO))
        return "what looks like a pool may be a cursor that walks over one array";
    return NULL;
}

// A block of a pool is bounded twice: by the pool, and by the next block.
static void limit_pool_block(Call *call, Geometry *geometry, const Use *use)
{
    Use *block = arena_copy(call->engine->arena, use, sizeof *use);
    block->is_pool_block = true;
    block->first = scenario_resolve(&call->scenario, use->pointer.block->start);
    block->end = scenario_resolve(&call->scenario, use->pointer.block->end);
    size_t first = geometry->limits.count;
    limit_bounds(call, geometry, block);
    for (size_t i = first; i < geometry->limits.count; i++) {
        Ruling *ruling = &geometry->limits.items[i].ruling;
        const char *excuse = ruling->verdict == VERDICT_FAULTY ? excuse_overrun(call, block) : NULL;
        ruling->severity = SEVERITY_WARNING;
        if (excuse)
            *ruling = (Ruling){VERDICT_UNDECIDED, .reason = excuse};
    }
}

static Answer blocks_overlap(const Use *use)
{
    Footprint footprint = {0};
    bool is_known = poly_is_constant(use->rows, &footprint.run) &&
                    poly_is_constant(use->columns, &footprint.runs) &&
                    poly_is_constant(use->pitch, &footprint.pitch) &&
                    poly_is_constant(use->count, &footprint.count) &&
                    poly_is_constant(use->stride, &footprint.stride) &&
                    poly_add(use_block_span(use), poly_multiply(use->stride, use->count));
    return is_known && footprint.run > 0 && footprint.runs > 0 && footprint.count > 0 &&
                   (footprint.pitch >= footprint.run || footprint.runs == 1)
               ? footprint_blocks_overlap(&footprint)
               : ANSWER_UNKNOWN;
}

// Blocks lie one after another, or side by side within the pitch, as attention heads do.
static void limit_spacing(Call *call, Geometry *geometry, const Use *use)
{
    const Fact *facts = facts_of_use(call, use);
    if (use->count && use->count->kinds)
        facts = facts_assume(facts, (Test){NOT_NEGATIVE, poly_plus(use->count, -2)});
    const Poly *stride = strides_backwards(call, use) ? poly_times(use->stride, -1) : use->stride;
    const Poly *after = poly_subtract(stride, use_block_span(use));
    const Poly *beside = poly_subtract(stride, use->rows);
    const Poly *row_of_blocks =
        poly_add(poly_multiply(stride, poly_plus(use->count, -1)), use->rows);
    // A stride of whole columns starts every block in the same row.
    bool has_no_room_beside = use->pitch == use->rows || poly_is(use->columns, 1) ||
                              poly_divide_exactly(stride, use->pitch);
    Limit *limit =
        add_limit(call, geometry, LIMIT_SPACING, use, facts, has_no_room_beside ? after : beside);

    Answer overlaps = blocks_overlap(use);
    if (overlaps != ANSWER_UNKNOWN)
        limit->ruling = overlaps == ANSWER_YES ? ruling_of_fault(call, SEVERITY_ERROR)
                                               : (Ruling){.verdict = VERDICT_PROVED};
    else if (limit->ruling.verdict == VERDICT_PROVED &&
             !proves(facts, SIZES, (Test){NOT_NEGATIVE, after}) &&
             !proves(facts, SIZES, test_at_least(use->pitch, row_of_blocks)))
        limit->ruling = ruling_of_unknown(call, after);
}

static void list_limits(Call *call, Geometry *geometry)
{
    ParamIndex last = NO_PARAM;
    list_each (const Use, use, &call->uses)
        if (use_is_matrix(use) && use->param != last) { // the entries of a table share their ld
            limit_ld(call, geometry, use);
            last = use->param;
        }
    list_each (const Use, use, &call->uses) {
        if (use->is_touched == ANSWER_NO)
            continue;
        limit_bounds(call, geometry, use);
        if (use->pointer.kind == VALUE_POINTER && use->pointer.block)
            limit_pool_block(call, geometry, use);
        if (use->is_written && use->is_described && use->kind == USE_DIRECT &&
            !poly_is(use->count, 1))
            limit_spacing(call, geometry, use);
        Limit pitch;
        if (find_pitch_conflict(call, use, &pitch))
            list_push(call->engine->arena, &geometry->limits, pitch);
    }
}

// Whether a gap may have left the size unchanged, in which case two such sizes may still be equal.
static bool may_be_unchanged(const Poly *size)
{
    SymbolList symbols = {0};
    poly_gather_symbols(size, &symbols);
    list_each (Symbol *const, symbol, &symbols)
        if ((*symbol)->may_be_unchanged)
            return true;
    return false;
}

bool are_free_sizes(const Poly *a, const Poly *b)
{
    return a && b && a != b && !may_be_unchanged(a) && !may_be_unchanged(b) &&
           a->kinds & SYMBOL_FREE && b->kinds & SYMBOL_FREE &&
           !((a->kinds | b->kinds) & ~(unsigned)(SYMBOL_FREE | SYMBOL_QUOTIENT));
}

// The first limit that is sure to break whenever `larger > smaller`.
static Limit *limit_that_breaks(const Call *call, Geometry *geometry, const Poly *larger,
                                const Poly *smaller)
{
    Test is_larger = test_at_least(larger, poly_plus(smaller, 1));
    list_each (Limit, limit, &geometry->limits) {
        // Of the slices that a loop takes from a buffer, the last must fit.
        const Poly *margin = limit->kind == LIMIT_END && limit->ruling.verdict != VERDICT_PROVED
                                 ? margin_in_last_iteration(call, limit->facts, limit->margin)
                                 : limit->margin;
        if (margin && margin->filter & is_larger.poly->filter &&
            !poly_depends_on(margin, SYMBOL_OPAQUE | SYMBOL_COUNTER) &&
            proves(facts_assume(facts_for_all_sizes(call, limit->facts), is_larger), SIZES,
                   test_of_failure(margin)) &&
            !proves(facts_for_all_sizes(call, limit->facts), SIZES, test_of_failure(margin)))
            return limit;
    }
    return NULL;
}

// Finds a pair of limits that need `a <= b` and `b <= a`, so that the call is right only if a == b.
static bool find_forced_equality(Call *call, Geometry *geometry, const Poly *a, const Poly *b)
{
    Limit *limits[2] = {limit_that_breaks(call, geometry, a, b), NULL};
    limits[1] = limits[0] ? limit_that_breaks(call, geometry, b, a) : NULL;
    if (!limits[1] || limits[0] == limits[1])
        return false;
    if (limits[0]->kind != LIMIT_END) { // an overrun makes the better example
        Limit *first = limits[0];
        limits[0] = limits[1];
        limits[1] = first;
    }
    for (int i = 0; i < 2; i++) {
        const Fact *failure = facts_of_failure(call, limits[i]->facts, limits[i]->margin);
        if (!failure)
            continue;
        bool is_in_order = a->terms[0].factors[0] < b->terms[0].factors[0];
        const char *condition =
            string_format(call->engine->arena, "%s == %s", poly_text(is_in_order ? a : b),
                          poly_text(is_in_order ? b : a));
        limits[0]->ruling = limits[1]->ruling =
            (Ruling){VERDICT_FAULTY, NULL, SEVERITY_WARNING, condition, .facts = failure};
        return true;
    }
    return false;
}

// Finds a new buffer that would fit the result if its size `a` were the call's other size `b`. Both
// come from the program's input, and nothing keeps `a` from being the larger.
static void find_result_of_other_size(Call *call, Geometry *geometry, const Poly *a, const Poly *b)
{
    const Symbol *size = poly_as_symbol(a);
    list_each (Limit, limit, &geometry->limits) {
        const Use *use = limit->use;
        if (!size || limit->kind != LIMIT_END || limit->ruling.verdict != VERDICT_CONDITIONAL ||
            !limit->margin || limit->margin->kinds != SYMBOL_INPUT || !use->is_written ||
            poly_substitute(use_reach(call, use), size, b) != use->end)
            continue;
        const Unwritten *unwritten = use_object(call, use).unwritten;
        const Fact *failure =
            unwritten && !unwritten->spans && !unwritten->choice && !unwritten->is_vague
                ? facts_of_failure(call, limit->facts, limit->margin)
                : NULL;
        if (failure)
            limit->ruling =
                (Ruling){VERDICT_FAULTY, NULL, SEVERITY_WARNING,
                         string_format(call->engine->arena, "%s <= %s", poly_text(a), poly_text(b)),
                         .facts = failure};
    }
}

static PolyList list_sizes(const Call *call)
{
    PolyList sizes = {0};
    for (int i = 0; i < call->routine->param_count; i++)
        if (call->routine->params[i].role == ROLE_SIZE)
            list_push(call->engine->arena, &sizes, call_integer(call, i));
    return sizes;
}

static const Limit *first_broken(const Geometry *geometry)
{
    list_each (const Limit, limit, &geometry->limits)
        if (limit->ruling.verdict == VERDICT_FAULTY)
            return limit;
    return NULL;
}

static bool has_widths_as_lds(const Call *call)
{
    size_t matrices = 0, oblong = 0;
    bool is_by_columns = false;
    ParamIndex last = NO_PARAM;
    list_each (const Use, use, &call->uses) {
        if (!use_is_matrix(use) || use->param == last)
            continue;
        if (!use->pitch || use->pitch != use->columns)
            return false;
        last = use->param;
        matrices++;
        oblong += use->rows != use->columns;
        is_by_columns |= pitch_should_be_rows(use);
    }
    if (matrices == 1 && is_by_columns)
        return false;
    return call->routine->has_mirror && oblong >= (matrices > 1 ? 2 : 1);
}

// Warns if every ld is its operand's width and the call's three sizes can all differ.
static Ruling rule_on_widths(const Call *call, const Geometry *geometry, const PolyList *sizes)
{
    const Fact *facts = call->facts;
    bool is_open = false;
    list_each (const Limit, limit, &geometry->limits)
        is_open |= limit->ruling.verdict != VERDICT_PROVED && !use_is_scalar(limit->use);
    if (!geometry->has_widths_as_lds || !is_open || sizes->count != 3)
        return (Ruling){.verdict = VERDICT_PROVED};
    for (size_t i = 0; i < 3; i++) {
        if (poly_depends_on(sizes->items[i], SYMBOL_OPAQUE) || may_be_unchanged(sizes->items[i]))
            return (Ruling){.verdict = VERDICT_PROVED};
        facts = facts_assume(facts,
                             test_negated(test_equal(sizes->items[i], sizes->items[(i + 1) % 3])));
    }
    const Fact *failure = NULL;
    list_each (const Limit, limit, &geometry->limits)
        if (!failure && limit->kind == LIMIT_LD)
            failure = facts_of_failure(call, facts, limit->margin);
    if (!failure && !call->sizes.count)
        failure = facts_of_failure(call, facts, poly_constant(call->engine->algebra, -1));
    return (Ruling){failure ? VERDICT_FAULTY : VERDICT_PROVED, .severity = SEVERITY_WARNING,
                    .facts = failure};
}

// A routine that takes only `m >= n` leaves no room for a limit that needs `m <= n`.
static void find_equality_by_requirement(Call *call, Geometry *geometry, const Term *holds)
{
    if (holds->kind != TERM_AT_LEAST || holds->a->kind != TERM_PARAM ||
        holds->b->kind != TERM_PARAM)
        return;
    const Poly *a = call_term(call, holds->a), *b = call_term(call, holds->b);
    Limit *limit = are_free_sizes(a, b) ? limit_that_breaks(call, geometry, a, b) : NULL;
    const Fact *failure = limit ? facts_of_failure(call, limit->facts, limit->margin) : NULL;
    if (failure)
        limit->ruling =
            (Ruling){VERDICT_FAULTY, NULL, SEVERITY_WARNING,
                     string_format(call->engine->arena, "%s == %s", poly_text(a), poly_text(b)),
                     .facts = failure};
}

const Geometry *geometry_of(Call *call)
{
    if (call->geometry)
        return call->geometry;
    Geometry *geometry = arena_array(call->engine->arena, Geometry, 1);
    list_limits(call, geometry);
    PolyList sizes = list_sizes(call);
    for (size_t i = 0; i < sizes.count && !call->is_coarse; i++)
        for (size_t j = 0; j < i && !first_broken(geometry); j++)
            if (are_free_sizes(sizes.items[i], sizes.items[j]))
                find_forced_equality(call, geometry, sizes.items[i], sizes.items[j]);
    for (size_t i = 0; i < sizes.count && !call->is_coarse; i++)
        for (size_t j = 0; j < sizes.count && !first_broken(geometry); j++)
            if (are_free_sizes(sizes.items[i], sizes.items[j]))
                find_result_of_other_size(call, geometry, sizes.items[i], sizes.items[j]);
    for (int i = 0; i < call->routine->requirement_count && !call->is_coarse; i++)
        if (!first_broken(geometry))
            find_equality_by_requirement(call, geometry, call->routine->requirements[i].holds);
    geometry->broken = first_broken(geometry);
    geometry->has_widths_as_lds = has_widths_as_lds(call);
    geometry->ruling_on_widths = rule_on_widths(call, geometry, &sizes);
    return call->geometry = geometry;
}

const Limit *geometry_fault(const Geometry *geometry, LimitKind kind, ParamIndex operand)
{
    list_each (const Limit, limit, &geometry->limits)
        if (limit->kind == kind && limit->ruling.verdict == VERDICT_FAULTY &&
            (operand == NO_PARAM || limit->use->param == operand))
            return limit;
    return NULL;
}
