// A backtracking search, one group of connected facts at a time. Besides small numbers, each symbol
// is tried at the points where a fact that mentions it changes sign.
#include "analyzer/solver/model.h"

#include "analyzer/solver/rewrite.h"
#include "rules/numbers.h"

enum { MAX_CANDIDATES = 40, MAX_TRIALS = 4000, MAX_EVALUATIONS = 2000 };

typedef struct {
    const Model *model;
    int fuel; // limits the work: selects share subterms, so evaluation can be exponential
} ModelEvaluator;

const int64_t *model_lookup(const Model *model, const Symbol *symbol)
{
    return table_find(&model->values, &symbol->id, sizeof symbol->id);
}

int64_t *model_slot(Model *model, const Symbol *symbol)
{
    return table_value_or(&model->values, &symbol->id, sizeof symbol->id, &(int64_t){0},
                          sizeof(int64_t));
}

static int64_t evaluate(ModelEvaluator *evaluator, const Poly *poly);
static bool all_hold(ModelEvaluator *evaluator, const Fact *facts);

// The side that the values lead to, or -1.
static int side_taken(ModelEvaluator *evaluator, const Choice *choice)
{
    for (int side = 0; side < 2; side++)
        if (!choice->exits[side] && all_hold(evaluator, choice->sides[side]))
            return side;
    return -1;
}

static bool holds(ModelEvaluator *evaluator, const Fact *fact)
{
    if (fact->either)
        return side_taken(evaluator, fact->either) >= 0;
    int64_t value = evaluate(evaluator, fact->test.poly);
    return value != UNKNOWN_NUMBER && test_holds_for(fact->test.relation, value);
}

static bool all_hold(ModelEvaluator *evaluator, const Fact *facts)
{
    while (facts && holds(evaluator, facts))
        facts = facts->previous;
    return !facts;
}

static int64_t evaluate_symbol(ModelEvaluator *evaluator, const Symbol *symbol)
{
    if (!symbol->a) {
        const int64_t *value = model_lookup(evaluator->model, symbol);
        return value ? *value : 0;
    }
    if (evaluator->fuel-- <= 0)
        return UNKNOWN_NUMBER;
    if (symbol->choice) {
        int side = side_taken(evaluator, symbol->choice);
        return side < 0 ? UNKNOWN_NUMBER : evaluate(evaluator, side ? symbol->b : symbol->a);
    }
    int64_t a = evaluate(evaluator, symbol->a), b = evaluate(evaluator, symbol->b);
    return a == UNKNOWN_NUMBER || b == UNKNOWN_NUMBER || b == 0 ? UNKNOWN_NUMBER : a / b;
}

static int64_t evaluate(ModelEvaluator *evaluator, const Poly *poly)
{
    if (!poly)
        return UNKNOWN_NUMBER;
    int64_t sum = 0;
    for (size_t i = 0; i < poly->count; i++) {
        const Monomial *term = &poly->terms[i];
        int64_t product = term->coefficient;
        for (int f = 0; f < MAX_DEGREE && term->factors[f]; f++) {
            int64_t factor =
                evaluate_symbol(evaluator, poly->algebra->symbols.items[term->factors[f]]);
            if (factor == UNKNOWN_NUMBER || __builtin_mul_overflow(product, factor, &product))
                return UNKNOWN_NUMBER;
        }
        if (__builtin_add_overflow(sum, product, &sum))
            return UNKNOWN_NUMBER;
    }
    return sum;
}

int64_t model_value(const Model *model, const Poly *poly)
{
    return evaluate(&(ModelEvaluator){model, MAX_EVALUATIONS}, poly);
}

typedef struct {
    const Fact *fact;
    SymbolList symbols; // every symbol that the fact depends on
    const Symbol *last; // the last to be assigned; the fact is tested once that has a value
    bool is_grouped;
} Constraint;

typedef struct {
    Arena *arena;
    Model *model;
    const SymbolList *sizes;
    SymbolList unknowns; // of the group, in the order in which they get values
    LIST(Constraint *) constraints;
    int trials;
} ModelSearch;

typedef struct {
    int64_t values[MAX_CANDIDATES];
    size_t count;
    const Choice *tried[61]; // some whose roots have been offered, by their addresses
} Candidates;

static void offer(Candidates *candidates, int64_t value)
{
    for (size_t i = 0; i < candidates->count; i++)
        if (candidates->values[i] == value)
            return;
    if (candidates->count < MAX_CANDIDATES && value > INT32_MIN && value < INT32_MAX)
        candidates->values[candidates->count++] = value;
}

// Three sizes that a program asserts to be multiples of a tile may still all differ.
static void offer_multiples(Candidates *candidates, int64_t divisor)
{
    offer(candidates, divisor);
    offer(candidates, divisor + 1);
    if (divisor > 0)
        offer(candidates, 2 * divisor), offer(candidates, 3 * divisor);
}

// Treats the polynomial as linear in the symbol, and offers the values around its root.
static void offer_root(ModelSearch *search, const Symbol *symbol, const Poly *poly,
                       Candidates *candidates)
{
    if (!poly || !(poly->filter & symbol->poly->filter))
        return;
    int64_t *value = model_slot(search->model, symbol);
    *value = 1;
    int64_t near = model_value(search->model, poly);
    for (int64_t run = 1; run <= 4096; run *= 64) { // a quotient needs a long step to show a slope
        *value = 1 + run;
        int64_t far = model_value(search->model, poly);
        if (near == UNKNOWN_NUMBER || far == UNKNOWN_NUMBER || near == far)
            continue;
        double root = 1 - (double)near * (double)run / ((double)far - (double)near);
        for (int i = 0; root > INT32_MIN && root < INT32_MAX && i < 3; i++)
            offer(candidates, (int64_t)root + (i == 2 ? -1 : i));
        return;
    }
}

static void offer_roots(ModelSearch *search, const Symbol *symbol, const Fact *fact,
                        Candidates *candidates)
{
    if (!fact->either) {
        offer_root(search, symbol, fact->test.poly, candidates);
        return;
    }
    const Choice **tried =
        &candidates->tried[(uintptr_t)fact->either / 16 % LENGTH(candidates->tried)];
    if (*tried == fact->either || !(fact->either->filter & symbol->poly->filter))
        return;
    *tried = fact->either;
    for (int side = 0; side < 2; side++)
        for (const Fact *f = fact->either->sides[side]; f; f = f->previous)
            offer_roots(search, symbol, f, candidates);
}

static void offer_unused_sizes(ModelSearch *search, size_t index, Candidates *candidates)
{
    static const int64_t sizes[] = {3, 5, 2, 7, 4, 6, 9, 8, 11, 10, 13, 12};
    for (size_t i = 0; i < LENGTH(sizes) && candidates->count < 4; i++) {
        bool is_used = false;
        list_each (Symbol *const, other, search->sizes)
            is_used |= *other != search->unknowns.items[index] &&
                       *model_slot(search->model, *other) == sizes[i];
        if (!is_used)
            offer(candidates, sizes[i]);
    }
}

static void choose_candidates(ModelSearch *search, size_t index, Candidates *candidates)
{
    const Symbol *symbol = search->unknowns.items[index];
    bool is_size = symbols_contain(search->sizes, symbol);
    if (is_size) {
        offer_unused_sizes(search, index, candidates);
    } else {
        offer(candidates, 0);
        offer(candidates, 1);
    }
    list_each (Constraint *const, constraint, &search->constraints) {
        if (!symbols_contain(&(*constraint)->symbols, symbol))
            continue;
        const Fact *fact = (*constraint)->fact;
        offer_roots(search, symbol, fact, candidates);
        // After `assert(c.rows == m)` it is a size too, and may be given its value first.
        if (!is_size && !fact->either && fact->test.relation == ZERO && fact->test.poly->count == 2)
            offer(candidates, 3), offer(candidates, 5);
        // The bound of a loop whose step is a size must leave room for a few steps.
        if (!is_size && symbol->kind & SYMBOL_FREE && !fact->either &&
            fact->test.poly->kinds & SYMBOL_COUNTER)
            offer(candidates, 12);
        list_each (Symbol *const, part, &(*constraint)->symbols) {
            int64_t divisor;
            if ((*part)->choice)
                offer_roots(search, symbol, &(Fact){.either = (*part)->choice}, candidates);
            else if ((*part)->a && poly_is_constant((*part)->b, &divisor) && divisor < INT32_MAX)
                offer_multiples(candidates, divisor);
            else if ((*part)->a)
                offer(candidates, 12), offer(candidates, 60);
        }
    }
    offer(candidates, is_size ? 1 : 2);
}

static bool assign(ModelSearch *search, size_t index)
{
    if (!search->unknowns.items || index == search->unknowns.count)
        return true;
    const Symbol *symbol = search->unknowns.items[index];
    Candidates candidates = {0};
    choose_candidates(search, index, &candidates);
    for (size_t i = 0; i < candidates.count && search->trials++ < MAX_TRIALS; i++) {
        *model_slot(search->model, symbol) = candidates.values[i];
        symbol->poly->algebra->effort += 1 + search->constraints.count / 4;
        bool fits = !symbol->is_natural || candidates.values[i] >= 0;
        list_each (Constraint *const, constraint, &search->constraints)
            if (fits && (*constraint)->last == symbol)
                fits =
                    holds(&(ModelEvaluator){search->model, MAX_EVALUATIONS}, (*constraint)->fact);
        if (fits && assign(search, index + 1))
            return true;
    }
    *model_slot(search->model, symbol) = 1;
    return false;
}

static int by_age(const void *a, const void *b)
{
    uint32_t x = (*(Symbol *const *)a)->id, y = (*(Symbol *const *)b)->id;
    return (x > y) - (x < y);
}

typedef LIST(Constraint) ConstraintList;

static void add_constraint(Arena *arena, ConstraintList *constraints, const Fact *fact)
{
    Constraint constraint = {.fact = fact};
    fact_gather_symbols(fact, &constraint.symbols);
    list_each (Symbol *const, symbol, &constraint.symbols)
        if (!(*symbol)->a && (!constraint.last || (*symbol)->id > constraint.last->id))
            constraint.last = *symbol;
    list_push(arena, constraints, constraint);
}

static ConstraintList list_constraints(Arena *arena, const Fact *facts)
{
    ConstraintList constraints = {0};
    SymbolList used = {0};
    for (const Fact *fact = facts; fact; fact = fact->previous) {
        add_constraint(arena, &constraints, fact);
        if (fact->origin == FROM_ASSUMPTION)
            fact_gather_symbols(fact, &used);
    }
    list_each (Symbol *const, symbol, &used)
        if ((*symbol)->kind == SYMBOL_QUOTIENT && (*symbol)->b->kinds & SYMBOL_FREE) {
            Test exact = {ZERO, poly_remainder((*symbol)->a, (*symbol)->b)};
            if (exact.poly)
                add_constraint(arena, &constraints, facts_assume(NULL, exact));
        }
    return constraints;
}

static void join_group(ModelSearch *search, Constraint *constraint)
{
    constraint->is_grouped = true;
    list_push(search->arena, &search->constraints, constraint);
    list_each (Symbol *const, symbol, &constraint->symbols)
        if (!(*symbol)->a && !symbols_contain(&search->unknowns, *symbol))
            list_push(search->arena, &search->unknowns, *symbol);
}

// Whether a fact gives the symbol as a product of others, as `count == rows*cols` does.
static bool is_a_product(const ModelSearch *search, const Symbol *symbol)
{
    list_each (Constraint *const, constraint, &search->constraints) {
        const Fact *fact = (*constraint)->fact;
        if (fact->either || fact->test.relation != ZERO || fact->test.poly->count != 2)
            continue;
        const Monomial *terms = fact->test.poly->terms;
        if (terms[0].factors[1] && terms[1].factors[0] == symbol->id && !terms[1].factors[1])
            return true;
    }
    return false;
}

// The oldest come first, since later ones tend to be bounded by them. A product follows from its
// factors, though, and so comes last.
static void order_unknowns(ModelSearch *search)
{
    SymbolList all = search->unknowns, products = {0};
    list_sort(&all, by_age);
    search->unknowns = (SymbolList){0};
    list_each (Symbol *const, symbol, &all) {
        SymbolList *place = is_a_product(search, *symbol) ? &products : &search->unknowns;
        list_push(search->arena, place, *symbol);
    }
    list_each (Symbol *const, product, &products) {
        list_push(search->arena, &search->unknowns, *product);
        list_each (Constraint *const, constraint, &search->constraints)
            if (symbols_contain(&(*constraint)->symbols, *product))
                (*constraint)->last = *product;
    }
}

static bool solve_group(ModelSearch search, ConstraintList *all, Constraint *first)
{
    if (!first->last)
        return holds(&(ModelEvaluator){search.model, MAX_EVALUATIONS}, first->fact);
    join_group(&search, first);
    for (size_t i = 0; i < search.unknowns.count; i++)
        list_each (Constraint, other, all)
            if (!other->is_grouped && symbols_contain(&other->symbols, search.unknowns.items[i]))
                join_group(&search, other);
    order_unknowns(&search);
    list_each (Symbol *const, symbol,
               &search.unknowns) // start at 1, since 0 would cancel every product
        *model_slot(search.model, *symbol) = 1;
    if (assign(&search, 0))
        return true;

    // An unsolved group is accepted if it tests opaque values and holds no assumption: the model
    // need not say how such a test came out.
    unsigned kinds = 0;
    list_each (Constraint *const, constraint, &search.constraints) {
        if ((*constraint)->fact->origin == FROM_ASSUMPTION)
            return false;
        kinds |= fact_kinds((*constraint)->fact);
    }
    return kinds & SYMBOL_OPAQUE;
}

const Model *model_find(Algebra *algebra, const Fact *facts, const SymbolList *sizes)
{
    Arena *arena = algebra->arena;
    ConstraintList constraints = list_constraints(arena, facts);
    Model *model = arena_new(arena, Model, .values.arena = arena);
    list_each (Constraint, constraint, &constraints)
        if (!constraint->is_grouped &&
            !solve_group((ModelSearch){.arena = arena, .model = model, .sizes = sizes},
                         &constraints, constraint))
            return NULL;
    return model;
}
