// What loop.c asks of a pass over a symbolic iteration, whose first state is `top`.
#pragma once

#include "analyzer/engine/run/carried.h"

// loop_bounds.c. The two tests are false if the pass must be repeated.
void find_hidden_bound(Pass *pass, const State *top);
bool range_holds(Carry *carry, const Pass *pass);
bool signs_hold(Carry *carry, const Pass *pass);
void bound_endless_loop(Carry *carry, const Pass *pass, const State *top);

// loop_exits.c
void take_exits(Pass *outer, Carry *carry, const Pass *pass, State *top, Nest *nest);
