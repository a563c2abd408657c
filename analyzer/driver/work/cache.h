// Each source's IR, kept between runs. An entry holds only while the tool, the Source and the bytes
// of every file that was read are the same, and no include that was missing has appeared.
//
// Nothing here can fail: a cache that cannot be read or written is one that is always empty.
#pragma once

#include "analyzer/driver/work/hash.h"
#include "analyzer/ir/serial.h"

#include <time.h>

typedef struct Cache Cache;

// `parent` may be NULL, for the user's usual place. `environment` is whatever else the IR depends
// on. NULL if there is no folder that only this user can write.
Cache *cache_open(Arena *arena, const char *parent, const char *environment);
const char *cache_folder(const Cache *cache); // a path for this process and its workers only

// `hash` becomes that of the encoded code.
bool cache_load(Cache *cache, const Source *source, IrPool *pool, Lowered *lowered, Hash *hash);

// `encoded` is `lowered` as bytes. Keeps nothing if a file has changed since the parse `began`.
void cache_store(Cache *cache, const Source *source, const Lowered *lowered, Bytes encoded,
                 struct timespec began);

// The analysis reports of one tree and configuration, which `run_key` identifies. They are valid
// while `inputs` is the same. Loading gives NULLs if there are none.
Bytes cache_load_reports(Cache *cache, Arena *arena, Hash run_key, Hash inputs);
void cache_store_reports(Cache *cache, Hash run_key, Hash inputs, Bytes answer);

// Removes what has gone unused for longest, precompiled headers included. A run that has added
// nothing is spared the work, unless it asks for a size of its own.
void cache_trim(Cache *cache, size_t megabytes);
