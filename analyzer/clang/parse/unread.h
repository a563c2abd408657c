// Holds the IR against the text: a cuBLAS call that did not make it is named, with the reason.
#pragma once

#include "analyzer/clang/text/survey.h"

// The unit's locations must be the original.
void unit_list_unread_calls(const Survey *survey, IrUnit *unit);
