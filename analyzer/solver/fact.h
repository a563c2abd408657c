// Path conditions. A path's facts are a linked list, which it shares with other paths up to the
// branch where they diverge.
#pragma once

#include "analyzer/solver/poly.h"

typedef enum { NOT_NEGATIVE, ZERO, NOT_ZERO } Relation;

typedef struct {
    Relation relation;
    const Poly *poly;
} Test;

typedef enum {
    FROM_BRANCH,
    FROM_LOOP,       // the bound of a counter
    FROM_ASSUMPTION, // such as that a size is at least 1
} FactOrigin;

typedef struct Fact {
    Test test;            // the fact, unless `either` is set
    const Choice *either; // if not NULL, the fact is that one side of this choice holds
    FactOrigin origin;
    bool is_assertion;       // the other outcome of the test aborts or throws
    bool is_implicit;        // the program makes no such test: it tells a table's entries apart
    bool starts_second_trip; // like `repeats_loop`, but after the first iteration only
    bool repeats_loop;       // the test keeps an unrolled loop going
    uint32_t time;           // of the test, by the engine's clock
    // The nominal probability of passing the test. When the shares of two merged sides add up to 1,
    // their disjunction is always true and is dropped.
    double share;
    size_t depth;
    const struct Fact *previous;
    const struct Fact *early; // skips to the path's oldest few facts; NULL in those
} Fact;

// Two paths that were merged, or the outcomes of one comparison. The sides exclude each other.
struct Choice {
    const Fact *sides[2]; // the facts that each side gained after they diverged
    // a call on that side that may not return; no finding may rest on that side
    const struct Gap *exits[2];
    unsigned kinds; // this and the next two are as in Poly
    uint64_t filter;
    size_t weight;
};

Test test_at_least(const Poly *a, const Poly *b);
Test test_equal(const Poly *a, const Poly *b);
Test test_negated(Test test);
bool test_holds_for(Relation relation, int64_t value);

const Fact *facts_push(Arena *arena, const Fact *facts, Fact fact);
const Fact *facts_assume(const Fact *facts, Test test); // unchanged if the polynomial is NULL

// Adds one side of a choice.
const Fact *facts_append(Arena *arena, const Fact *facts, const Fact *side);

// Iterates from `newest` over the facts that a proof may use. On a very long path those are only
// the oldest and the newest few, so that a proof does not cost more with each branch.
const Fact *fact_worth_trying(const Fact *newest, const Fact *tried);

bool facts_contain(const Fact *facts, Test test); // searches as fact_worth_trying does
const Fact *facts_in_common(const Fact *a, const Fact *b);
unsigned fact_kinds(const Fact *fact);

// Side 0 is where the test holds, side 1 where it does not. NULL if the test's polynomial is NULL.
const Choice *choice_of_test(Test test);

// A stand-in for a choice that has grown too large: it tests a new opaque symbol, and keeps the
// exits.
const Choice *choice_made_opaque(Algebra *algebra, const Choice *choice);

// Returns the path condition at the join of two paths. `choice` receives what tells them apart.
const Fact *facts_merge(Algebra *algebra, const Fact *const paths[2],
                        const struct Gap *const exits[2], const Choice **choice);
