// Source files in the encodings that editors save.
#pragma once

#include "common/file.h"

enum { SOURCE_SIZE_LIMIT = 64 << 20 };

// UTF-16 as UTF-8 without a byte order mark, and any other text as it is: the very same bytes.
// Binary data gives an error.
FileContents source_decode(Arena *arena, FileContents file);
