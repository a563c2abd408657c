#include "common/location.h"

#include "common/text.h"

bool location_holds(Location outer, Location inner)
{
    return outer.file && string_equal(outer.file, inner.file) && outer.offset <= inner.offset &&
           (size_t)inner.offset + inner.length <= (size_t)outer.offset + outer.length;
}
