// Memory is a trie from region ids to objects. Paths share all of it that they have not changed,
// so a fork costs nothing and a comparison visits only the differences. The trie is no taller than
// its largest id needs.
#include "analyzer/engine/state/engine.h"
#include "analyzer/engine/state/family.h"
#include "analyzer/solver/prove.h"

enum { BITS = 4, FANOUT = 1 << BITS };

struct Memory {
    uint32_t stamp;
    int shift; // the bits of an id that the nodes below use up
    union {
        Memory *children[FANOUT];
        const Object *objects[FANOUT];
    };
};

const Memory *state_snapshot(State *state)
{
    state->stamp = ++state->engine->clock;
    return state->memory;
}

State *state_fork(State *state)
{
    state_snapshot(state);
    State *fork = arena_copy(state->engine->arena, state, sizeof *state);
    state_snapshot(fork);
    return fork;
}

static bool has_room_for(const Memory *memory, const Region *region)
{
    return memory && region->id >> memory->shift < FANOUT;
}

const Object *memory_find(const Memory *memory, const Region *region)
{
    if (!has_room_for(memory, region))
        return NULL;
    for (int shift = memory->shift; memory && shift > 0; shift -= BITS)
        memory = memory->children[(region->id >> shift) % FANOUT];
    return memory ? memory->objects[region->id % FANOUT] : NULL;
}

static Memory *own(State *state, Memory **link, int shift)
{
    Arena *arena = state->engine->arena;
    if (!*link || (*link)->stamp != state->stamp) {
        *link = arena_copy(arena, *link ? *link : &(Memory){.shift = shift}, sizeof **link);
        (*link)->stamp = state->stamp;
    }
    return *link;
}

static void set(State *state, const Region *region, const Object *object)
{
    Memory *node = own(state, &state->memory, 0);
    while (!has_room_for(node, region))
        node = state->memory = arena_new(state->engine->arena, Memory, state->stamp,
                                         node->shift + BITS, .children = {node});
    while (node->shift)
        node =
            own(state, &node->children[(region->id >> node->shift) % FANOUT], node->shift - BITS);
    node->objects[region->id % FANOUT] = object;
}

Object state_object(const State *state, const Region *region)
{
    const Object *object = memory_find(state->memory, region);
    return object ? *object : (Object){0};
}

void state_put(State *state, const Region *region, Object object)
{
    static const Object untouched;
    const Object *old = state->engine->has_families ? memory_find(state->memory, region) : NULL;
    set(state, region, arena_copy(state->engine->arena, &object, sizeof object));
    if (state->engine->has_families)
        family_note_change(state, region, old ? old : &untouched);
}

void state_remove(State *state, const Region *region)
{
    if (memory_find(state->memory, region))
        set(state, region, NULL);
    list_each (Region *const, field, &region->fields)
        state_remove(state, *field);
}

// A node that is lower than `shift` stands for the first child of one at that height.
static const Memory *child_of(const Memory *node, int shift, uint32_t index)
{
    return node && node->shift == shift ? node->children[index] : index ? NULL : node;
}

static void compare(Engine *engine, const Memory *a, const Memory *b, uint32_t first, int shift,
                    RegionList *differences)
{
    for (uint32_t i = 0; i < FANOUT; i++)
        if (shift && child_of(a, shift, i) != child_of(b, shift, i))
            compare(engine, child_of(a, shift, i), child_of(b, shift, i), first + (i << shift),
                    shift - BITS, differences);
        else if (!shift && (a ? a->objects[i] : NULL) != (b ? b->objects[i] : NULL))
            list_push(engine->arena, differences, engine->regions.items[first + i]);
}

RegionList memory_differences(Engine *engine, const Memory *a, const Memory *b)
{
    RegionList differences = {0};
    if (a != b)
        compare(engine, a, b, 0, (!b || (a && a->shift > b->shift) ? a : b)->shift, &differences);
    return differences;
}

// Splits on the selects of the margin, and then on those in the tests that choose between them, as
// in `max(max(a, b), c)`.
static bool prove_by_cases(Scenario open, const Poly *margin, const SymbolList *symbols)
{
    enum { MAX_WEIGHT_TO_SPLIT = 48 };
    const Poly *rest = scenario_resolve(&open, margin);
    if (!rest || poly_is_constant(rest, NULL))
        return poly_has_no_negative_term(rest);
    const Fact *facts = open.facts;
    list_each (Symbol *const, symbol, symbols)
        if ((*symbol)->origin & SYMBOL_FREE || (*symbol)->is_positive)
            facts = facts_assume(facts, (Test){NOT_NEGATIVE, poly_plus((*symbol)->poly, -1)});
    if (proves(facts, SIZES, (Test){NOT_NEGATIVE, rest}))
        return true;
    list_each (Symbol *const, symbol, symbols)
        if (!open.pending && open.facts && poly_mentions(open.facts->test.poly, *symbol))
            scenario_resolve(&open, (*symbol)->poly);
    if (!open.pending || margin->weight > MAX_WEIGHT_TO_SPLIT)
        return false;
    Scenario decided;
    for (int side = 0; side < 2; side++)
        if (scenario_decide(margin->algebra->arena, &open, open.pending, side, &decided) &&
            !prove_by_cases(decided, margin, symbols))
            return false;
    return true;
}

bool facts_prove_for_sizes(const Fact *facts, const Poly *margin)
{
    SymbolList symbols = {0};
    poly_gather_symbols(margin, &symbols);
    return prove_by_cases(scenario_begin(facts), margin, &symbols);
}

Space state_space(const State *state, Value pointer)
{
    if (pointer.kind != VALUE_POINTER)
        return SPACE_UNKNOWN;
    const Region *root = region_root(pointer.region);
    if (state_object(state, root).space_gap)
        return SPACE_UNKNOWN;
    return root->space == SPACE_UNKNOWN && pointer.shape ? pointer.shape->space : root->space;
}
