#include "common/location.h"

#include "common/text.h"

#include <string.h>

bool location_holds(Location outer, Location inner)
{
    return outer.file && string_equal(outer.file, inner.file) && outer.offset <= inner.offset &&
           (size_t)inner.offset + inner.length <= (size_t)outer.offset + outer.length;
}

int location_compare(Location a, Location b)
{
    int files = strcmp(a.file ? a.file : "", b.file ? b.file : "");
    if (files || a.line != b.line)
        return files ? files : a.line < b.line ? -1 : 1;
    return (a.column > b.column) - (a.column < b.column);
}
