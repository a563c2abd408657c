// Class invariants. The constructor is run on the side, with symbols for its parameters. The
// private fields that no method assigns then have the same sizes in the object that a method is
// given, and point to memory of the same size and space. Whether that memory is still alive, and
// what it holds, is left to the callers.
#include "analyzer/engine/run/run.h"
#include "analyzer/engine/state/merge.h"
#include "analyzer/solver/rewrite.h"

enum { MAX_COST = 6000 };

typedef struct {
    State *state, *built; // at the start of the method, and at the end of the constructor
    StringList assigned;
} Invariant;

// Whether the symbols are the constructor's parameters, or what those pointed to. A global may have
// changed since.
static bool are_of_parameters(const SymbolList *symbols)
{
    list_each (Symbol *const, symbol, symbols) {
        const LoadedFrom *from = (*symbol)->loaded_from;
        const Poly *address = from ? region_root(from->region)->address : NULL;
        if ((*symbol)->kind & (SYMBOL_GAP | SYMBOL_COUNTER) ||
            ((*symbol)->kind == SYMBOL_STATE && !(address && address->kinds == SYMBOL_PARAMETER)))
            return false;
    }
    return true;
}

static bool is_known(const Poly *poly)
{
    SymbolList symbols = {0};
    poly_gather_symbols(poly, &symbols);
    return poly && are_of_parameters(&symbols);
}

static void assume_facts(State *state, const Fact *facts, const Fact *older)
{
    for (; facts && facts != older; facts = facts->previous) {
        SymbolList symbols = {0};
        fact_gather_symbols(facts, &symbols);
        if (are_of_parameters(&symbols))
            state->facts = facts_push(state->engine->arena, state->facts, *facts);
    }
}

static void assume_buffer(Invariant *invariant, Value field, const Cell *cell)
{
    const Region *made = cell->value.region;
    if (made->kind != REGION_HEAP || !poly_is(cell->value.poly, 0) || made->fields.count ||
        state_object(invariant->built, made).space_gap)
        return;
    Region *given =
        memory_load(invariant->state, field, cell_type(invariant->state->engine, cell)).region;
    given->bytes = is_known(made->bytes) ? made->bytes : NULL;
    given->space = made->space;
    given->element = made->element;
    given->location = made->location;
}

static void assume_field(Invariant *invariant, const Region *built, Value record)
{
    Engine *engine = invariant->state->engine;
    if (!poly_is(built->offset, 0) || built->has_escaped ||
        strings_contain(&invariant->assigned, built->field))
        return;
    Value field = value_field(engine, record, built->field);
    const Cell *cell = state_object(invariant->built, built).cells;
    int64_t size;
    list_each (Region *const, part, &built->fields)
        assume_field(invariant, *part, field);
    if (!cell || cell->older || cell->counter || built->bytes ||
        !poly_is_constant(cell->bytes, &size))
        return;
    if (cell->value.kind == VALUE_POINTER)
        assume_buffer(invariant, field, cell);
    else if (cell->value.kind == VALUE_INTEGER && is_known(cell->value.poly) &&
             !value_is_null(cell->value))
        memory_store(invariant->state, field, cell->value, size);
}

void assume_class_invariant(State *state, const Class *class, Value object)
{
    Engine *engine = state->engine;
    const IrFunction *ir = class->constructor->ir;
    if (class->constructor->cost > MAX_COST || object.kind != VALUE_POINTER)
        return;
    // The constructor's own calls are judged when it is the entry.
    const Engine before = *engine;
    TraceMark mark = trace_mark(engine);
    State *start = state_fork(state);
    Value *parameters = arena_array(engine->arena, Value, ir->parameter_count);
    parameters[0] =
        model_allocate_apart((Point){start, .location = ir->location}, SPACE_HOST, (Value){0});
    for (size_t i = 1; i < ir->parameter_count; i++)
        parameters[i] = value_fresh(engine, ir->variables.items[i]->type, SYMBOL_PARAMETER,
                                    ir->variables.items[i]->name);
    StateList ends = run_function(start, (Frame){.function = class->constructor,
                                                 .given = parameters,
                                                 .given_count = ir->parameter_count});
    states_merge(&ends, 1);
    bool is_whole = ends.count && !engine->gave_up && !engine->lost_path;
    trace_rewind(engine, mark);
    engine->records.count = before.records.count;
    engine->skipped.count = before.skipped.count;
    engine->unresolved_calls.count = before.unresolved_calls.count;
    engine->changed_globals = before.changed_globals;
    engine->gave_up = before.gave_up;
    engine->lost_path = before.lost_path;
    if (!is_whole || ends.items[0]->lost_statements)
        return;
    Invariant invariant = {state, ends.items[0],
                           class_assigned_fields(engine->arena, engine->program, class)};
    assume_facts(state, invariant.built->facts, state->facts);
    list_each (Region *const, field, &parameters[0].region->fields)
        if (strings_contain(&ir->private_fields, (*field)->field))
            assume_field(&invariant, *field, object);
}
