// A walk through the preprocessor lines of a source and its project headers, under one set of
// macros: which code is compiled, and which library headers it asks for. It takes well under a
// millisecond, where a parse takes tens, so it can be tried with many sets.
#pragma once

#include "analyzer/frontend/c/text/macros.h"
#include "analyzer/frontend/c/text/project.h"

// One arm of a conditional.
typedef struct Branch {
    const ControlLine *line;
    const struct Branch *outer;   // goes on through the #include of the file; NULL at the top
    const struct Branch *earlier; // the arm before it
    Truth is_chosen;              // if the conditional is reached at all
    Truth is_closed;              // this arm or an earlier one is chosen
    Truth is_active;
} Branch;

// Headers are visited even where their #include is not compiled, to see what they hide.
typedef struct {
    SourceFile *file;
    const Branch **branches; // for each Token.section
    int entries;
    bool is_once;
} Visit;

typedef struct {
    const Include *include;
    bool follows_macro; // the project has defined something by then, which may configure it
    bool is_certain;    // no condition that the survey cannot decide stands before it
} LibraryInclude;

typedef struct {
    Arena *arena;
    Project *project;
    Macros macros; // at the end
    LIST(Visit *) visits;
    Table visits_by_file;
    LIST(LibraryInclude) library_includes; // those that may be compiled, in order
    StringList library_settings;           // flags, as "-D_GNU_SOURCE", that libraries heed
    TokenList undefined; // tested by a conditional that is reached; with repeats, without guards
    bool has_defined_macro;
    bool uses_model, uses_torch; // any model of a library, and PyTorch's
} Survey;

// `assumed` has NAME or NAME=VALUE.
Survey *survey_take(Arena *arena, Project *project, StringList assumed);

const Visit *survey_visit(const Survey *survey, const SourceFile *file); // NULL if not reached

// The macros that a build could define to change which code is compiled. Those of the compiler and
// of libraries are left out.
StringList survey_undefined_macros(const Survey *survey);

// Whether there are headers, and the project names each of them in angle brackets.
bool survey_takes_for_libraries(const Survey *survey, StringList headers);

// Whether the code may be compiled.
bool branch_is_active(const Branch *branch);
bool survey_is_active(const Survey *survey, const SourceFile *file, const Token *token);

// The file's code without what is surely not compiled, so that its brackets match.
const Token *visit_active_code(Arena *arena, const Visit *visit);
