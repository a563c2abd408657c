#include "analyzer/engine/state/engine.h"
#include "common/text.h"

Region *region_create(Engine *engine, Region region)
{
    region.id = (uint32_t)engine->regions.count;
    region.birth = ++engine->clock;
    Region *made = arena_copy(engine->arena, &region, sizeof region);
    list_push(engine->arena, &engine->regions, made);
    return made;
}

uint32_t birth_of_place(const Region *region, const Poly *offset)
{
    uint32_t birth = region->birth;
    SymbolList symbols = {0};
    if (poly_depends_on(offset, SYMBOL_FREE))
        poly_gather_symbols(offset, &symbols);
    list_each (Symbol *const, symbol, &symbols)
        birth = (*symbol)->birth > birth ? (*symbol)->birth : birth;
    return birth;
}

Region *region_field(Engine *engine, Region *parent, const Poly *offset, const char *field)
{
    const void *key[] = {parent, offset, table_intern(&engine->names, field)};
    Region *region = table_find(&engine->fields, key, sizeof key);
    if (!region) {
        region = region_create(engine, (Region){.kind = REGION_FIELD,
                                                .space = parent->space,
                                                .location = parent->location,
                                                .parent = parent,
                                                .offset = offset,
                                                .field = key[2]});
        if (!poly_depends_on(offset, SYMBOL_COUNTER | SYMBOL_OPAQUE))
            region->birth = birth_of_place(parent, offset);
        list_push(engine->arena, &parent->fields, region);
        parent->has_indexed_fields |= !poly_is_constant(offset, NULL);
        table_insert(&engine->fields, key, sizeof key, region);
        RegionList *namesakes = table_value(&engine->fields_by_name, field, sizeof *namesakes);
        if (region_root(parent)->kind != REGION_UNKNOWN)
            list_push(engine->arena, namesakes, region);
    }
    return region;
}

Region *region_same_part(Engine *engine, const Region *part, Region *root)
{
    if (part->kind != REGION_FIELD)
        return root;
    return region_field(engine, region_same_part(engine, part->parent, root), part->offset,
                        part->field);
}

Region *region_root(Region *region)
{
    while (region->kind == REGION_FIELD)
        region = region->parent;
    return region;
}

void gap_open(Engine *engine, GapKind kind, const char *name)
{
    engine->gap = arena_new(engine->arena, Gap, kind, engine->location, name);
}

const Gap *gap_here(Engine *engine)
{
    if (!engine->gap)
        gap_open(engine, GAP_VALUE, NULL);
    return engine->gap;
}

static Symbol *fresh_symbol(Engine *engine, SymbolKind kind, const char *name)
{
    Symbol *symbol = symbol_create(engine->algebra, kind, name);
    symbol->gap = kind & SYMBOL_GAP ? gap_here(engine) : NULL;
    return symbol;
}

static const Poly *or_opaque(Engine *engine, const Poly *poly)
{
    return poly ? poly : fresh_symbol(engine, SYMBOL_OPAQUE, NULL)->poly;
}

Value value_integer(Engine *engine, const Poly *poly)
{
    return (Value){.kind = VALUE_INTEGER, .poly = or_opaque(engine, poly)};
}

Value value_constant(Engine *engine, int64_t constant)
{
    const Poly *poly = poly_constant(engine->algebra, constant);
    return poly ? value_integer(engine, poly) : value_extreme(engine);
}

Value value_extreme(Engine *engine)
{
    Value value = value_integer(engine, NULL);
    poly_as_symbol(value.poly)->is_extreme = engine->has_extremes = true;
    return value;
}

bool value_is_extreme(Engine *engine, Value value)
{
    SymbolList symbols = {0};
    if (engine->has_extremes && value.kind == VALUE_INTEGER)
        poly_gather_symbols(value.poly, &symbols);
    list_each (Symbol *const, symbol, &symbols)
        if ((*symbol)->is_extreme)
            return true;
    return false;
}

Value value_pointer(Engine *engine, Region *region, const Poly *offset)
{
    return (Value){.kind = VALUE_POINTER, .region = region, .poly = or_opaque(engine, offset)};
}

Value value_start_of(Engine *engine, Region *region)
{
    return value_pointer(engine, region, engine->algebra->zero);
}

Value value_field(Engine *engine, Value record, const char *field)
{
    return value_start_of(engine, region_field(engine, record.region, record.poly, field));
}

Value value_fresh(Engine *engine, const IrType *type, SymbolKind kind, const char *name)
{
    if (type->kind != TYPE_INTEGER && type->kind != TYPE_POINTER)
        return (Value){.type = type->data};
    Symbol *symbol = fresh_symbol(engine, kind, name);
    symbol->is_natural = type->is_unsigned;
    symbol->birth = engine->clock;
    if (type->kind == TYPE_INTEGER)
        return (Value){.kind = VALUE_INTEGER, .type = type->data, .poly = symbol->poly};
    Region *region = region_create(engine, (Region){.kind = REGION_UNKNOWN,
                                                    .name = name,
                                                    .address = symbol->poly,
                                                    .is_referent = type->is_reference});
    Value pointer = value_start_of(engine, region);
    pointer.type = type_element(type->target);
    return pointer;
}

const Poly *value_poly(Engine *engine, Value value)
{
    return or_opaque(engine, value.kind == VALUE_INTEGER ? value.poly : NULL);
}

bool value_is_negative(Value value)
{
    int64_t constant;
    return value.kind == VALUE_INTEGER && poly_is_constant(value.poly, &constant) && constant < 0;
}

bool value_is_null(Value value)
{
    return value.kind == VALUE_INTEGER && poly_is(value.poly, 0);
}

bool value_equal(Value a, Value b)
{
    if (a.kind != b.kind || a.poly != b.poly || a.region != b.region)
        return false;
    switch (a.kind) {
    case VALUE_REAL:
        return a.real == b.real && a.imaginary == b.imaginary && a.type == b.type;
    case VALUE_UNKNOWN:
        return a.expr == b.expr && a.fraction.numerator == b.fraction.numerator &&
               a.fraction.denominator == b.fraction.denominator;
    case VALUE_FUNCTION:
        return a.function == b.function ||
               (a.function->key && string_equal(a.function->key, b.function->key));
    case VALUE_COPY:
        return a.memory == b.memory;
    default:
        return true;
    }
}

DataType type_element(const IrType *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->target;
    return type->kind == TYPE_POINTER ? DATA_POINTER : type->data;
}

Region *region_of_text(Engine *engine, const Poly *number)
{
    Region *text =
        region_create(engine, (Region){.kind = REGION_UNKNOWN, .address = number, .is_text = true});
    text->birth = 0;
    return text;
}

const Poly *text_number(Value pointer)
{
    const Region *region =
        pointer.kind == VALUE_POINTER && poly_is(pointer.poly, 0) ? pointer.region : NULL;
    return region && region->kind == REGION_UNKNOWN &&
                   (region->is_text || region->address->kinds == SYMBOL_INPUT)
               ? region->address
               : NULL;
}

void region_alias(Engine *engine, Region *region)
{
    Region *root = region_root(region);
    if (!root->is_aliased)
        list_push(engine->arena, &engine->aliased, root);
    root->is_aliased = true;
}

void region_escape(Region *region)
{
    for (; region; region = region->prototype)
        region->has_escaped = true;
}

bool region_is_handle(const Region *region)
{
    return region->object == OBJECT_HANDLE || region->object == OBJECT_XT_HANDLE ||
           region->object == OBJECT_LT_HANDLE;
}

static Region *field_named(const Region *record, const Poly *offset, const char *field)
{
    list_each (Region *const, other, &record->fields)
        if ((*other)->field == field && (!offset || (*other)->offset == offset))
            return *other;
    return NULL;
}

Region *field_twin(const Region *field)
{
    const Region *record = field->parent, *first = record->fields.items[0];
    Region *inner = first->offset == field->offset ? field_named(first, NULL, field->field) : NULL;
    bool is_in_first = record->kind == REGION_FIELD && record == record->parent->fields.items[0];
    return inner || !is_in_first ? inner
                                 : field_named(record->parent, record->offset, field->field);
}
