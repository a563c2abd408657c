// Debug information places a call, and the source text can place one of its arguments.
#pragma once

#include "common/location.h"
#include "common/source_text.h"
#include "rules/contract.h"

// The call's own location, unless the routine is plainly called on that line with all its
// arguments. An attribute is placed at its handle or descriptor.
Location argument_location(const SourceText *source, Location call, const Routine *routine,
                           ParamIndex param);
