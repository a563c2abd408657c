// The library headers that a source will include, gathered in one header that is read first.
// Sources with the same prelude share its precompiled form, which is where the time goes.
#pragma once

#include "analyzer/frontend/c/text/survey.h"

#define PRELUDE_PATH "/cublas-tidy-builtin/prelude.h"

typedef struct {
    const char *text;     // empty if there is nothing to include
    const char *rest;     // includes the implied headers that are not worth precompiling
    bool has_third_party; // then it depends on the project's folders too
} Prelude;

// `implied` are headers that the source needs and does not include.
Prelude prelude_write(const Survey *survey, StringList implied);
