// A product of two matrix objects in which each one's data goes with the other's size or ld, as
// when the pointers were exchanged for row-major data and the rest was not. No buffer's size is
// needed.
#include "analyzer/checks/checks.h"
#include "analyzer/engine/state/memory.h"

// The record that has this field, or the place from which this unknown pointer was read; or NULL.
static const Region *holder_of(const Region *region)
{
    const Symbol *address = poly_as_symbol(region->address);
    return region->kind == REGION_FIELD      ? region->parent
           : address && address->loaded_from ? address->loaded_from->region
                                             : NULL;
}

// Finds the two objects from which the pointers were read by the same fields, as `a->data` and
// `b->data` are. Objects of two kinds may well hold each other's sizes.
static bool find_objects(const Use *const inputs[2], const Region *objects[2])
{
    const Region *a = inputs[0]->pointer.region, *b = inputs[1]->pointer.region;
    objects[0] = objects[1] = NULL;
    while (a && b && a->kind == b->kind &&
           (a->kind != REGION_FIELD || string_equal(a->field, b->field))) {
        bool is_field = a->kind == REGION_FIELD;
        a = holder_of(a), b = holder_of(b);
        if (is_field && a != b)
            objects[0] = a, objects[1] = b;
    }
    return objects[0];
}

static bool is_read_from(const Symbol *symbol, const Region *object)
{
    const Region *place = symbol && symbol->loaded_from ? symbol->loaded_from->region : NULL;
    while (place && place != object)
        place = holder_of(place);
    return place;
}

// Whether a test on the path compares the size with anything in the object.
static bool is_held_against(const Call *call, const Poly *size, const Region *object)
{
    for (const Fact *fact = call->scenario.facts; fact; fact = fact->previous) {
        SymbolList symbols = {0};
        fact_gather_symbols(fact, &symbols);
        list_each (Symbol *const, symbol, &symbols)
            if (is_read_from(*symbol, object) && symbols_contain(&symbols, poly_as_symbol(size)))
                return true;
    }
    return false;
}

static bool are_crossed(const Call *call, const Poly *const sizes[2], const Region *objects[2])
{
    for (int i = 0; i < 2; i++)
        if (!is_read_from(poly_as_symbol(sizes[i]), objects[!i]) ||
            is_held_against(call, sizes[i], objects[i]))
            return false;
    return true;
}

static bool has_extent(const Use *use, const Poly *size)
{
    return use->rows == size || use->columns == size;
}

static bool covers_its_rows(const Call *call, const Use *use)
{
    return proves(call->facts, SIZES, test_at_least(use->pitch, use->rows));
}

static void report(Call *call, Rule rule, const Use *const inputs[2], const ParamIndex params[2])
{
    const Poly *excess =
        poly_subtract(call_integer(call, params[0]), call_integer(call, params[1]));
    Ruling ruling = {VERDICT_FAULTY, .severity = SEVERITY_WARNING, .is_suspicion = true,
                     .facts = facts_of_failure(call, call->facts, excess)};
    if (!ruling.facts)
        return;
    Fault *fault =
        fault_report((Fault){call, rule, ruling, .culprit = params[0], .use = inputs[0]});
    fault->obstacle = "the sizes of the buffers are not known";
    fault_say(
        fault, "%s is %s, but %s is %s, which belongs to %s; and %s is %s, which belongs to %s",
        use_name(call, inputs[0]), quote_pointer(fault, inputs[0]), param_name(call, params[0]),
        quote_argument(fault, params[0]), use_name(call, inputs[1]), param_name(call, params[1]),
        quote_argument(fault, params[1]), use_name(call, inputs[0]));
}

void check_crossed_objects(Call *call)
{
    const Use *inputs[2] = {0}, *result = NULL;
    list_each (const Use, use, &call->uses) {
        if (!use_is_matrix(use) || use->kind != USE_DIRECT || use->operand->ld == NO_PARAM)
            continue;
        if (use->is_written)
            result = use;
        else if (!inputs[1])
            inputs[inputs[0] != NULL] = use;
    }
    const Region *objects[2];
    if (!result || !inputs[1] || shapes_are_explained(call) || call->is_coarse ||
        !find_objects(inputs, objects))
        return;
    const Poly *sizes[] = {result->rows, result->columns};
    const ParamIndex size_params[] = {call_term_param(call, result->operand->rows),
                                      call_term_param(call, result->operand->columns)};
    // An object with one size for both its dimensions is square, and any such size will do.
    bool are_not_square = size_params[0] != NO_PARAM && size_params[1] != NO_PARAM;
    for (int i = 0; i < 2; i++)
        are_not_square &= has_extent(inputs[i], sizes[i]) && !has_extent(inputs[i], sizes[!i]) &&
                          inputs[i]->rows != inputs[i]->columns;
    if (are_not_square && are_crossed(call, sizes, objects))
        report(call, RULE_SHAPE_MISMATCH, inputs, size_params);
    else if (are_crossed(call, (const Poly *[]){inputs[0]->pitch, inputs[1]->pitch}, objects) &&
             !covers_its_rows(call, inputs[0]) && !covers_its_rows(call, inputs[1]))
        report(call, RULE_LEADING_DIMENSION, inputs,
               (ParamIndex[]){inputs[0]->operand->ld, inputs[1]->operand->ld});
}
