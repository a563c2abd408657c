#pragma once

#include "common/finding.h"
#include "common/output/picture.h"

// A picture for each vector, matrix and pointer array of the finding's witness that touches memory.
PictureList finding_pictures(Arena *arena, const Finding *finding);
