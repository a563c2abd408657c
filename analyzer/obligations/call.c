#include "analyzer/obligations/call.h"

#include "analyzer/engine/state/memory.h"
#include "analyzer/ir/build.h"
#include "analyzer/obligations/ruling.h"

enum { MAX_SCENARIOS = 64, MAX_EFFORT = 40000, MAX_GROUPS = 16, EFFORT_OF_A_CALL = 40 };

const Poly *call_integer(const Call *call, ParamIndex param)
{
    return param != NO_PARAM && call->arguments[param].kind == VALUE_INTEGER
               ? call->arguments[param].poly
               : NULL;
}

// A loop's bound may be an option's default or its value, and each shows other faults.
static void resolve_bounds(Call *call, const Poly *poly)
{
    SymbolList symbols = {0};
    if (poly->kinds & SYMBOL_COUNTER)
        poly_gather_symbols(poly, &symbols);
    list_each (Symbol *const, symbol, &symbols) {
        const Poly *trips = (*symbol)->trips;
        if (trips && trips->kinds & SYMBOL_INPUT && !(trips->kinds & SYMBOL_GAP))
            scenario_resolve(&call->scenario, trips);
    }
}

static Value resolve(Call *call, Value value)
{
    if (value.poly && value.kind != VALUE_COPY)
        resolve_bounds(call, value.poly);
    if (value.poly && value.kind != VALUE_COPY)
        value.poly =
            value_integer(call->engine, scenario_resolve(&call->scenario, value.poly)).poly;
    return value;
}

Value call_load(Call *call, Value pointer, const Poly *index, const IrType *type)
{
    State *state = state_fork(call->record->state);
    state->facts = call->facts;
    state->scenario = &call->scenario;
    if (pointer.kind == VALUE_POINTER && index)
        pointer.poly =
            value_integer(call->engine, poly_add(pointer.poly, poly_times(index, type->size))).poly;
    return resolve(call, memory_load(state, pointer, type));
}

// LAPACK's `max(1, rows)` is `rows`, if that comes from outside and so is at least 1.
static const Poly *without_floor_of_one(const Poly *poly)
{
    const Symbol *select = poly_as_symbol(poly);
    if (!select || select->kind != SYMBOL_SELECT)
        return poly;
    int side = poly_is(select->b, 1);
    const Poly *floor = side ? select->b : select->a, *size = side ? select->a : select->b;
    bool is_floor = poly_is(floor, 1) && size->kinds && !(size->kinds & ~(unsigned)SYMBOL_FREE) &&
                    poly_has_no_negative_term(size) &&
                    proves(select->choice->sides[side], ANY_SIGN, test_at_least(floor, size));
    return is_floor ? size : poly;
}

static Value read_argument(Call *call, ParamIndex index)
{
    const Param *param = &call->routine->params[index];
    Value value = call->record->arguments[index];
    if (param->role == ROLE_LD && value.kind == VALUE_INTEGER)
        value.poly = without_floor_of_one(value.poly);
    value = resolve(call, value);
    int64_t letter;
    if (param->per_group && call->group < 0)
        return value_integer(call->engine, NULL);
    if (param->per_group)
        return call_load(call, value, poly_constant(call->engine->algebra, call->group),
                         param->passing == PASS_INT64 ? &ir_long_type : &ir_int_type);
    if (param->passing != PASS_LETTER || param->role == ROLE_JOB || value.kind != VALUE_INTEGER)
        return value;
    if (poly_is_constant(value.poly, &letter))
        return value_constant(call->engine, flag_from_letter(param->role, letter));
    // An unknown letter gives a new symbol: tests of the letter say nothing about the flag's value.
    Symbol *flag = table_find(&call->engine->constants, &value.poly, sizeof value.poly);
    if (!flag) {
        SymbolList symbols = {0};
        poly_gather_symbols(value.poly, &symbols);
        flag = symbol_create(call->engine->algebra,
                             value.poly->kinds & SYMBOL_GAP ? SYMBOL_EXTERNAL : SYMBOL_PARAMETER,
                             NULL);
        flag->gap = first_gap(&symbols);
        table_insert(&call->engine->constants, &value.poly, sizeof value.poly, flag);
    }
    return value_integer(call->engine, flag->poly);
}

static void assume_positive(Call *call, const Poly *poly)
{
    Test positive = {NOT_NEGATIVE, poly_plus(poly, -1)};
    if (facts_contain(call->facts, positive))
        return;
    call->is_vacuous |= proves(call->scenario.facts, ANY_SIGN, test_negated(positive));
    call->facts = facts_assume(call->facts, positive);
}

static void assume_size(Call *call, const Poly *size)
{
    // A size that depends on a loop counter may be 0 in some iteration.
    if (!size->kinds || size->kinds & SYMBOL_COUNTER)
        return;
    // Nor is a difference assumed positive if the path proves it to be 0 or less.
    bool is_difference = !poly_has_no_negative_term(size);
    if (is_difference && facts_prove_for_sizes(call->scenario.facts, poly_times(size, -1)))
        return;
    assume_positive(call, size);
    for (size_t i = 0; i < size->count; i++) {
        SymbolList symbols = {0};
        if (size->terms[i].coefficient > 0)
            poly_gather_symbols(poly_from_monomial(size->algebra, size->terms[i]), &symbols);
        list_each (Symbol *const, symbol, &symbols) {
            if (!((*symbol)->origin & SYMBOL_FREE) || symbols_contain(&call->sizes, *symbol))
                continue;
            list_push(call->engine->arena, &call->sizes, *symbol);
            if (size->count == 1)
                assume_positive(call, (*symbol)->poly);
        }
    }
}

// A made-up address, so that the contract can compare an operand with null and with another.
// Alignment and overlap are decided elsewhere, on the real offsets.
static int64_t address_of(const Call *call, ParamIndex index)
{
    enum { WELL_ALIGNED = 256 };
    Value pointer = call->arguments[index];
    if (region_root(pointer.region)->kind == REGION_UNKNOWN)
        return UNKNOWN_NUMBER;
    ParamIndex first = 0;
    while (first < index && !(call->arguments[first].kind == VALUE_POINTER && pointer.poly &&
                              call->arguments[first].region == pointer.region &&
                              call->arguments[first].poly == pointer.poly))
        first++;
    return (int64_t)(first + 1) * WELL_ALIGNED;
}

static int64_t number_of(const Call *call, ParamIndex index)
{
    Value value = call->arguments[index];
    int64_t number;
    if (call->routine->params[index].object != OBJECT_NONE)
        return value.kind == VALUE_POINTER && value.region->kind != REGION_UNKNOWN ? 1
               : value_is_null(value)                                              ? 0
                                                                                   : UNKNOWN_NUMBER;
    if (value.kind == VALUE_POINTER && call->routine->params[index].role == ROLE_OPERAND)
        return address_of(call, index);
    if (value.kind != VALUE_INTEGER)
        return UNKNOWN_NUMBER;
    if (poly_is_constant(value.poly, &number))
        return number;
    for (const Fact *fact = call->facts; fact; fact = fact_worth_trying(call->facts, fact))
        if (!fact->either && fact->test.relation == ZERO &&
            fact->test.poly->filter == value.poly->filter &&
            poly_is_constant(poly_subtract(value.poly, fact->test.poly), &number))
            return number;
    return UNKNOWN_NUMBER;
}

// Whether the path has found a product of the call's sizes to be 0, as a matrix class does before
// it leaves its data null.
static bool has_empty_product(const Call *call)
{
    for (const Fact *fact = call->scenario.facts; fact;
         fact = fact_worth_trying(call->scenario.facts, fact)) {
        const Poly *poly = fact->either ? NULL : fact->test.poly;
        if (!poly || poly->count != 1 || !poly->kinds || fact->test.relation == NOT_ZERO ||
            (fact->test.relation == NOT_NEGATIVE && poly->terms[0].coefficient > 0))
            continue;
        SymbolList factors = {0};
        poly_list_symbols(poly, &factors);
        size_t positive = 0;
        list_each (Symbol *const, factor, &factors)
            positive +=
                symbols_contain(&call->sizes, *factor) &&
                facts_contain(call->facts, (Test){NOT_NEGATIVE, poly_plus((*factor)->poly, -1)});
        if (positive == factors.count)
            return true;
    }
    return false;
}

static void complete(Call *call)
{
    const Routine *routine = call->routine;
    call->numbers.routine = routine;
    for (int i = 0; i < routine->param_count; i++) {
        Role role = routine->params[i].role;
        const Poly *poly = call_integer(call, i);
        call->numbers.values[i] = number_of(call, i);
        if (poly && (role == ROLE_SIZE || role == ROLE_BATCH_COUNT))
            assume_size(call, poly);
        else if (poly && role == ROLE_INCREMENT && poly_as_symbol(poly))
            call->facts = facts_assume(call->facts, (Test){NOT_NEGATIVE, poly_plus(poly, -1)});
    }
    call->is_vacuous |= has_empty_product(call);
    call_list_uses(call);
}

// `parent` is the call whose scenario this one refines, or NULL.
static Call *begin(const Record *record, Scenario scenario, const Call *parent, int group)
{
    Engine *engine = record->state->engine;
    return arena_new(engine->arena, Call, engine, record, record->routine, scenario,
                     .supposition = parent ? parent->supposition : NULL,
                     .exit_gap = parent ? parent->exit_gap : record->state->exit_gap,
                     .group = group, .facts = scenario.facts,
                     .arguments =
                         arena_array(engine->arena, Value, (size_t)record->routine->param_count));
}

Call *call_vary(const Call *call, const Value *arguments)
{
    call->engine->algebra->effort += EFFORT_OF_A_CALL; // even if it needs no proof
    Call *varied = begin(call->record, call->scenario, call, call->group);
    for (int i = 0; i < call->routine->param_count; i++)
        varied->arguments[i] = resolve(varied, arguments[i]);
    complete(varied);
    return varied->scenario.pending ? NULL : varied;
}

typedef struct {
    const Record *record;
    int group;
    CallList *calls;
    int budget;
    size_t effort_limit;
} Enumeration;

// Builds the call. If that meets an undecided choice, splits on it and builds both sides.
static void enumerate(Enumeration *all, Scenario scenario, const Call *parent)
{
    Arena *arena = all->record->state->engine->arena;
    if (all->record->state->engine->algebra->effort > all->effort_limit)
        all->budget = 0;
    if (all->budget-- <= 0)
        return;
    Call *call = begin(all->record, scenario, parent, all->group);
    for (int i = 0; i < call->routine->param_count; i++)
        call->arguments[i] = read_argument(call, i);
    if (!call->scenario.pending)
        complete(call);
    const Choice *choice = call->scenario.pending;
    if (!choice && !call->is_vacuous)
        list_push(arena, all->calls, call);
    for (int side = 0; choice && all->budget >= 0 && side < 2; side++) {
        Scenario decided;
        Call refined = *call;
        const Symbol *select = call->scenario.select;
        if (choice->exits[side] && !(select && select->is_assigned[side]))
            refined.exit_gap = choice->exits[side];
        if (scenario_decide(arena, &scenario, choice, side, &decided))
            enumerate(all, decided, &refined);
    }
}

static Call *coarse_call(const Record *record, int group)
{
    Call *call = begin(record, scenario_begin(record->state->facts), NULL, group);
    call->is_coarse = true;
    for (int i = 0; i < call->routine->param_count; i++)
        call->arguments[i] = read_argument(call, i);
    complete(call);
    return call;
}

void calls_of_record(const Record *record, bool may_split, CallList *calls)
{
    Engine *engine = record->state->engine;
    ParamIndex param = routine_param(record->routine, ROLE_GROUP_COUNT);
    int64_t groups = 1;
    bool is_counted =
        param == NO_PARAM || (poly_is_constant(record->arguments[param].poly, &groups) &&
                              groups > 0 && groups <= MAX_GROUPS);
    for (int group = is_counted ? 0 : -1; group < (is_counted ? groups : 0); group++) {
        size_t count = calls->count;
        Enumeration all = {record, group, calls, may_split ? 2 * MAX_SCENARIOS : 1,
                           engine->algebra->effort + MAX_EFFORT};
        enumerate(&all, scenario_begin(record->state->facts), NULL);
        if (all.budget < 0) {
            calls->count = count;
            list_push(engine->arena, calls, coarse_call(record, group));
        }
    }
}
