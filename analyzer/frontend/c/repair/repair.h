// Brings back what a parse lost for want of a header or of context. Each repair answers one of
// clang's errors, so code that compiles is never touched.
#pragma once

#include "analyzer/frontend/c/parse/parser.h"

typedef struct Repairs Repairs;

// Prepares the first parse: no header that the survey could not find will stop it.
Repairs *repairs_begin(Parser *parser);
bool repairs_foresee_slow_templates(Repairs *repairs);

// Looks at the last parse. True if something was changed, and the source should be parsed again.
bool repairs_try(Repairs *repairs);

// Makes unknown whatever in the unit rests on a guess, and adds the gaps for missing code. The
// unit's locations must be those of the original text.
void repairs_finish(Repairs *repairs, IrUnit *unit);
