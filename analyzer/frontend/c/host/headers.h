// What is known of library headers: the standard ones, and our stand-ins for the others.
#pragma once

#include "common/source/tokens.h"

typedef struct {
    const char *name, *text;
    const char *folder; // "cuda", "model" or "other"; NULL for the C++ library
} StandIn;

typedef LIST(StandIn) StandInList;

StandInList stand_ins(Arena *arena);
// Those that take the place of the installed C++ library and Thrust.
StandInList cxx_stand_ins(Arena *arena);
// The one of those that has what a header of Thrust, CUB or cooperative groups has; or NULL.
const char *cxx_stand_in_for(const char *name);
// The one that has what a header of Google Test, Catch2 or doctest has; or NULL.
const char *test_framework_stand_in_for(const char *name);

bool header_has_cuda_stand_in(const char *name);

// Whether the stand-in for HIP's runtime has `#define from to`.
bool hip_stand_in_renames(Arena *arena, const Token *from, const Token *to);

// Whether the name may be from CUDA's headers for 16-bit and 8-bit floats. It errs towards yes.
bool may_name_narrow_float(const char *name, size_t length);

bool header_is_standard(const char *name);
bool header_is_cxx(const char *name);

// The header that a fragment must have meant, if it uses the name without declaring it; or NULL.
const char *header_of_c_name(const Token *name);
const char *header_of_std_name(const Token *name);
