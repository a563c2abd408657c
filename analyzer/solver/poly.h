// Integers as polynomials over symbols.
//
// Equal polynomials are the same pointer. One that would be too large, or whose coefficients would
// overflow, is NULL, and every operation passes NULL on.
#pragma once

#include "common/list.h"
#include "common/table.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct Poly Poly;
typedef struct Choice Choice;

// A symbol's origin: who decides its value. This decides whether an unproved obligation is a
// finding, conditional or undecided. These are bits, so that a polynomial can list its origins in
// one word.
typedef enum {
    // The program itself.
    SYMBOL_COUNTER = 1,  // the iterations of a loop so far
    SYMBOL_QUOTIENT = 2, // a / b
    SYMBOL_SELECT = 4,   // a on the first side of `choice`, b on the second

    SYMBOL_INPUT = 8, // the command line or a file: any value can occur

    // A caller.
    SYMBOL_PARAMETER = 16,
    SYMBOL_STATE = 32, // a field or global, which the program may keep in step with others

    // A gap.
    SYMBOL_EXTERNAL = 64, // a result of code with no body; like a parameter, it may be any size
    SYMBOL_OPAQUE = 128,  // the program computes it, in a way that was not followed

    SYMBOL_CALLER = SYMBOL_PARAMETER | SYMBOL_STATE,
    SYMBOL_GAP = SYMBOL_EXTERNAL | SYMBOL_OPAQUE,
    SYMBOL_FREE = SYMBOL_INPUT | SYMBOL_CALLER | SYMBOL_EXTERNAL, // from outside the code that ran
} SymbolKind;

typedef struct Symbol {
    uint32_t id;
    SymbolKind kind;
    // Who decides it. That is its kind, except for data from outside that is opaque only because
    // another symbol may be the same number, as `dim[i]` and `dim[j]` may.
    SymbolKind origin;
    const char *name;
    const Poly *poly; // the symbol alone
    const Poly *a, *b;
    const Choice *choice;
    const struct Gap *gap; // the gap that the symbol comes from, or NULL
    bool is_natural;       // never negative
    bool is_positive;      // at least 1, by a loop invariant
    bool is_extreme;       // a constant that is too large for a coefficient

    uint32_t birth; // when it got its value, by the engine's clock
    // the initial value of a field or global, which the program may never raise above 1
    bool may_be_one;

    bool may_be_unchanged; // a gap may have written it, or may have left a value that was known
    const Poly *old_value; // that value, or NULL
    bool is_from_getter;   // assumed to equal the result of an earlier call of the same getter

    const Poly *last_position; // of a search's result: the data may make it anything up to this

    const struct LoadedFrom *loaded_from; // the memory that it is the unknown content of, or NULL
    // If not NULL, it is what that unknown of a loop's symbolic iteration was in this iteration.
    const struct Symbol *original;
    const struct LoopBinding *binding;

    bool chooses_a_size; // of a select: see symbol_is_size
    bool is_assigned[2]; // of a select: that side assigned the value, rather than keeping it

    // Of a counter.
    const Poly *bound; // the loop goes on while this is not negative
    const Poly *trips;
    const Poly *in_named_terms;  // for messages: `i - 1`, if the loop's variable `i` starts at 1
    const struct Family *family; // once the loop has filled a table
    int64_t step;                // of the variable that the loop tests, if constant
    bool tests_late;             // the loop calls cuBLAS before it tests its bound, as `do` does
    // unsigned values that decrease with the counter are provisionally assumed not to wrap
    bool is_trusted;
    LIST(const Poly *) falling; // those values, to be checked after the iteration
    bool is_uncertain;          // the loop may end before its bound
    bool ends_on_data; // but only on a test of floating-point numbers, as one that converges does
} Symbol;

typedef LIST(Symbol *) SymbolList;

enum { RECENT_CONSTANTS = 251 }; // a prime, since so many constants are powers of two

typedef struct {
    Arena *arena;
    // While this is set, new polynomials are made here, and equal ones may be different pointers.
    Arena *scratch;
    Table polys, symbols_by_definition, choices_by_test, proofs;
    SymbolList symbols; // by id; 0 is no symbol
    const Poly *zero, *one, *recent_constants[RECENT_CONSTANTS];
    size_t effort; // work spent on proofs and models, which counts against the budget
} Algebra;

enum { MAX_DEGREE = 8, MAX_WEIGHT = 400 };

typedef struct {
    uint32_t factors[MAX_DEGREE]; // symbol ids, the highest first, then zeros
    int64_t coefficient;
} Monomial;

struct Poly {
    Algebra *algebra;
    unsigned kinds;  // the SymbolKind bits of all symbols that it depends on, transitively
    uint64_t filter; // a Bloom filter of those symbols: bit `id % 64` for each
    size_t weight;   // how many symbols it takes to write out, with their definitions
    size_t count;
    Monomial terms[]; // the newest symbol first, the constant last
};

Algebra *algebra_create(Arena *arena);
Symbol *symbol_create(Algebra *algebra, SymbolKind kind, const char *name);

const Poly *poly_constant(Algebra *algebra, int64_t value);
const Poly *poly_from_monomial(Algebra *algebra, Monomial monomial);
const Poly *poly_add(const Poly *a, const Poly *b);
const Poly *poly_subtract(const Poly *a, const Poly *b);
const Poly *poly_multiply(const Poly *a, const Poly *b);
const Poly *poly_plus(const Poly *a, int64_t b);
const Poly *poly_times(const Poly *a, int64_t b);

// a*times + b*factor, in one step: polynomials are never freed, so intermediate results cost
// memory.
const Poly *poly_combine(const Poly *a, int64_t times, const Poly *b, Monomial factor);

// NULL unless `b` is `a` or a single term, and leaves no remainder.
const Poly *poly_divide_exactly(const Poly *a, const Poly *b);
const Poly *poly_quotient(const Poly *a, const Poly *b);
const Poly *poly_remainder(const Poly *a, const Poly *b);
const Poly *poly_select(const Choice *choice, const Poly *first, const Poly *second);

bool poly_is_constant(const Poly *poly, int64_t *value); // `value` may be NULL
bool poly_is(const Poly *poly, int64_t value);
int64_t poly_constant_term(const Poly *poly);
Symbol *poly_as_symbol(const Poly *poly);

// Whether it depends on a symbol of one of these kinds. True for NULL.
bool poly_depends_on(const Poly *poly, unsigned kinds);

// Whether it is never negative if no symbol from outside is, as with `argc > 1 ? atoi(...) : 16`.
bool symbol_is_size(const Symbol *symbol);

// True if it is not negative whenever its symbols are not.
bool poly_has_no_negative_term(const Poly *poly);

// The factor of `symbol`, where the polynomial is linear in it; otherwise NULL.
const Poly *poly_coefficient(const Poly *poly, const Symbol *symbol);

bool monomial_divide(Monomial a, Monomial b, Monomial *quotient); // ignores the coefficients

// The greatest common divisor, which is never negative.
int64_t common_divisor(int64_t a, int64_t b);
