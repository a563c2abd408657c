// Which files are parsed as units, and how.
#pragma once

#include "analyzer/driver/tree/tree.h"

// The sources that can matter, and the headers with cuBLAS code that no source includes. A shard
// gets a stretch of them, which it owns, and all that those use.
FileList plan_units(Tree *tree, const Options *options);

// Whether a header must be read by some unit. The one that was planned may fail to.
bool plan_wants_header(const File *file);

Source plan_source(Arena *arena, File *file, const char *cache_folder);
