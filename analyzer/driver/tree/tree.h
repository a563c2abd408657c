// The inputs and the project headers that they include, with the index of each.
#pragma once

#include "analyzer/driver/inputs/inputs.h"
#include "analyzer/driver/tree/index.h"

typedef struct File File;
typedef LIST(File *) FileList;

// Where an include was found.
typedef struct {
    File *file;         // NULL for a system header, or a missing one
    const char *folder; // the include folder that it needs, if no flag names that; or NULL
} Resolved;

struct File {
    uint32_t index;     // in Tree.files
    const char *path;   // its one spelling in all output
    const char *real;   // absolute, to tell how near two files are
    const Input *input; // NULL if it is only included
    const char *error;
    bool is_special; // a pipe or a device
    bool is_flag;    // a pseudo-file for the macro of a -D flag
    FileIndex symbols;

    LIST(uint32_t) visible; // itself and all that it includes, in order of index
    StringList found_quote_folders, found_folders; // that it needs and was not given
    bool has_unknown_include; // `#include MACRO`: only a parse can tell what it includes

    // Set by relevance.c.
    bool names_cublas, leads_to_cublas, is_needed;
    FileList uses; // the files with definitions that its needed code uses
    File *program; // union-find parent among the files that link together

    // Set by focus.c. Without a context, every file is in focus.
    bool is_in_focus; // an input other than the context, or included by one
    bool is_affected; // such an input, or uses one at any depth
    bool is_supplied; // the same for those inputs that do not themselves lead to cuBLAS

    // Set by plan.c.
    File *parsed_in;   // the unit that reads it: itself, an includer, or NULL
    size_t shard;      // that owns it, if it is a unit
    bool is_owned;     // this shard reports its findings
    StringList guards; // the assumed macros of its program, if it is the root

    // For tree.c.
    Resolved *resolved; // one for each include
    const struct SearchPath *resolved_under;
    uint32_t last_visitor;
};

typedef struct {
    Arena *arena;
    Names names;
    FileList files;    // the inputs come first, in their order
    Table known_paths; // for include_find
    Table by_id, by_path, by_name, search_paths, libraries;
    bool takes_all, uses_narrow_floats; // set by plan.c
    Table placeholders;                 // the pseudo-files of -D flags and of unreadable paths
} Tree;

// Leaves out inputs that have an error, and Fortran.
Tree *tree_read(Arena *arena, const Inputs *inputs);

// By any of its spellings. NULL if the file is not in the tree.
File *tree_file(Tree *tree, const char *path);

// For a header, what its text suggests.
Language file_language(const File *file);
bool file_is_source(const File *file);

// The files that the summary counts: sources, and headers that were named or cannot be read.
// The context is not counted.
bool file_is_counted(const File *file);
