#include "analyzer/solver/model.h"
#include "analyzer/solver/prove.h"
#include "analyzer/solver/rewrite.h"

#include <criterion/criterion.h>

static Arena *arena;
static Algebra *algebra;
static const Poly *x, *y, *z;

static void begin(void)
{
    arena = arena_create();
    algebra = algebra_create(arena);
    x = symbol_create(algebra, SYMBOL_PARAMETER, "x")->poly;
    y = symbol_create(algebra, SYMBOL_PARAMETER, "y")->poly;
    z = symbol_create(algebra, SYMBOL_PARAMETER, "z")->poly;
}

static void end(void)
{
    arena_destroy(arena);
}

TestSuite(proofs, .init = begin, .fini = end);

Test(proofs, equal_polynomials_are_one_pointer)
{
    const Poly *product = poly_multiply(poly_add(x, y), poly_subtract(x, y));
    cr_assert_eq(product, poly_subtract(poly_multiply(x, x), poly_multiply(y, y)));
    cr_assert_str_eq(poly_text(product), "x*x - y*y");
}

Test(proofs, overflow_gives_no_polynomial)
{
    const Poly *huge = poly_constant(algebra, INT64_MAX);
    cr_assert_null(poly_plus(huge, 1));
    cr_assert_null(poly_times(poly_multiply(huge, x), 2));
    cr_assert_null(poly_constant(algebra, INT64_MIN));
    cr_assert_not(proves(NULL, SIZES, (Test){NOT_NEGATIVE, poly_plus(huge, 1)}));
}

Test(proofs, a_matrix_of_a_batch_fits_and_the_next_does_not)
{
    const Fact *facts = facts_assume(NULL, test_at_least(y, poly_plus(z, 1)));
    const Poly *buffer = poly_multiply(x, y);
    cr_assert(proves(facts, SIZES, test_at_least(buffer, poly_multiply(x, poly_plus(z, 1)))));
    cr_assert_not(proves(facts, SIZES, test_at_least(buffer, poly_multiply(x, poly_plus(z, 2)))));
}

Test(proofs, examples_are_small_distinct_and_meet_the_facts)
{
    SymbolList sizes = {0};
    poly_list_symbols(poly_add(x, y), &sizes);
    const Fact *facts = facts_assume(NULL, test_at_least(poly_multiply(x, y), algebra->one));
    const Model *model =
        model_find(algebra, facts_assume(facts, test_equal(z, poly_times(x, 1000))), &sizes);
    cr_assert_not_null(model);
    cr_assert_neq(model_value(model, x), model_value(model, y));
    cr_assert_eq(model_value(model, z), 1000 * model_value(model, x));
    cr_assert_null(model_find(algebra, facts_assume(facts, test_equal(x, algebra->zero)), &sizes));
}

static int64_t below(uint32_t *random, int64_t limit)
{
    *random = *random * 1664525 + 1013904223;
    return (*random >> 16) % limit;
}

static const Poly *random_poly(uint32_t *random)
{
    const Poly *atoms[] = {x,
                           y,
                           z,
                           algebra->one,
                           algebra->one,
                           poly_quotient(poly_plus(x, 1), poly_constant(algebra, 3)),
                           poly_quotient(poly_subtract(x, y), poly_constant(algebra, 2))};
    const Poly *sum = algebra->zero;
    for (int64_t terms = 1 + below(random, 3); terms > 0; terms--) {
        const Poly *first = atoms[below(random, LENGTH(atoms))], *second = atoms[below(random, 5)];
        sum = poly_add(sum, poly_times(poly_multiply(first, second), below(random, 5) - 2));
    }
    return sum;
}

static bool holds(const Model *model, Test test)
{
    return test_holds_for(test.relation, model_value(model, test.poly));
}

static void expect_no_counterexample(const Fact *facts, Domain domain, Test goal)
{
    enum { SIDE = 8 };
    Model model = {.values.arena = algebra->arena};
    for (int point = 0; point < SIDE * SIDE * SIDE; point++) {
        int64_t low = domain == SIZES ? 0 : -3;
        for (int id = 1, digits = point; id <= 3; id++, digits /= SIDE)
            *model_slot(&model, algebra->symbols.items[id]) = low + digits % SIDE;
        const Fact *fact = facts;
        while (fact && holds(&model, fact->test))
            fact = fact->previous;
        if (!fact && !holds(&model, goal))
            cr_assert_fail("a false proof about %s", poly_text(goal.poly));
    }
}

Test(proofs, nothing_proved_has_a_counterexample)
{
    uint32_t random = 1;
    int proved = 0;
    for (int trial = 0; trial < 4000; trial++) {
        const Fact *facts = NULL;
        for (int i = 0; i < 2; i++) {
            Relation relation = below(&random, 2) ? NOT_NEGATIVE : (Relation)below(&random, 3);
            facts = facts_assume(facts, (Test){relation, random_poly(&random)});
        }
        Domain domain = trial % 2 ? SIZES : ANY_SIGN;
        Relation relation = (Relation)below(&random, 3);
        Test goal = {relation, random_poly(&random)};
        if (goal.poly->kinds && proves(facts, domain, goal)) {
            expect_no_counterexample(facts, domain, goal);
            proved++;
        }
    }
    cr_assert_gt(proved, 200);
}
