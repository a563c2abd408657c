// Parses one source, again and again as repairs are made.
#pragma once

#include "analyzer/frontend/c/parse/precompiled.h"
#include "analyzer/frontend/c/text/guards.h"

#define GUESSES_PATH VIRTUAL_FOLDER "/guesses.h"
#define TRIALS_PATH VIRTUAL_FOLDER "/trials.h"

typedef struct {
    Arena *arena;
    Project *project;
    Configuration configuration;
    const char *cache_folder;
    bool has_deleted_functions; // see unused.h

    // What repairs have added.
    StringList implied_headers;
    StringList empty_headers;   // each is given to clang as empty, if it is not found
    StringList dropped_headers; // their #include is removed
    bool defers_templates;      // their bodies are parsed only if they are instantiated
    const char *guesses;        // declarations, or NULL
    const char *trials;         // instantiations of templates, or NULL: see trials.h

    CXIndex index;
    ClangInvocation invocation; // of the last parse
    CXTranslationUnit unit;
    InclusionList inclusions;
    Precompiled precompiled;
    const char *precompiled_prelude;
} Parser;

// Replaces the last translation unit. False if libclang gives none.
bool parser_run(Parser *parser);
void parser_close(Parser *parser);

StringList parser_missing_headers(const Parser *parser);
StringList parser_dependencies(const Parser *parser); // as from dependencies_of

// The project's file that clang means, or NULL.
SourceFile *parser_file(const Parser *parser, CXFile file);
