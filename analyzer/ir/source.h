// What a front end is given, and what it gives back.
#pragma once

#include "analyzer/ir/ir.h"

typedef enum { LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_CUDA, LANGUAGE_FORTRAN } Language;

typedef struct {
    const char *path;
    Language language;
    StringList flags;          // in clang's spelling: -I, -isystem, -D, -U, -include, -std
    bool may_assume_macros;    // false where a compile database says what is defined
    StringList assumed_macros; // guards of cuBLAS code in the program's other files, to define
    const char *cache_folder;  // for precompiled headers; NULL if there is no cache
} Source;

typedef struct {
    IrUnit *unit; // NULL if the file could not be read at all
    const char *error;
    StringList files_read;    // all that the unit depends on; a folder stands for its list of files
    StringList files_missing; // paths whose appearance would change it
} Lowered;
