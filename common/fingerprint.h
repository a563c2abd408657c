// What identifies a finding within its file, when lines move and code is reformatted.
#pragma once

#include "common/finding.h"
#include "common/source_text.h"

// Sixteen hex digits from the rule, the function, the guilty argument and its call (or, outside a
// cuBLAS call, its line), all without white space. Users store these, so the recipe never changes.
const char *finding_fingerprint(Arena *arena, SourceTexts *sources, const Finding *finding);
