// Which of a loop's exits was taken, and after how many iterations.
#include "analyzer/engine/run/loop.h"
#include "analyzer/engine/state/merge.h"
#include "analyzer/solver/rewrite.h"

typedef enum { ALL_TESTS, BUT_ASSERTIONS, BUT_MERGED_TESTS } WhichTests;

// The symbols of the tests that lead to the exit from where `older` held.
static SymbolList symbols_tested(const Edge *exit, const Fact *older, WhichTests which)
{
    SymbolList symbols = {0};
    const Fact *common = facts_in_common(exit->state->facts, older);
    for (const Fact *fact = exit->state->facts; fact != common; fact = fact->previous)
        if (!(which == BUT_ASSERTIONS && fact->is_assertion) &&
            !(which == BUT_MERGED_TESTS && fact->either))
            fact_gather_symbols(fact, &symbols);
    return symbols;
}

// Their SymbolKind bits.
static unsigned kinds_tested(const Edge *exit, const Fact *older, WhichTests which)
{
    SymbolList symbols = symbols_tested(exit, older, which);
    unsigned kinds = 0;
    list_each (Symbol *const, symbol, &symbols)
        kinds |= (*symbol)->kind;
    return kinds;
}

// Whether the counter alone decides on the exit, so that a loop of known length does take it.
static bool is_planned(const Pass *pass, const Edge *edge)
{
    return poly_is_constant(pass->counter->trips, NULL) &&
           !(kinds_tested(edge, pass->facts_before, ALL_TESTS) & (SYMBOL_FREE | SYMBOL_OPAQUE));
}

// Whether this exit leads only to an abort or a throw, and the program is not meant to take it.
static bool is_abnormal(const Pass *pass, const Edge *edge)
{
    const Flow *flow = pass->frame->function->flow;
    if (pass->frame->has_handlers && is_planned(pass, edge))
        return false;
    if (edge->target == RETURNED)
        return edge->state->exception.is_in_flight;
    return !flow->can_return[edge->target] && flow->can_return[pass->loop->header];
}

static bool tests_new_input(const Edge *exit, const State *top, const Symbol *counter)
{
    SymbolList symbols = symbols_tested(exit, top->facts, ALL_TESTS);
    list_each (Symbol *const, symbol, &symbols)
        if ((*symbol)->kind == SYMBOL_INPUT && (*symbol)->id > counter->id)
            return true;
    return false;
}

// Which exit was taken. It is up to the input if the iterations read some, and the exits test
// nothing else that is unknown, as in a loop that reads options and returns on one that it does not
// know.
static const Poly *choose_exit(const Pass *pass, const State *top)
{
    unsigned kinds = 0;
    bool reads_input = false;
    list_each (const Edge, edge, &pass->exits) {
        kinds |= kinds_tested(edge, top->facts, BUT_ASSERTIONS);
        reads_input |= tests_new_input(edge, top, pass->counter);
    }
    bool is_by_input = reads_input && !(kinds & (SYMBOL_GAP | SYMBOL_CALLER));
    return value_fresh(top->engine, &(IrType){.kind = TYPE_INTEGER},
                       is_by_input ? SYMBOL_INPUT : SYMBOL_OPAQUE, NULL)
        .poly;
}

// The iterations that a loop finished before it took an exit other than its bound. If only what it
// reads from outside can end it, as with the lines of a file, that is a size from outside.
static const Poly *count_iterations(const Pass *pass, const State *top)
{
    unsigned kinds = pass->counter->bound ? SYMBOL_COUNTER : 0;
    list_each (const Edge, edge, &pass->exits)
        kinds |= is_abnormal(pass, edge) ? 0 : kinds_tested(edge, top->facts, BUT_ASSERTIONS);
    bool is_from_outside =
        kinds & (SYMBOL_INPUT | SYMBOL_EXTERNAL) && !(kinds & (SYMBOL_OPAQUE | SYMBOL_COUNTER));
    const IrType type = {TYPE_INTEGER, .is_unsigned = true};
    return value_fresh(top->engine, &type, is_from_outside ? SYMBOL_EXTERNAL : SYMBOL_OPAQUE, NULL)
        .poly;
}

static bool tests_data(const Edge *exit, const State *top)
{
    SymbolList symbols = symbols_tested(exit, top->facts, BUT_MERGED_TESTS);
    list_each (Symbol *const, symbol, &symbols)
        if ((*symbol)->gap && (*symbol)->gap->kind == GAP_DATA)
            return true;
    return false;
}

// Passes on the loop's exits. Afterwards it is known only that one was taken, not in which
// iteration.
void take_exits(Pass *outer, Carry *carry, const Pass *pass, State *top, Nest *nest)
{
    Engine *engine = top->engine;
    StateList repeats = pass->repeats;
    states_merge(&repeats, 1);
    nest->goes_on = repeats.count ? repeats.items[0]->facts
                                  : facts_assume(top->facts, (Test){ZERO, engine->algebra->one});
    State *end = repeats.count ? repeats.items[0] : top;
    order_end_iteration(engine, carry->pending, carry->start, pass->records_at_top);
    bool has_bound = pass->bound_exit && pass->facts_at_bound == top->facts && repeats.count;
    size_t normal_exits = 0;
    carry->counter->is_uncertain = !has_bound;
    carry->counter->ends_on_data = has_bound;
    list_each (const Edge, edge, &pass->exits) {
        normal_exits += !is_abnormal(pass, edge);
        if (edge->state->exception.is_from_gap || edge->state == pass->bound_exit)
            continue;
        carry->counter->is_uncertain = true;
        carry->counter->ends_on_data &= tests_data(edge, top);
    }
    move_to(engine, carry->location);
    gap_open(engine, GAP_LOOP, NULL);
    const Poly *exit_taken = choose_exit(pass, top);
    carry->iterations = count_iterations(pass, top);
    if (!carry->counter->bound && carry->iterations->kinds == SYMBOL_EXTERNAL)
        carry->counter->trips = carry->iterations;
    for (size_t i = 0; i < pass->exits.count; i++) {
        Edge edge = pass->exits.items[i];
        bool is_normal = !is_abnormal(pass, &edge);
        bool is_complete = has_bound ? edge.state == pass->bound_exit
                                     : carry->counter->trips == carry->iterations &&
                                           repeats.count && is_normal && normal_exits == 1;
        Test in_bounds = {NOT_NEGATIVE, carry->counter->bound};
        bool is_early = is_normal && in_bounds.poly && facts_contain(edge.state->facts, in_bounds);
        edge.state->facts = carry->before->facts;
        if (is_early)
            edge.state->facts =
                facts_assume(edge.state->facts,
                             (Test){NOT_NEGATIVE, poly_substitute(in_bounds.poly, carry->counter,
                                                                  carry->iterations)});
        if (is_normal ? normal_exits > 1 : pass->exits.count > 1)
            edge.state->facts = facts_push(
                engine->arena, edge.state->facts,
                (Fact){.test = test_equal(exit_taken, poly_constant(engine->algebra, (int64_t)i)),
                       .time = ++engine->clock,
                       .share = is_normal ? 1.0 / (double)normal_exits : 0});
        carry_leave(carry, top, end, edge.state, is_complete);
        list_push(engine->arena, &outer->exits, edge);
    }
    if (carry->counter->family && carry->counter->trips == carry->iterations)
        engine->assumptions |= ASSUME_SIZES; // the table is taken to have an entry
}
