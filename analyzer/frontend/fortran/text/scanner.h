// From a source file to its statements: conditionals, includes, macros, lines and tokens.
#pragma once

#include "analyzer/frontend/fortran/text/token.h"
#include "analyzer/ir/source.h"

// A word with `cublas` in it, on a line that a conditional leaves out.
typedef struct {
    const char *word;
    Position position;
    bool is_called;
    const char *guard;     // "#if defined(USE_GPU)"
    StringList candidates; // the undefined macros that the conditionals around it consult
} HiddenWord;

typedef struct {
    const char *error; // why the file could not be read, or NULL
    StatementList statements;
    StringList files_read, missing_includes;

    LIST(HiddenWord) hidden;
    StringList undefined; // every undefined macro that a conditional consulted
    StringList assumed;   // every assumed macro that a conditional consulted
    bool reaches_error;   // `#error`
} Scan;

Scan scan_file(Corpus *corpus, const Source *source, const StringList *assumed_macros);
