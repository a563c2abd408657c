// Works out single elements of arrays from the trace, for given sizes.
//
// Reading an element looks for the last iteration that wrote it, and works out what that wrote.
// Data from a file or a generator is made up, with no symmetry. Whatever depends on a gap is NaN,
// so that no finding can rest on it.
#pragma once

#include "analyzer/engine/state/engine.h"
#include "analyzer/engine/state/trace.h"
#include "analyzer/solver/model.h"
#include "rules/numbers.h"

// A variable that its loop carries, while that loop is being stepped through.
typedef struct Binding {
    const TraceExpr *variable;
    double value;
    const struct Binding *earlier;
} Binding;

// One iteration of a nest of loops.
typedef struct {
    const Nest *nest;
    int64_t counters[MAX_NEST + 1]; // by depth
    int known_depth;                // the counters that are deeper may have any value
    const Binding *bindings;
} Iteration;

// Other arguments for one call, to see whether they would give the right numbers.
typedef struct {
    const Record *record;
    const Value *arguments; // with flags, not letters
    ParamIndex scalar;      // or NO_PARAM
    double scalar_value;
    bool exchanges_scalars;
} Variation;

typedef struct {
    Engine *engine;
    const Model *symbols;   // an input that has no value there is taken as a count of repetitions
    const Fact *path;       // its tests are taken to hold
    bool invents_arguments; // arrays from a caller hold any numbers, rather than unknown ones
    Variation trial;
    bool only_traces;     // only track dependence on the trial; compute no result
    bool is_for_an_index; // a sequence's values may not be made up
    size_t effort_limit;
    int depth;
    Table *guards; // by event; see last_write.c

    // What the elements so far were made from.
    bool used_trial, used_cublas, used_arithmetic;
    bool used_any_scalar; // one from outside, whose value was made up
    Location source;      // the first product or BLAS call

    // Why the first element that has no value has none, and the write concerned.
    const char *obstacle;
    Location obstacle_location;
    const Region *culprit; // the array with that element, or with another call's result
} Evaluator;

Evaluator evaluator_begin(Engine *engine, const Model *symbols, const Fact *path);

// ranges.c. Doubles hold these integers exactly, and infinity for what is unknown.
typedef struct {
    double low, high;
} Interval;

Interval range_of_poly(Evaluator *evaluator, const Iteration *at, const Poly *poly);
int64_t number_of_poly(Evaluator *evaluator, const Iteration *at, const Poly *poly); // or unknown
Answer fact_holds(Evaluator *evaluator, const Iteration *at, const Fact *fact);
Answer facts_hold(Evaluator *evaluator, const Iteration *at, const Fact *facts, const Fact *since);
bool evaluator_is_spent(const Evaluator *evaluator);

// last_write.c
typedef struct {
    const Event *event; // NULL if nothing has written the element
    Iteration at;
    bool is_sure;
} LastWrite;

LastWrite find_last_write(Evaluator *evaluator, const Iteration *at, Moment moment, Region *region,
                          int64_t offset);
const Nest *nest_in_common(const Nest *a, const Nest *b);

// products.c. The index is in elements from the result's pointer.
Answer product_writes(Evaluator *evaluator, const Iteration *at, const Event *event, int64_t bytes);
double product_value(Evaluator *evaluator, const Iteration *at, const Event *event, int64_t bytes,
                     int64_t size);

// evaluator.c
double evaluate_expr(Evaluator *evaluator, const Iteration *at, const TraceExpr *expr);
double evaluate_element(Evaluator *evaluator, const Iteration *at, Moment moment, Region *region,
                        int64_t offset, int64_t size);
uint64_t scramble(uint64_t a, uint64_t b);
