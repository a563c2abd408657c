// Which files can matter to a cuBLAS call: those that name cuBLAS, those whose code leads to such a
// call, and those that define what either kind uses, such as allocators.
#pragma once

#include "analyzer/driver/tree/tree.h"

// Sets each file's names_cublas, leads_to_cublas, is_needed, uses and program.
void relevance_mark(Tree *tree, bool has_no_bound);

// The same file for all that link together.
File *file_program(File *file);
