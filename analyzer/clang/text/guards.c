#include "analyzer/clang/clang.h"

StringList clang_guard_macros(Arena *arena, const Source *source)
{
    (void)arena;
    return source->assumed_macros;
}
