// std::optional of plain data: a record with `has_value()` and `value()`.
#include "analyzer/clang/lower/library/library.h"

static const IrExpr *flag_of(Lowerer *l, const IrExpr *optional)
{
    return ir_field(l->arena, optional, "has_value()", &ir_long_type);
}

static Value contents_of(Lowerer *l, const IrExpr *optional, const Record *record)
{
    return (Value){.address =
                       ir_field(l->arena, optional, "value()", lower_type(l, record->element)),
                   .type = record->element};
}

void construct_optional(Lowerer *l, const IrExpr *address, const Record *record,
                        ValueList arguments)
{
    const Record *given = arguments.count ? record_of(l->unit, arguments.items[0].type) : NULL;
    Value contents = contents_of(l, address, record);
    if (!arguments.count || (given && string_equal(given->name, "std::nullopt_t"))) {
        forget(l, contents.address);
        store(l, flag_of(l, address), long_constant(l, 0));
    } else if (arguments.count == 1 && is_same_class(arguments.items[0].type, record->type)) {
        store(l, address, load(l, address_of(l, arguments.items[0])));
    } else if (arguments.count == 1 && (!given || is_same_class(given->type, record->element))) {
        initialise_from(l, contents.address, contents.type, arguments.items[0]);
        store(l, flag_of(l, address), long_constant(l, 1));
    } else {
        forget(l, address);
    }
}

static Value value_or(Lowerer *l, const Call *call, const Record *record)
{
    const IrExpr *optional = call->object.address, *result = room_for(l, record->element, NO_USE);
    uint32_t otherwise = begin_if(l, truth_of(l, load(l, flag_of(l, optional))));
    initialise_from(l, result, record->element, contents_of(l, optional, record));
    uint32_t after = begin_else(l, otherwise);
    initialise_from(l, result, record->element, call->arguments.items[0]);
    end_if(l, after);
    return (Value){.address = result, .type = record->element};
}

bool call_on_optional(Lowerer *l, const Call *call, const Record *record, Value *result)
{
    const IrExpr *optional = call->object.address;
    if (is_called(call, "has_value") ||
        call->callee->declaration.kind == CXCursor_ConversionFunction) {
        *result = value_result(l, call, truth_of(l, load(l, flag_of(l, optional))));
    } else if (is_called(call, "value operator*")) {
        *result = contents_of(l, optional, record);
    } else if (is_called(call, "operator->")) {
        *result = value_result(l, call, contents_of(l, optional, record).address);
    } else if (is_called(call, "value_or") && call->arguments.count == 1) {
        *result = value_or(l, call, record);
    } else if (is_called(call, "operator= reset")) {
        construct_optional(l, optional, record, call->arguments);
        *result = call->object;
    } else {
        return false;
    }
    return true;
}
