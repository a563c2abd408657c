// Deletes the functions of headers that the source cannot use, before clang sees them. Each unit
// would otherwise parse, repair, lower and store a copy of them all.
#pragma once

#include "analyzer/frontend/c/text/survey.h"

// Functions with one of the `wanted` names stay, and so do those that name a routine. The rest are
// found by name alone, and become `= delete`, so clang objects if a macro pastes such a name
// together. Returns whether there were any.
bool delete_unused_functions(const Survey *survey, StringList wanted);
