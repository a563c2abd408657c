// Decides whether a source can do with the stand-ins for the C++ library and Thrust, which parse
// many times faster than the installed ones. They are tried first, and their errors show when they
// fall short.
#pragma once

#include "analyzer/frontend/c/parse/invocation.h"
#include "analyzer/frontend/c/text/survey.h"

// What in the text shows that they are not worth trying, such as the header of a library that is
// built on the installed ones; or NULL.
const char *stand_ins_foreseen_shortfall(const Survey *survey);

// The header, or the error about a name, that the parse asked for and they lack; or NULL. `missing`
// are the headers that it did not find.
const char *stand_ins_shortfall(Arena *arena, CXTranslationUnit unit, StringList missing);

// An error of the parse that the installed libraries might not give, or NULL. Errors cascade, so
// this is for a parse that repairs cannot improve. `survey` and `guesses` may be NULL.
const char *stand_ins_suspect_error(Arena *arena, const Survey *survey, CXTranslationUnit unit,
                                    const char *guesses);

// Likewise, an error that may come from an installed header which the source does not include.
const char *usual_headers_clash(const Survey *survey, CXTranslationUnit unit, const char *guesses);
