// The files that one source may include, each read once, and where each #include leads.
#pragma once

#include "analyzer/frontend/c/host/flags.h"
#include "analyzer/frontend/c/text/source_file.h"
#include "analyzer/ir/source.h"
#include "common/table.h"

typedef enum {
    INCLUDE_PROJECT,
    INCLUDE_UNREADABLE,     // in the project, but a pipe, binary data or too large
    INCLUDE_STANDARD,       // of C, C++ or POSIX
    INCLUDE_CUDA,           // the toolkit's, or a stand-in for it
    INCLUDE_MODEL,          // PyTorch's, installed or not: see host/models.h
    INCLUDE_TEST_FRAMEWORK, // a stand-in, in the place of a copy that is installed, bundled or lost
    INCLUDE_THIRD_PARTY,    // installed
    INCLUDE_UNKNOWN,        // missing, unless clang knows a folder that we do not
    INCLUDE_COMPUTED,       // named by a macro
} IncludeKind;

struct Include {
    IncludeKind kind;
    const char *name;
    SourceFile *file; // of INCLUDE_PROJECT
};

// What a C++ source is parsed against. Each is tried if the one before it falls short.
typedef enum {
    LIBRARIES_STAND_INS, // for the C++ library and Thrust
    LIBRARIES_USUAL,     // the installed ones, with all their common headers read beforehand
    LIBRARIES_EXACT,     // only the headers that it includes
} Libraries;

typedef struct {
    Arena *arena;
    Flags flags;
    Language language;
    SourceFile *main;
    Libraries libraries;
    bool shares_narrow_floats; // as in Source

    // Included in ways that only the parse showed.
    LIST(SourceFile *) late_files;

    LIST(SourceFile *) files; // all that were read
    Table files_by_identity;
    Table known_paths; // for include_find
} Project;

// NULL, and an `error`, if the source cannot be read.
Project *project_open(Arena *arena, const Source *source, const char **error);

bool project_uses_cxx_stand_ins(const Project *project);

// The file at any spelling of its path. The first reads it if need be. NULL if there is none.
SourceFile *project_read(Project *project, const char *path);
SourceFile *project_find(const Project *project, const char *path);

// `from` is the file that has the name in quotes, or NULL for angle brackets.
const Include *project_resolve(Project *project, const SourceFile *from, const char *name);
const Include *project_include(Project *project, SourceFile *file, ControlLine *line);

// The header that the tokens name in quotes or angle brackets, or NULL.
const char *header_name(Arena *arena, const Token *first);
