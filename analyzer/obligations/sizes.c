// Chooses numbers for the sizes that the program leaves open.
#include "analyzer/obligations/reference.h"

// Tiled loops and kernels often take for granted that the tiles divide the sizes.
enum { TILE = 64 };

static SymbolList size_symbols(const Call *call)
{
    SymbolList all = {0}, leaves = {0};
    for (ParamIndex i = 0; i < call->routine->param_count; i++) {
        Role role = call->routine->params[i].role;
        if (role == ROLE_SIZE || role == ROLE_LD || role == ROLE_STRIDE || role == ROLE_BATCH_COUNT)
            poly_gather_symbols(call_integer(call, i), &all);
    }
    // A product of unknowns as the size of a buffer is one of rows and columns.
    list_each (const Use, use, &call->uses)
        if (use_is_matrix(use) && use->end && use->end->count == 1 && use->end->terms[0].factors[1])
            poly_gather_symbols(use->end, &all);
    list_each (Symbol *const, symbol, &all)
        if ((*symbol)->kind & (SYMBOL_FREE | SYMBOL_GAP))
            list_push(call->engine->arena, &leaves, *symbol);
    return leaves;
}

static bool may_hold(Engine *engine, const Model *values, const Fact *facts)
{
    Evaluator evaluator = {engine, values, .effort_limit = SIZE_MAX};
    for (; facts; facts = facts->previous) {
        Fact test = *facts;
        test.origin = FROM_BRANCH;
        test.is_assertion = false;
        if (fact_holds(&evaluator, &(Iteration){0}, &test) == ANSWER_NO)
            return false;
    }
    return true;
}

const Model *choose_sizes(const Call *call, const Fact *also, SizeVariety variety)
{
    Engine *engine = call->engine;
    const Fact *facts = call->facts, *shared = facts_in_common(call->facts, also);
    for (const Fact *fact = also; fact != shared; fact = fact->previous)
        if (!(fact_kinds(fact) & SYMBOL_COUNTER))
            facts = facts_push(engine->arena, facts, *fact);
    const Model *model = model_find(engine->algebra, facts, &call->sizes);
    if (!model)
        return NULL;
    SymbolList sizes = size_symbols(call), tested = {0};
    for (const Fact *fact = facts; fact; fact = fact->previous)
        fact_gather_symbols(fact, &tested);
    engine->trace->effort += engine->algebra->symbols.count;
    Model *values = arena_new(engine->arena, Model, .values.arena = engine->arena);
    list_each (Symbol *const, symbol, &tested)
        if ((*symbol)->kind == SYMBOL_INPUT)
            *model_slot(values, *symbol) = model_value(model, (*symbol)->poly);
    enum { DIFFERENT_TILES, EQUAL_TILES, LARGE_TILES, SMALL } attempt;
    for (attempt = DIFFERENT_TILES; attempt <= SMALL; attempt++) {
        int64_t next = TILE;
        list_each (Symbol *const, size, &sizes) {
            bool is_free = variety == ALL_SIZES_DIFFER ||
                           (variety == INPUT_SIZES_DIFFER && (*size)->kind == SYMBOL_INPUT);
            int64_t value = is_free && attempt == DIFFERENT_TILES ? next
                            : attempt == LARGE_TILES              ? 4 * TILE
                                                                  : TILE;
            *model_slot(values, *size) =
                is_free && attempt == SMALL ? model_value(model, (*size)->poly) : value;
            next += is_free ? TILE : 0;
        }
        if (may_hold(engine, values, facts))
            return values;
    }
    return NULL;
}
