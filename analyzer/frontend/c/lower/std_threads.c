// std::thread, std::async, pthread_create, and running something once.
//
// A thread's body is an ordinary call only if its starter waits for it at once. Otherwise what the
// two share becomes unknown, at the start and again at each wait. The body is then run on a path of
// its own that ends with it, which finds the faults that it has in any order of events.
#include "analyzer/frontend/c/lower/std.h"

// The work of std::async(std::launch::deferred, ...), which runs at the first wait for its future.
typedef struct {
    const IrExpr *future, *is_pending;
    ExprResults work; // the callable, then its arguments
} Deferred;

typedef struct Threads {
    IrExprList
        shared; // the addresses of temporaries, each with a pointer to what a thread can reach
    LIST(Deferred) deferred;
    bool is_finished; // the next wait is for a thread that has been run to its end
} Threads;

static Threads *threads_of(Lowerer *l)
{
    if (!l->threads)
        l->threads = arena_array(l->scratch, Threads, 1);
    return l->threads;
}

bool is_thread(const RecordInfo *record)
{
    return string_equal(record->name, "std::thread") || string_equal(record->name, "std::jthread");
}

bool is_wait(const FunctionSymbol *callee)
{
    return callee->name &&
           word_is_among(callee->name, "pthread_join std::thread::join std::jthread::join "
                                       "std::future::get std::shared_future::get "
                                       "std::__basic_future::wait std::future::wait");
}

// Whether the next statement does nothing before it waits for the thread or future at `handle`.
static bool is_awaited_next(Lowerer *l, const IrExpr *handle)
{
    CXCursor next = l->next_statement;
    if (!clang_isExpression(next.kind) && next.kind != CXCursor_DeclStmt &&
        next.kind != CXCursor_ReturnStmt)
        return false;
    CursorList parts = descendants_of(l->scratch, next);
    list_push(l->scratch, &parts, next);
    size_t calls = 0;
    bool waits = false, names_handle = false;
    list_each (const CXCursor, part, &parts) {
        CXCursor named = clang_getCursorReferenced(*part);
        if (part->kind == CXCursor_CallExpr) {
            calls++;
            waits = is_function(named) && is_wait(callee_of(l->unit, named));
        }
        names_handle |= part->kind == CXCursor_DeclRefExpr && bound_address(l, named) == handle;
    }
    return calls == 1 && waits && names_handle;
}

static void run_work(Lowerer *l, ExprResults work)
{
    size_t mark = l->cleanups.count;
    invoke(l, work.items[0], operands_from(work, 1));
    finish_cleanups(l, mark);
}

static void share_pointer(Lowerer *l, const IrExpr *pointer)
{
    const IrExpr *holder = temporary(l, &ir_address_type);
    store(l, holder, cast(l, pointer, &ir_address_type));
    list_push(l->scratch, &threads_of(l)->shared, holder);
}

// The thread has its own copy of the value, so numbers and pointers in a closure stay known.
static void share_value(Lowerer *l, ExprResult value)
{
    const RecordInfo *record = record_of(l->unit, value.type);
    if (record && record->is_closure && record->captures.count) {
        list_each (const Capture, capture, &record->captures) {
            const IrExpr *field = capture_field(l, address_of(l, value), capture);
            if (capture->is_by_reference || capture->type->kind == TYPE_POINTER)
                share_pointer(l, load(l, field));
            else if (capture->type->kind == TYPE_RECORD || capture->type->kind == TYPE_ARRAY)
                share_pointer(l, field);
        }
        if (record->enclosing && l->self)
            share_pointer(l, l->self);
    } else if (is_object(l, value.type)) {
        share_pointer(l, address_of(l, value));
    } else if (value_type(l, value.type)->kind == TYPE_POINTER && !is_function_type(value.type) &&
               !is_function_type(target_of(value.type))) {
        share_pointer(l, value_of(l, value));
    }
}

// Of what was shared from `first` on, and of all globals.
static void havoc_shared(Lowerer *l, size_t first, IrEffects effects, const char *name)
{
    const IrExprList *shared = &threads_of(l)->shared;
    for (size_t i = first; i < shared->count; i++)
        havoc(l, load(l, shared->items[i]), GAP_THREAD, effects, name);
    havoc_every_global(l, GAP_THREAD, effects, name);
}

static void start_thread(Lowerer *l, ExprResults work, bool is_awaited, const char *name)
{
    Threads *threads = threads_of(l);
    if (is_awaited) {
        run_work(l, work);
        return;
    }
    size_t first = threads->shared.count;
    list_each (const ExprResult, value, &work)
        share_value(l, *value);
    havoc_shared(l, first, MAY_WRITE | MAY_FREE | MAY_RUN_ON, name);
    uint32_t starter = begin_if(l, ir_unknown(l->arena, &truth_type));
    push_cleanup(l, (Cleanup){.kind = CLEANUP_TERMINATE});
    run_work(l, work);
    l->cleanups.count--;
    ir_stop(&l->builder);
    l->builder.block = starter;
}

static bool will_be_awaited(Lowerer *l, const IrExpr *handle, ExprContext context)
{
    return threads_of(l)->is_finished = context.is_awaited || is_awaited_next(l, handle);
}

void construct_thread(Lowerer *l, const IrExpr *address, ExprResults arguments, ExprContext context)
{
    havoc_contents(l, address, GAP_THREAD);
    const RecordInfo *first = arguments.count ? record_of(l->unit, arguments.items[0].type) : NULL;
    if (arguments.count && !(first && is_thread(first)))
        start_thread(l, arguments, will_be_awaited(l, address, context), "std::thread");
}

// The copies are never destroyed, as their originals are, so a bitwise one will do.
static void defer(Lowerer *l, const IrExpr *future, ExprResults work)
{
    Deferred deferred = {future, temporary(l, &truth_type), .work = {0}};
    list_each (const ExprResult, value, &work) {
        ExprResult copy = value_operand(snapshot(l, value_of(l, *value)), value->type);
        if (is_object(l, value->type))
            copy = lvalue_at(l, copy.value->a, value->type);
        list_push(l->scratch, &deferred.work, copy);
    }
    store(l, deferred.is_pending, ir_integer(l->arena, &truth_type, 1));
    list_push(l->scratch, &threads_of(l)->deferred, deferred);
}

// Whether this function does nothing with the variable but wait for it.
static bool is_only_awaited(Lowerer *l, const IrExpr *future)
{
    if (future->kind != IR_ADDRESS || future->variable->storage != STORAGE_LOCAL)
        return false;
    CursorList parts = descendants_of(l->scratch, l->definition);
    long balance = 0;
    list_each (const CXCursor, part, &parts) {
        CXCursor named = clang_getCursorReferenced(*part);
        if (part->kind == CXCursor_MemberRefExpr && is_function(named) &&
            is_wait(callee_of(l->unit, named))) {
            CXCursor object = without_wrappers(l->scratch, object_of_member(l->scratch, *part));
            balance -= bound_address(l, clang_getCursorReferenced(object)) == future;
        }
        balance += part->kind == CXCursor_DeclRefExpr && bound_address(l, named) == future;
        if (part->kind == CXCursor_VariableRef && bound_address(l, named) == future)
            return false;
    }
    return balance == 0;
}

static ExprResult call_async(Lowerer *l, const SourceCall *call)
{
    bool has_policy = call->arguments.items[0].type.kind == CXType_Enum;
    ExprResults work = operands_from(call->arguments, has_policy);
    const IrExpr *future = storage_for(l, call->result_type, call->context);
    const IrExpr *policy = has_policy ? value_of(l, call->arguments.items[0]) : NULL;
    bool is_deferred =
        policy && policy->kind == IR_INTEGER && string_equal(policy->name, "deferred");
    bool owns_something = false;
    list_each (const ExprResult, value, &work)
        owns_something |= needs_destruction(l->unit, value->type);
    havoc_contents(l, future, GAP_THREAD);
    if (is_deferred && !owns_something && is_only_awaited(l, future))
        defer(l, future, work);
    else if (!call->context.is_discarded)
        start_thread(l, work, will_be_awaited(l, future, call->context), "std::async");
    else if (!is_deferred) // the future's destructor waits
        run_work(l, work);
    return fresh_object(l, future, call->result_type, call->context);
}

static void wait_for(Lowerer *l, const SourceCall *call)
{
    Threads *threads = threads_of(l);
    list_each (const Deferred, deferred, &threads->deferred) {
        if (!call->object.address || name_of(call->object.address) != name_of(deferred->future))
            continue;
        Deferred found = *deferred;
        uint32_t after = begin_if(l, load(l, found.is_pending));
        store(l, found.is_pending, zero_of(l, &truth_type));
        run_work(l, found.work);
        end_if(l, after);
        return;
    }
    if (!threads->is_finished)
        havoc_shared(l, 0, MAY_WRITE | MAY_FREE | MAY_RUN_ON, call->callee->name);
    threads->is_finished = false;
}

const IrExpr *once_flag_field(Lowerer *l, const IrExpr *flag)
{
    return ir_field(l->arena, flag, "has run", &ir_int_type);
}

static void run_once(Lowerer *l, const IrExpr *has_run, ExprResults work)
{
    uint32_t after = begin_if(l, ir_unary(l->arena, IR_NOT, &truth_type, load(l, has_run)));
    run_work(l, work);
    store(l, has_run, ir_integer(l->arena, &ir_int_type, 1));
    end_if(l, after);
}

bool call_about_threads(Lowerer *l, const SourceCall *call, ExprResult *result)
{
    const char *name = call->callee->name;
    ExprResults arguments = call->arguments;
    if (is_wait(call->callee)) {
        wait_for(l, call);
        // The call still gives the result, and passes on the thread's exception.
        return false;
    }
    if (string_equal(name, "std::async") && arguments.count) {
        *result = call_async(l, call);
    } else if (string_equal(name, "std::call_once") && arguments.count > 1) {
        run_once(l, once_flag_field(l, address_of(l, arguments.items[0])),
                 operands_from(arguments, 1));
    } else if (string_equal(name, "pthread_once") && arguments.count == 2) {
        run_once(l, value_of(l, arguments.items[0]), operands_from(arguments, 1));
        *result = value_result(l, call, zero_of(l, &ir_int_type));
    } else if (string_equal(name, "pthread_create") && arguments.count == 4) {
        const IrExpr *handle = value_of(l, arguments.items[0]);
        store(l, handle, ir_unknown(l->arena, &ir_long_type));
        start_thread(l, operands_from(arguments, 2), will_be_awaited(l, handle, NO_CONTEXT), name);
        *result = value_result(l, call, zero_of(l, &ir_int_type));
    } else {
        return false;
    }
    return true;
}
