// How std::shared_ptr counts. Each owner has a `share`, which is null or points to a record with
// the `use_count()`, what is `owned`, and the `deleter`. An owner that is copied by means that are
// not followed is never destroyed either, so the count errs towards keeping the object.
#include "analyzer/clang/lower/library/library.h"

typedef enum { BY_DELETE, BY_FUNCTION, BY_METHOD, BY_NOTHING_KNOWN } Disposal;

static const IrExpr *share_of(Lowerer *l, const IrExpr *owner)
{
    return ir_field(l->arena, owner, "share", &ir_address_type);
}

static const IrExpr *number_in(Lowerer *l, const IrExpr *share, const char *name)
{
    return ir_field(l->arena, share, name, &ir_long_type);
}

static const IrExpr *address_in(Lowerer *l, const IrExpr *share, const char *name)
{
    return ir_field(l->arena, share, name, &ir_address_type);
}

static const IrExpr *holds(Lowerer *l, const IrExpr *share, const char *name, int64_t value)
{
    return arithmetic(l, IR_EQUAL, &truth_type, load(l, number_in(l, share, name)),
                      long_constant(l, value));
}

static void add_to_count(Lowerer *l, const IrExpr *share, int64_t change)
{
    const IrExpr *count = number_in(l, share, "use_count()");
    store(l, count, arithmetic(l, IR_ADD, &ir_long_type, load(l, count), long_constant(l, change)));
}

static Disposal store_deleter(Lowerer *l, const IrExpr *share, Value deleter)
{
    const Record *functor = record_of(l->unit, deleter.type);
    CXCursor body = functor ? call_operator(l, functor, 1) : clang_getNullCursor();
    if (is_function_type(deleter.type) || is_function_type(target_of(deleter.type))) {
        store(l, address_in(l, share, "deleter"), value_of(l, deleter));
        return BY_FUNCTION;
    }
    if (!functor || is_null(body) || functor->fields.count)
        return BY_NOTHING_KNOWN;
    Callee *callee = callee_of(l->unit, body);
    store(l, address_in(l, share, "deleter"), function_address(l, callee));
    return callee->has_this ? BY_METHOD : BY_FUNCTION;
}

void share_nothing(Lowerer *l, const IrExpr *owner)
{
    store(l, share_of(l, owner), zero_of(l, &ir_address_type));
}

void share_begin(Lowerer *l, const IrExpr *owner, const IrExpr *pointer, ValueList deleter)
{
    const IrExpr *share =
        allocate(l, ir_unknown(l->arena, &ir_long_type), NO_TYPE, SPACE_HOST, NULL);
    Disposal disposal = deleter.count ? store_deleter(l, share, deleter.items[0]) : BY_DELETE;
    store(l, number_in(l, share, "disposal"), long_constant(l, disposal));
    store(l, number_in(l, share, "use_count()"), long_constant(l, 1));
    store(l, address_in(l, share, "owned"), cast(l, pointer, &ir_address_type));
    store(l, share_of(l, owner), cast(l, share, &ir_address_type));
}

void share_join(Lowerer *l, const IrExpr *owner, Value other)
{
    const IrExpr *giver = address_of(l, other), *share = snapshot(l, load(l, share_of(l, giver)));
    store(l, share_of(l, owner), share);
    if (other.is_movable || other.is_fresh)
        share_nothing(l, giver);
    else
        add_to_count(l, share, 1);
}

static void call_deleter(Lowerer *l, const IrExpr *share, Disposal disposal)
{
    uint32_t after = begin_if(l, holds(l, share, "disposal", disposal));
    IrCall *call = arena_new(l->arena, IrCall, .pointer = load(l, address_in(l, share, "deleter")),
                             .is_library = true);
    if (disposal == BY_METHOD)
        list_push(l->arena, &call->arguments, (IrArgument){.value = zero_of(l, &ir_address_type)});
    list_push(l->arena, &call->arguments,
              (IrArgument){.value = load(l, address_in(l, share, "owned"))});
    ir_emit(&l->builder, (IrInstruction){.kind = IR_CALL, .call = call});
    end_if(l, after);
}

void share_end(Lowerer *l, const IrExpr *owner, const Record *record)
{
    const IrExpr *share = snapshot(l, load(l, share_of(l, owner)));
    add_to_count(l, share, -1);
    // Where the count is not known, to try it each way would only cost time.
    uint32_t after = begin_if(l, ir_unary(l->arena, IR_IS_CONSTANT, &truth_type,
                                          load(l, number_in(l, share, "use_count()"))));
    uint32_t is_kept = begin_if(l, holds(l, share, "use_count()", 0));
    call_deleter(l, share, BY_FUNCTION);
    call_deleter(l, share, BY_METHOD);
    uint32_t has_deleter = begin_if(l, holds(l, share, "disposal", BY_DELETE));
    delete_object(l, load(l, address_in(l, share, "owned")),
                  is_array(template_argument(record->type, 0)) ? NO_TYPE : record->element);
    end_if(l, has_deleter);
    end_if(l, is_kept);
    end_if(l, after);
}
