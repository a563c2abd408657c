// Evaluating expressions and tests on one path, and storing values.
#pragma once

#include "analyzer/engine/state/engine.h"
#include "analyzer/engine/state/memory.h"
#include "analyzer/engine/state/reading.h"
#include "analyzer/engine/state/trace.h"
#include "analyzer/program/library.h"

// One path, at one place in the code.
typedef struct {
    State *state;
    Frame *frame;
    Location location;
} Point;

// expression.c
Value evaluate(Point at, const IrExpr *expression);
const Poly *evaluate_integer(Point at, const IrExpr *expression);
Region *variable_region(Engine *engine, Frame *frame, const IrVariable *variable);

// arithmetic.c
Value apply_operator(Point at, const IrExpr *expression, Value a, Value b);
Value apply_cast(Point at, const IrExpr *cast, Value value);
const Poly *poly_extreme(State *state, const Poly *a, const Poly *b, bool is_maximum);

// reals.c
Value apply_to_reals(Engine *engine, const IrExpr *expression, Value a, Value b);
Value apply_math(Engine *engine, const MathFunction *function, Value a, Value b);
Value to_real(Value value, DataType type);
Value real_to_integer(State *state, Value real, const IrType *type);

// texts.c
Value text_of_literal(Engine *engine, const char *spelling); // its address
Value text_of_value(Engine *engine, Value value);            // see IR_TEXT
Value text_join(Engine *engine, Value a, Value b);

// condition.c
Test evaluate_test(Point at, const IrExpr *condition);
Value truth_value(State *state, Test test);

// Forks the state on a test. `outcomes` receives the state where it holds and the one where it does
// not; NULL if infeasible. Each new fact takes its flags from `roles`.
void split(State *state, Test test, const Fact roles[2], State *outcomes[2]);

// Sets the location that new gaps are given.
void move_to(Engine *engine, Location location);

// assign.c
void store(Point at, Value address, Value value, const IrType *type);

// mirror.c: addresses under OpenACC and OpenMP, which give mapped memory a mirror on the device.
Value in_mirror(Value host, const Mapping *mapping);
bool needs_mapping(const State *state, Value host);
Value offload_device_address(State *state, Value host);
Value offload_redirect(State *state, Value address); // to the mirror, in a compute region
void offload_note_read(State *state, Value address, Location location);
