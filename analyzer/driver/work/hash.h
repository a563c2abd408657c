// Hashes wide enough to stand for what they were made from.
#pragma once

#include "common/list.h"

#include <xxhash.h>

typedef XXH128_hash_t Hash;

// Each continues a hash, which starts as zeros. Where one piece ends and the next begins counts.
Hash hash_more(Hash hash, const void *bytes, size_t size);
Hash hash_string(Hash hash, const char *string);
Hash hash_strings(Hash hash, const StringList *strings);

Hash hash_file(const char *path);
