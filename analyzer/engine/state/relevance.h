// Which values are worth the work of keeping them known. A wrong guess costs a verdict or some
// time, and never makes a verdict wrong.
#pragma once

#include "analyzer/engine/state/state.h"

// False for the host's integers, text and records.
bool region_may_be_operand(const Region *region);

// Whether a pointer, or a copy of a record, is known and may lead to something that a call uses.
// Until the run is costly, that is taken for granted.
bool value_is_relevant(const State *state, Value value);
