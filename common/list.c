#include "common/list.h"

#include <string.h>

void *list_make_room(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (items && count < *capacity)
        return items;
    *capacity = count ? 2 * count : 4;
    void *larger = arena_allocate(arena, *capacity, item_size);
    if (items)
        memcpy(larger, items, count * item_size);
    return larger;
}
