// Finds the macros that a build must define for its cuBLAS calls to be compiled.
#pragma once

#include "analyzer/frontend/fortran/text/scanner.h"

// Scans every source, with those macros defined in all that allow guessing.
Scan *scan_behind_guards(Corpus *corpus, const Source *sources, size_t count);
