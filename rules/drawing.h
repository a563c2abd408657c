#pragma once

#include "common/finding.h"
#include "common/output/picture.h"

// A picture of the operand at fault, and of each other whose size or layout the program shows.
PictureList finding_pictures(Arena *arena, const Finding *finding);
