#include "common/location.h"

#include "common/text.h"

#include <string.h>

bool location_holds(Location outer, Location inner)
{
    return outer.file && string_equal(outer.file, inner.file) && outer.offset <= inner.offset &&
           (size_t)inner.offset + inner.length <= (size_t)outer.offset + outer.length;
}

bool location_starts_at(Location a, Location b)
{
    return a.offset == b.offset && string_equal(a.file, b.file);
}

int location_compare(Location a, Location b)
{
    int files = strcmp(a.file ? a.file : "", b.file ? b.file : "");
    if (files || a.line != b.line)
        return files ? files : a.line < b.line ? -1 : 1;
    return (a.column > b.column) - (a.column < b.column);
}

int compare_locations(const void *a, const void *b)
{
    return location_compare(*(const Location *)a, *(const Location *)b);
}
