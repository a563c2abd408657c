// The names that messages use for symbols and memory: those of the variables that hold them.
#include "analyzer/engine/state/engine.h"
#include "analyzer/engine/state/memory.h"
#include "common/text.h"

#include <ctype.h>
#include <string.h>

const char *region_name(Engine *engine, const Region *region)
{
    if (region->name || !region->parent)
        return region->name;
    const char *owner = region_name(engine, region->parent);
    if (region->kind == REGION_MIRROR)
        return owner;
    // A tuple's fields are numbers. Those of a temporary get the name of the variable they go to.
    if (region->field && isdigit((unsigned char)region->field[0]))
        return owner ? string_format(engine->arena, "get<%s>(%s)", region->field, owner) : NULL;
    if (!owner || strcmp(owner, "this") == 0 || !poly_is(region->offset, 0))
        return region->field;
    RegionKind kind = region->parent->kind;
    return string_format(
        engine->arena, "%s%s%s", owner,
        kind == REGION_VARIABLE || kind == REGION_FIELD || region->parent->is_referent ? "." : "->",
        region->field);
}

// People write `v[1]`, not `v.data()[1]`.
const char *element_name(Engine *engine, const char *array, const char *index)
{
    size_t length = strlen(array) - (string_ends_with(array, ".data()") ? strlen(".data()") : 0);
    return string_format(engine->arena, "%.*s[%s]", (int)length, array, index);
}

static const char *holder_name(Engine *engine, Value address)
{
    const Region *holder = address.region;
    const char *name = region_name(engine, holder);
    int64_t offset, bytes;
    if (!name || (holder->kind != REGION_HEAP &&
                  !(poly_is_constant(holder->bytes, &bytes) && bytes > (int64_t)sizeof(void *))))
        return name;
    return element_name(engine, name,
                        poly_is_constant(address.poly, &offset)
                            ? string_format(engine->arena, "%zu", (size_t)offset / sizeof(void *))
                            : "i");
}

static void name_symbol(Engine *engine, Symbol *symbol, const Region *holder)
{
    if (!symbol || symbol->name)
        return;
    symbol->name = region_name(engine, holder);
    if (symbol->name && symbol->kind == SYMBOL_SELECT) {
        name_symbol(engine, poly_as_symbol(symbol->a), holder);
        name_symbol(engine, poly_as_symbol(symbol->b), holder);
    }
}

void memory_name_value(State *state, Value address, Value value)
{
    Engine *engine = state->engine;
    Region *holder = address.region;
    if (value.kind == VALUE_INTEGER)
        name_symbol(engine, poly_as_symbol(value.poly), holder);
    Region *region = value.kind == VALUE_POINTER && !value.region->parent ? value.region : NULL;
    if (!region || (region->name && !region->named_after))
        return;
    // A name taken from an allocator's local is replaced by that of the caller's variable.
    const Region *owner = region->named_after ? region_root(region->named_after) : NULL;
    const IrVariable *variable = region_root(holder)->variable;
    bool is_outlived = owner && owner->variable &&
                       (owner->birth > region_root(holder)->birth ||
                        (owner->birth && !memory_find(state->memory, owner))) &&
                       !(variable && variable->storage == STORAGE_PARAMETER);
    const char *name = !owner || is_outlived ? holder_name(engine, address) : NULL;
    if (name) {
        region->name = name;
        region->named_after = holder;
    }
}
