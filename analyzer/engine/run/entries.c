// Splits a path where a pointer is read from a table, and may be any of several entries.
#include "analyzer/engine/run/run.h"
#include "analyzer/engine/state/short_table.h"
#include "analyzer/solver/prove.h"

// What has to be settled before a load: one of the two is set.
typedef struct {
    Test test;
    TableIndex pick;
} Question;

static bool find_question(Point at, const IrExpr *expression, Question *question)
{
    if (!expression)
        return false;
    if (find_question(at, expression->a, question) || find_question(at, expression->b, question))
        return true;
    if (expression->kind != IR_LOAD || expression->a->kind == IR_ADDRESS ||
        expression->type->kind != TYPE_POINTER)
        return false;
    const Engine *engine = at.state->engine;
    Value address = evaluate(at, expression->a);
    *question =
        (Question){.test = engine->has_families ? memory_question(at.state, address) : (Test){0}};
    if (!question->test.poly && address.kind == VALUE_POINTER)
        question->pick = short_table_index(at.state, address.region, address.poly);
    if (question->pick.index && (size_t)question->pick.length > engine_path_limit(engine))
        question->pick.index = NULL;
    return question->test.poly || question->pick.index;
}

// An index from outside or from a gap is taken to lie within its array.
static void assume_in_range(State *state, TableIndex pick)
{
    const Poly *room = poly_plus(poly_times(pick.index, -1), pick.length - 1);
    if (!(pick.index->kinds & (SYMBOL_FREE | SYMBOL_GAP)) ||
        facts_prove_for_sizes(state->facts, poly_times(poly_plus(room, 1), -1)))
        return;
    if (!proves(state->facts, SIZES, (Test){NOT_NEGATIVE, room}))
        state->engine->assumptions |= ASSUME_INDEX;
    state->facts = facts_assume(facts_assume(state->facts, (Test){NOT_NEGATIVE, pick.index}),
                                (Test){NOT_NEGATIVE, room});
}

static void split_on_index(State *state, TableIndex pick, StateList *outcomes)
{
    Engine *engine = state->engine;
    engine->has_split_on_index = true;
    assume_in_range(state, pick);
    for (int64_t entry = 0; state && entry < pick.length; entry++) {
        State *sides[2];
        Test is_later = {NOT_NEGATIVE, poly_plus(pick.index, -entry - 1)};
        split(state, is_later, (const Fact[2]){{.is_implicit = true}, {.is_implicit = true}},
              sides);
        state = sides[0];
        if (!sides[1])
            continue;
        // The prover would not find this if the index is a select.
        if (pick.index->kinds & SYMBOL_SELECT &&
            facts_prove_for_sizes(sides[1]->facts, poly_plus(pick.index, -entry)))
            sides[1]->facts =
                facts_assume(sides[1]->facts, (Test){ZERO, poly_plus(pick.index, -entry)});
        list_push(engine->arena, outcomes, sides[1]);
    }
    if (state)
        list_push(engine->arena, outcomes, state);
}

void split_on_tables(Point at, const IrExpr *expression, int depth, StateList *next)
{
    Arena *arena = at.state->engine->arena;
    Question question;
    if (!depth || !find_question(at, expression, &question)) {
        list_push(arena, next, at.state);
        return;
    }
    StateList outcomes = {0};
    if (question.pick.index) {
        split_on_index(at.state, question.pick, &outcomes);
    } else {
        State *sides[2];
        split(at.state, question.test, (const Fact[2]){0}, sides);
        for (int side = 0; side < 2; side++)
            if (sides[side])
                list_push(arena, &outcomes, sides[side]);
    }
    list_each (State *const, state, &outcomes)
        split_on_tables((Point){*state, at.frame, at.location}, expression, depth - 1, next);
}
