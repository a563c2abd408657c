// A hash of what can be learnt of a function without calling it: its name, its effects and the
// globals that it uses. Most edits of a body leave that the same.
#pragma once

#include "analyzer/program/program.h"

// Computed on first use, and cached.
const Digest *function_digest(Program *program, Function *function);
