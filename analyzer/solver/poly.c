#include "analyzer/solver/poly.h"

#include "analyzer/solver/fact.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_TERMS = 64 };

// Terms being added up, kept in order.
typedef struct {
    Monomial terms[MAX_TERMS];
    size_t count;
    bool failed;
} Sum;

// Does not zero `terms`, which would cost more than most sums do.
static void sum_begin(Sum *sum)
{
    sum->count = 0;
    sum->failed = false;
}

static int compare_factors(const Monomial *a, const Monomial *b)
{
    for (int i = 0; i < MAX_DEGREE && (a->factors[i] || b->factors[i]); i++)
        if (a->factors[i] != b->factors[i])
            return a->factors[i] > b->factors[i] ? -1 : 1;
    return 0;
}

static void sum_add(Sum *sum, Monomial term)
{
    if (term.coefficient == 0)
        return;
    size_t at = sum->count;
    while (at > 0 && compare_factors(&term, &sum->terms[at - 1]) <= 0)
        at--;
    Monomial *slot = &sum->terms[at];
    if (at < sum->count && compare_factors(&term, slot) == 0) {
        sum->failed |=
            __builtin_add_overflow(slot->coefficient, term.coefficient, &slot->coefficient);
        if (slot->coefficient == 0)
            memmove(slot, slot + 1, (--sum->count - at) * sizeof *slot);
    } else if (sum->count == MAX_TERMS) {
        sum->failed = true;
    } else {
        memmove(slot + 1, slot, (sum->count++ - at) * sizeof *slot);
        *slot = term;
    }
}

static void inherit(Poly *poly, const Symbol *symbol)
{
    poly->kinds |= symbol->kind;
    poly->weight += 1 + (symbol->a ? symbol->a->weight + symbol->b->weight : 0) +
                    (symbol->choice ? symbol->choice->weight : 0);
    poly->filter |= UINT64_C(1) << symbol->id % 64;
    if (symbol->a) {
        poly->kinds |= symbol->a->kinds | symbol->b->kinds;
        poly->filter |= symbol->a->filter | symbol->b->filter;
    }
    if (symbol->choice) {
        poly->kinds |= symbol->choice->kinds;
        poly->filter |= symbol->choice->filter;
    }
}

static const Poly *sum_finish(Algebra *algebra, const Sum *sum)
{
    if (sum->failed)
        return NULL;
    size_t size = sum->count * sizeof(Monomial);
    Poly *poly = algebra->scratch ? NULL : table_find(&algebra->polys, sum->terms, size);
    if (poly)
        return poly;
    for (size_t i = 0; i < sum->count; i++)
        if (sum->terms[i].coefficient == INT64_MIN) // so that every polynomial can be negated
            return NULL;
    poly = arena_allocate(algebra->scratch ? algebra->scratch : algebra->arena, 1,
                          sizeof *poly + size);
    poly->algebra = algebra;
    poly->count = sum->count;
    memcpy(poly->terms, sum->terms, size);
    for (size_t i = 0; i < sum->count; i++)
        for (int f = 0; f < MAX_DEGREE && sum->terms[i].factors[f]; f++)
            inherit(poly, algebra->symbols.items[sum->terms[i].factors[f]]);
    if (!algebra->scratch)
        table_insert_in_place(&algebra->polys, poly->terms, size, poly);
    return poly;
}

const Poly *poly_from_monomial(Algebra *algebra, Monomial monomial)
{
    Sum sum;
    sum_begin(&sum);
    sum.terms[0] = monomial;
    sum.count = monomial.coefficient != 0;
    return sum_finish(algebra, &sum);
}

const Poly *poly_constant(Algebra *algebra, int64_t value)
{
    const Poly **recent = &algebra->recent_constants[(uint64_t)value % RECENT_CONSTANTS];
    if (*recent && poly_constant_term(*recent) == value)
        return *recent;
    const Poly *poly = poly_from_monomial(algebra, (Monomial){.coefficient = value});
    if (!algebra->scratch)
        *recent = poly;
    return poly;
}

Algebra *algebra_create(Arena *arena)
{
    Algebra *algebra = arena_new(arena, Algebra, .arena = arena, .polys.arena = arena,
                                 .symbols_by_definition.arena = arena,
                                 .choices_by_test.arena = arena, .proofs.arena = arena);
    list_push(arena, &algebra->symbols, NULL);
    algebra->zero = poly_constant(algebra, 0);
    algebra->one = poly_constant(algebra, 1);
    return algebra;
}

static Symbol *add_symbol(Algebra *algebra, Symbol definition)
{
    Symbol *symbol = arena_copy(algebra->arena, &definition, sizeof definition);
    symbol->id = (uint32_t)algebra->symbols.count;
    list_push(algebra->arena, &algebra->symbols, symbol);
    symbol->poly = poly_from_monomial(algebra, (Monomial){{symbol->id}, 1});
    return symbol;
}

Symbol *symbol_create(Algebra *algebra, SymbolKind kind, const char *name)
{
    return add_symbol(
        algebra,
        (Symbol){.kind = kind, .origin = kind, .name = name, .is_natural = kind == SYMBOL_COUNTER});
}

// The same definition always gives the same symbol.
static const Poly *define(SymbolKind kind, const Choice *choice, const Poly *a, const Poly *b)
{
    Algebra *algebra = a->algebra;
    if (a->weight + b->weight + (choice ? choice->weight : 0) > MAX_WEIGHT)
        return NULL;
    const void *key[] = {choice, a, b};
    Symbol *symbol = table_find(&algebra->symbols_by_definition, key, sizeof key);
    if (!symbol) {
        symbol = add_symbol(
            algebra, (Symbol){.kind = kind, .origin = kind, .choice = choice, .a = a, .b = b});
        table_insert(&algebra->symbols_by_definition, key, sizeof key, symbol);
    }
    return symbol->poly;
}

static bool monomial_multiply(const Monomial *a, const Monomial *b, Monomial *product)
{
    int i = 0, j = 0;
    *product = (Monomial){0};
    for (int n = 0;; n++) {
        uint32_t x = i < MAX_DEGREE ? a->factors[i] : 0, y = j < MAX_DEGREE ? b->factors[j] : 0;
        if (!x && !y)
            break;
        if (n == MAX_DEGREE)
            return false;
        product->factors[n] = x > y ? x : y;
        *(x > y ? &i : &j) += 1;
    }
    return !__builtin_mul_overflow(a->coefficient, b->coefficient, &product->coefficient);
}

static void sum_add_product(Sum *sum, const Poly *poly, const Monomial *factor)
{
    for (size_t i = 0; i < poly->count && !sum->failed; i++) {
        Monomial term = poly->terms[i];
        if (factor->factors[0]
                ? monomial_multiply(&poly->terms[i], factor, &term)
                : !__builtin_mul_overflow(term.coefficient, factor->coefficient, &term.coefficient))
            sum_add(sum, term);
        else
            sum->failed = true;
    }
}

const Poly *poly_combine(const Poly *a, int64_t times, const Poly *b, Monomial factor)
{
    if (!a || !b)
        return NULL;
    if (times == 1 && (b->count == 0 || factor.coefficient == 0))
        return a;
    int64_t x, y;
    if (!a->kinds && !b->kinds && !factor.factors[0] &&
        !__builtin_mul_overflow(poly_constant_term(a), times, &x) &&
        !__builtin_mul_overflow(poly_constant_term(b), factor.coefficient, &y) &&
        !__builtin_add_overflow(x, y, &x))
        return poly_constant(a->algebra, x);
    Sum sum;
    sum_begin(&sum);
    sum_add_product(&sum, a, &(Monomial){.coefficient = times});
    sum_add_product(&sum, b, &factor);
    return sum_finish(a->algebra, &sum);
}

const Poly *poly_add(const Poly *a, const Poly *b)
{
    return a && a->count == 0 ? b : poly_combine(a, 1, b, (Monomial){.coefficient = 1});
}

const Poly *poly_multiply(const Poly *a, const Poly *b)
{
    if (!a || !b)
        return NULL;
    if (a == a->algebra->one || b == b->algebra->one)
        return a == a->algebra->one ? b : a;
    Sum sum;
    sum_begin(&sum);
    for (size_t i = 0; i < a->count; i++)
        sum_add_product(&sum, b, &a->terms[i]);
    return sum_finish(a->algebra, &sum);
}

const Poly *poly_plus(const Poly *a, int64_t b)
{
    return a ? poly_combine(a, 1, a->algebra->one, (Monomial){.coefficient = b}) : NULL;
}

const Poly *poly_times(const Poly *a, int64_t b)
{
    return a ? poly_combine(a, b, a->algebra->zero, (Monomial){0}) : NULL;
}

const Poly *poly_subtract(const Poly *a, const Poly *b)
{
    return a && a == b ? a->algebra->zero : poly_combine(a, 1, b, (Monomial){.coefficient = -1});
}

bool monomial_divide(Monomial a, Monomial b, Monomial *quotient)
{
    int used = 0, kept = 0;
    *quotient = (Monomial){.coefficient = 1};
    for (int i = 0; i < MAX_DEGREE && a.factors[i]; i++)
        if (a.factors[i] == b.factors[used])
            used++;
        else
            quotient->factors[kept++] = a.factors[i];
    return used == MAX_DEGREE || b.factors[used] == 0;
}

const Poly *poly_divide_exactly(const Poly *a, const Poly *b)
{
    if (!a || !b || b->count == 0)
        return NULL;
    if (a == b || b->count > 1)
        return a == b ? a->algebra->one : NULL;
    Sum sum;
    sum_begin(&sum);
    for (size_t i = 0; i < a->count; i++) {
        Monomial term;
        if (a->terms[i].coefficient % b->terms[0].coefficient != 0 ||
            !monomial_divide(a->terms[i], b->terms[0], &term))
            return NULL;
        term.coefficient = a->terms[i].coefficient / b->terms[0].coefficient;
        sum_add(&sum, term);
    }
    return sum_finish(a->algebra, &sum);
}

const Poly *poly_quotient(const Poly *a, const Poly *b)
{
    int64_t x, y;
    if (!a || !b || b->count == 0)
        return NULL;
    if (poly_is_constant(a, &x) && poly_is_constant(b, &y))
        return y ? poly_constant(a->algebra, x / y) : NULL;
    const Poly *exact = poly_divide_exactly(a, b);
    return exact ? exact : define(SYMBOL_QUOTIENT, NULL, a, b);
}

const Poly *poly_remainder(const Poly *a, const Poly *b)
{
    // Written so, `(i + 1) % 2` is seen to be the opposite of `i % 2`.
    if (poly_is(b, 2) && poly_has_no_negative_term(a) && a->kinds == SYMBOL_COUNTER &&
        poly_constant_term(a) % 2)
        return poly_subtract(b->algebra->one, poly_remainder(poly_plus(a, -1), b));
    return poly_subtract(a, poly_multiply(poly_quotient(a, b), b));
}

bool symbol_is_size(const Symbol *symbol)
{
    return symbol->is_natural || symbol->kind & SYMBOL_FREE || symbol->chooses_a_size;
}

static bool is_made_of_sizes(const Poly *poly)
{
    for (size_t i = 0; i < poly->count; i++)
        for (int f = 0; f < MAX_DEGREE && poly->terms[i].factors[f]; f++)
            if (!symbol_is_size(poly->algebra->symbols.items[poly->terms[i].factors[f]]))
                return false;
    return poly_has_no_negative_term(poly);
}

const Poly *poly_select(const Choice *choice, const Poly *first, const Poly *second)
{
    if (!choice || !first || !second)
        return NULL;
    if (first == second)
        return first;
    const Poly *select = define(SYMBOL_SELECT, choice, first, second);
    if (select)
        poly_as_symbol(select)->chooses_a_size =
            is_made_of_sizes(first) && is_made_of_sizes(second);
    return select;
}

int64_t poly_constant_term(const Poly *poly)
{
    const Monomial *last = poly->count ? &poly->terms[poly->count - 1] : NULL;
    return last && !last->factors[0] ? last->coefficient : 0;
}

bool poly_is_constant(const Poly *poly, int64_t *value)
{
    if (!poly || poly->kinds)
        return false;
    if (value)
        *value = poly_constant_term(poly);
    return true;
}

bool poly_is(const Poly *poly, int64_t value)
{
    return poly_is_constant(poly, NULL) && poly_constant_term(poly) == value;
}

Symbol *poly_as_symbol(const Poly *poly)
{
    if (!poly || poly->count != 1 || poly->terms[0].coefficient != 1 || poly->terms[0].factors[1])
        return NULL;
    return poly->algebra->symbols.items[poly->terms[0].factors[0]];
}

bool poly_depends_on(const Poly *poly, unsigned kinds)
{
    return !poly || (poly->kinds & kinds);
}

bool poly_has_no_negative_term(const Poly *poly)
{
    for (size_t i = 0; poly && i < poly->count; i++)
        if (poly->terms[i].coefficient < 0)
            return false;
    return poly != NULL;
}

const Poly *poly_coefficient(const Poly *poly, const Symbol *symbol)
{
    if (!poly)
        return NULL;
    Sum sum;
    sum_begin(&sum);
    for (size_t i = 0; i < poly->count; i++) {
        Monomial rest, twice;
        if (!monomial_divide(poly->terms[i], symbol->poly->terms[0], &rest))
            continue;
        if (monomial_divide(rest, symbol->poly->terms[0], &twice))
            return NULL;
        rest.coefficient = poly->terms[i].coefficient;
        sum_add(&sum, rest);
    }
    return sum_finish(poly->algebra, &sum);
}

int64_t common_divisor(int64_t a, int64_t b)
{
    return b ? common_divisor(b, a % b) : imaxabs(a);
}
