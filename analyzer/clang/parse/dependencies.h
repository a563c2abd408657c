// What a parse depends on, for the caches. Clang tells which files it read, but not where it looked
// in vain. Where we know the name that it looked for, the parse depends on each path that this
// could have been; elsewhere, on the lists of files in the folders.
#pragma once

#include "analyzer/clang/parse/parser.h"

void dependencies_list(const Parser *parser, Lowered *result);

// Adds to paths of library headers their folders, and all where such headers are looked for.
void dependencies_add_folders(const Invocation *invocation, StringList *paths);
