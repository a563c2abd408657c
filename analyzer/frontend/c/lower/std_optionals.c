// std::optional: a record with `has_value()` and `value()`.
#include "analyzer/frontend/c/lower/expression.h"
#include "analyzer/frontend/c/lower/statement.h"
#include "analyzer/frontend/c/lower/std.h"

static const IrExpr *flag_of(Lowerer *l, const IrExpr *optional)
{
    return ir_field(l->arena, optional, "has_value()", &ir_long_type);
}

static ExprResult contents_of(Lowerer *l, const IrExpr *optional, const RecordInfo *record)
{
    return (ExprResult){.address =
                            ir_field(l->arena, optional, "value()", lower_type(l, record->element)),
                        .type = record->element};
}

static void copy_optional(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                          ExprResult source)
{
    const IrExpr *from = address_of(l, source);
    if (record->is_plain_data) {
        store(l, address, load(l, from));
        return;
    }
    ExprResult contents = contents_of(l, from, record);
    contents.is_movable = source.is_movable || source.is_fresh;
    store(l, flag_of(l, address), load(l, flag_of(l, from)));
    uint32_t after = begin_if(l, truth_of(l, load(l, flag_of(l, from))));
    initialise_from(l, contents_of(l, address, record).address, record->element, contents);
    end_if(l, after);
}

void destroy_optional(Lowerer *l, const IrExpr *address, const RecordInfo *record)
{
    if (!record->needs_destruction)
        return;
    uint32_t after = begin_if(l, truth_of(l, load(l, flag_of(l, address))));
    destroy(l, contents_of(l, address, record).address, record->element);
    end_if(l, after);
}

void construct_optional(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                        ExprResults arguments)
{
    const RecordInfo *given = arguments.count ? record_of(l->unit, arguments.items[0].type) : NULL;
    ExprResult contents = contents_of(l, address, record);
    if (!arguments.count || (given && string_equal(given->name, "std::nullopt_t"))) {
        if (!record->needs_destruction)
            havoc(l, contents.address, GAP_UNSET, MAY_WRITE, name_of(address));
        store(l, flag_of(l, address), long_constant(l, 0));
    } else if (arguments.count == 1 && is_same_class(arguments.items[0].type, record->type)) {
        copy_optional(l, address, record, arguments.items[0]);
    } else if (arguments.count == 1 && (!given || is_same_class(given->type, record->element))) {
        initialise_from(l, contents.address, contents.type, forwarded(l, arguments).items[0]);
        store(l, flag_of(l, address), long_constant(l, 1));
    } else {
        construct_opaque(l, address, record, arguments);
    }
}

static ExprResult value_or(Lowerer *l, const SourceCall *call, const RecordInfo *record)
{
    const IrExpr *optional = call->object.address,
                 *result = storage_for(l, record->element, NO_CONTEXT);
    uint32_t otherwise = begin_if(l, truth_of(l, load(l, flag_of(l, optional))));
    initialise_from(l, result, record->element, contents_of(l, optional, record));
    uint32_t after = begin_else(l, otherwise);
    initialise_from(l, result, record->element, forwarded(l, call->arguments).items[0]);
    end_if(l, after);
    return fresh_object(l, result, record->element, NO_CONTEXT);
}

bool call_on_optional(Lowerer *l, const SourceCall *call, const RecordInfo *record,
                      ExprResult *result)
{
    const IrExpr *optional = call->object.address;
    if (is_called(call, "has_value") ||
        call->callee->declaration.kind == CXCursor_ConversionFunction) {
        *result = value_result(l, call, truth_of(l, load(l, flag_of(l, optional))));
    } else if (is_called(call, "value operator*")) {
        if (is_called(call, "value"))
            throw_unless(l, truth_of(l, load(l, flag_of(l, optional))),
                         "std::bad_optional_access;std::exception;");
        *result = contents_of(l, optional, record);
    } else if (is_called(call, "operator->")) {
        *result = value_result(l, call, contents_of(l, optional, record).address);
    } else if (is_called(call, "value_or") && call->arguments.count == 1 &&
               (!record->needs_destruction ||
                is_same_class(call->arguments.items[0].type, record->element))) {
        *result = value_or(l, call, record);
    } else if (is_called(call, "emplace")) {
        destroy_optional(l, optional, record);
        store(l, flag_of(l, optional), long_constant(l, 0)); // the constructor may throw
        *result = contents_of(l, optional, record);
        construct(l, result->address, record->element, forwarded(l, call->arguments));
        store(l, flag_of(l, optional), long_constant(l, 1));
    } else if (is_called(call, "operator= reset")) {
        destroy_optional(l, optional, record);
        construct_optional(l, optional, record, call->arguments);
        *result = call->object;
    } else {
        return false;
    }
    return true;
}
