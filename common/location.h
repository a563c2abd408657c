#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/list.h"

// A stretch of a source file. Lines and columns count from 1; columns and offsets are bytes of the
// text as it was parsed. A NULL file means nowhere.
typedef struct {
    const char *file;
    uint32_t line, column;
    uint32_t offset, length;
} Location;

typedef LIST(Location) LocationList;

bool location_holds(Location outer, Location inner);
bool location_starts_at(Location a, Location b); // the same offset of the same file

// By file, line and column, as for qsort.
int location_compare(Location a, Location b);
int compare_locations(const void *a, const void *b); // of structs whose first member is a Location
