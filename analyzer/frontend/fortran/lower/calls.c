// Finds what a call calls, and passes its arguments.
#include "analyzer/frontend/fortran/lower/lowering.h"

#include <strings.h>

ProcedureCall lower_arguments(Lowering *lowering, const Expr *callee, const ExprList *items)
{
    const FortranToken *last = callee->last;
    if (token_is(last + 1, "("))
        last = token_after(last + 1) - 1;
    ProcedureCall site = {.callee = callee, .location = location_of(lowering, callee->first, last)};
    list_each (const Expr *const, item, items)
        list_push(lowering->scratch, &site.arguments, lower_expr(lowering, *item));
    return site;
}

const ExprValue *argument_of(const ProcedureCall *site, size_t position, const char *keyword)
{
    list_each (const ExprValue, argument, &site->arguments)
        if (argument->expr->keyword && strcasecmp(argument->expr->keyword, keyword) == 0)
            return argument;
    if (position >= site->arguments.count || site->arguments.items[position].expr->keyword)
        return NULL;
    return &site->arguments.items[position];
}

IrArgument *add_argument(Lowering *lowering, IrCall *call, const IrExpr *ir,
                         const ExprValue *written)
{
    IrArgument argument = {.value = ir, .location = lowering->ir.location};
    if (written) {
        const Expr *expr = written->expr;
        argument.text = text_of(lowering, expr);
        argument.location = location_of(lowering, expr->first, expr->last);
        const Corpus *corpus = lowering->program->corpus;
        Position start = expr->first->position, end = expr->last->position + expr->last->length;
        argument.is_editable = !expr->first[-1].in_macro && !expr->last[1].in_macro &&
                               corpus_length_in_line(corpus, start, end) &&
                               corpus_is_verbatim(corpus, start, end);
        argument.is_read_only =
            is_loop_variable(lowering, written) ||
            (written->symbol && written->symbol->kind == SYMBOL_CONSTANT) ||
            (symbol_has(written->symbol, ATTRIBUTE_INTENT_IN) && !written->descriptor);
    }
    list_push(lowering->arena, &call->arguments, argument);
    return list_last(&call->arguments);
}

ExprValue emit_call(Lowering *lowering, const ProcedureCall *site, IrCall call, Type result)
{
    call.is_on_device = is_on_device(lowering);
    call.is_launch = site->is_launch;
    call.stream = site->stream;
    if (!site->is_statement)
        call.result = ir_temporary(&lowering->ir, ir_type_of(lowering, result));
    ir_emit(&lowering->ir,
            (IrInstruction){.kind = IR_CALL,
                            .location = site->location,
                            .call = arena_copy(lowering->arena, &call, sizeof call)});
    if (!call.result)
        return unknown_value();
    ExprValue value = scalar_value(result, ir_load(lowering->arena, call.result));
    value.rank = result.base == BASE_UNKNOWN ? UNKNOWN_RANK : 0;
    return value;
}

// The reference BLAS changes only its outputs, which the routine's contract names.
static bool is_blas_input(const Routine *routine, const ProcedureCall *site, size_t position)
{
    if (!routine || routine->arity != (int)site->arguments.count)
        return false;
    const Operand *operand = routine_operand(routine, (ParamIndex)position);
    return !operand || operand->access == ACCESS_READ;
}

static bool is_intrinsic_subroutine(const char *name)
{
    return word_is_among(name,
                         "random_number random_seed cpu_time system_clock date_and_time flush "
                         "get_command_argument get_environment_variable getarg getenv sleep "
                         "syncthreads syncwarp threadfence atomicadd xerbla");
}

static ExprValue lower_unknown_call(Lowering *lowering, const ProcedureCall *site, const char *name,
                                    FortranSymbol *symbol)
{
    FortranProgram *program = lowering->program;
    const Routine *blas = program_blas_routine(program, name);
    // The name gets the linker's underscore, so that Fortran's `free` is not taken for C's.
    IrCall call = {.name = string_format(lowering->arena, "%s_", site->callee->text),
                   .is_library = blas || is_library_name(name) || is_intrinsic_subroutine(name)};
    // Only a procedure with an explicit interface can reallocate what it is given.
    bool may_reallocate =
        (!call.is_library || string_starts_with(name, "cuda")) &&
        (site->object ||
         (symbol ? !symbol->spec.is_given : scope_has_unseen_names(program, lowering->scope)));
    if (site->object)
        add_argument(lowering, &call, reference_to(lowering, site->object), NULL);
    for (size_t i = 0; i < site->arguments.count; i++) {
        const ExprValue *actual = &site->arguments.items[i];
        add_argument(lowering, &call, reference_to(lowering, actual), actual)->is_read_only |=
            is_blas_input(blas, site, i);
    }
    Type type = symbol && symbol->spec.is_given ? symbol_type(program, symbol) : (Type){0};
    ExprValue result = emit_call(lowering, site, call, type);
    for (size_t i = 0; i < site->arguments.count; i++) {
        const ExprValue *actual = &site->arguments.items[i];
        if (may_reallocate && actual->descriptor && !site->is_launch)
            havoc_variable(lowering, actual, GAP_CALL, MAY_WRITE,
                           spelling_of(lowering, site->callee->last));
        else if (!call.arguments.items[i + (site->object != NULL)].is_read_only)
            havoc_if_copied(lowering, actual);
    }
    return result;
}

const IrExpr *pass_to_dummy(Lowering *lowering, const ExprValue *actual, FortranSymbol *dummy)
{
    bool is_by_value = symbol_has(dummy, ATTRIBUTE_VALUE) && !dummy->bounds.count;
    Type type = symbol_type(lowering->program, dummy);
    if (!actual)
        return is_by_value ? ir_unknown(lowering->arena, ir_type_of(lowering, type)) : &ir_null;
    if (is_by_value)
        return converted(lowering, actual, type);
    if (has_descriptor(dummy))
        return actual->descriptor ? actual->descriptor->data : &ir_unknown_address;
    return reference_to(lowering, actual);
}

static void pass_bounds(Lowering *lowering, IrCall *call, const ExprValue *actual,
                        const FortranSymbol *dummy)
{
    int rank = (int)dummy->bounds.count;
    bool fits = actual && actual->rank == rank;
    if (is_assumed_shape(dummy))
        for (int i = 0; i < rank; i++)
            add_argument(lowering, call,
                         fits && actual->dimensions ? actual->dimensions[i].extent
                                                    : unknown_number(lowering),
                         NULL);
    if (!has_descriptor(dummy))
        return;
    const Descriptor *descriptor = fits ? actual->descriptor : NULL;
    add_argument(lowering, call, descriptor ? descriptor->is_set : &ir_unknown_address, NULL);
    for (int i = 0; i < rank; i++) {
        add_argument(lowering, call, descriptor ? descriptor->lower[i] : &ir_unknown_address, NULL);
        add_argument(lowering, call, descriptor ? descriptor->extent[i] : &ir_unknown_address,
                     NULL);
    }
}

// The Fortran procedure behind an interface, if the sources have it.
static ScopingUnit *body_of(Lowering *lowering, ScopingUnit *procedure)
{
    if (scope_is_executable(procedure))
        return procedure;
    FortranProgram *program = lowering->program;
    ScopingUnit *body =
        program_find(program, &program->externals, scope_name(procedure), procedure);
    if (body)
        scope_declarations(program, body);
    return body && string_equal(bound_name(body), bound_name(procedure)) ? body : NULL;
}

static bool is_elemental_use(const ProcedureCall *site, const ScopingUnit *procedure)
{
    bool has_array = false, is_elemental = false;
    list_each (const ExprValue, actual, &site->arguments)
        has_array |= actual->rank != 0;
    for (const FortranToken *at = procedure->header; at < procedure->name; at++)
        is_elemental |= token_is(at, "elemental");
    return has_array && is_elemental;
}

static ExprValue call_procedure(Lowering *lowering, const ProcedureCall *site,
                                ScopingUnit *interface)
{
    FortranProgram *program = lowering->program;
    ScopingUnit *body = body_of(lowering, interface);
    const Declarations *declared = scope_declarations(program, body ? body : interface);
    const char *c_name = bound_name(interface);
    IrCall call = {.name = spelling_of(lowering, interface->name)};
    if (body) {
        call.key = scope_key(program, body);
        request_callee(lowering, body);
    } else if (c_name) {
        call.name = c_name;
        call.is_library = word_is_among(c_name, "cu* acc_* omp_* nvtx*") ||
                          word_is_among(c_name, "malloc calloc free memcpy memset");
        call.key = call.is_library ? NULL : c_function_key(lowering->arena, c_name);
    }

    LIST(const ExprValue *) actuals = {0};
    for (size_t i = 0; i < declared->dummies.count; i++) {
        FortranSymbol *dummy = declared->dummies.items[i];
        const ExprValue *actual = dummy ? argument_of(site, i, dummy->name) : NULL;
        // Given an interface, the compiler would never pass a host address here.
        if (actual && dummy->space == SPACE_DEVICE && !site->lacks_interface)
            actual = device_copy_if_mapped(lowering, actual);
        list_push(lowering->scratch, &actuals, actual);
        if (!dummy)
            continue;
        add_argument(lowering, &call, pass_to_dummy(lowering, actual, dummy), actual)
            ->is_read_only |=
            symbol_has(dummy, ATTRIBUTE_INTENT_IN) && !symbol_has(dummy, ATTRIBUTE_POINTER);
    }
    for (size_t i = 0; (body || !c_name) && i < actuals.count; i++)
        if (declared->dummies.items[i])
            pass_bounds(lowering, &call, actuals.items[i], declared->dummies.items[i]);

    FortranSymbol *result = declared->result;
    bool is_plain = result && !result->bounds.count && !has_descriptor(result);
    ExprValue value =
        emit_call(lowering, site, call, is_plain ? symbol_type(program, result) : (Type){0});
    for (size_t i = 0; i < actuals.count; i++)
        if (actuals.items[i] && !symbol_has(declared->dummies.items[i], ATTRIBUTE_INTENT_IN))
            havoc_if_copied(lowering, actuals.items[i]);
    return value;
}

static bool matches_dummy(FortranProgram *program, const ExprValue *actual, FortranSymbol *dummy)
{
    if (!actual)
        return symbol_has(dummy, ATTRIBUTE_OPTIONAL);
    Type given = actual->type, wanted = symbol_type(program, dummy);
    bool is_on_host = actual->space != SPACE_DEVICE && actual->space != SPACE_MANAGED;
    if (actual->rank != UNKNOWN_RANK &&
        (actual->rank != (int)dummy->bounds.count || (is_on_host && dummy->space == SPACE_DEVICE)))
        return false;
    if (!given.base || !wanted.base)
        return true;
    bool is_sized = given.kind && wanted.kind && given.base <= BASE_COMPLEX;
    return given.base == wanted.base && (!is_sized || given.kind == wanted.kind) &&
           (wanted.is_polymorphic || !given.record || !wanted.record ||
            given.record == wanted.record);
}

// How well the call fits a specific procedure: 0 if not at all, and one more for each device array
// that it passes to a dummy argument with such an attribute.
static int match_score(FortranProgram *program, const ProcedureCall *site, ScopingUnit *procedure)
{
    const FortranSymbolList *dummies = &scope_declarations(program, procedure)->dummies;
    int score = site->arguments.count <= dummies->count;
    for (size_t i = 0; score && i < dummies->count; i++) {
        FortranSymbol *dummy = dummies->items[i];
        const ExprValue *actual = dummy ? argument_of(site, i, dummy->name) : NULL;
        if (dummy && !matches_dummy(program, actual, dummy))
            return 0;
        score += actual && actual->space != SPACE_UNKNOWN && dummy->space != SPACE_UNKNOWN;
    }
    return score;
}

// The specific procedure that a generic name lists as `name`. In a derived type, that name is
// itself a type-bound procedure, and leads to the real one.
static FortranSymbol *specific_named(FortranProgram *program, const FortranSymbol *generic,
                                     const char *name)
{
    FortranSymbol *symbol = NULL;
    if (generic->scope->kind == SCOPE_TYPE && !string_equal(name, generic->name))
        symbol = type_member(program, generic->scope, name);
    if (symbol && symbol->members.count == 1)
        name = symbol->members.items[0];
    ScopingUnit *scope = symbol ? symbol->scope : generic->scope;
    return scope_lookup(program, scope->kind == SCOPE_TYPE ? scope->parent : scope, name);
}

// NULL unless exactly one specific procedure fits best.
static FortranSymbol *resolve_generic(Lowering *lowering, const ProcedureCall *site,
                                      const FortranSymbol *generic)
{
    FortranSymbol *chosen = NULL;
    int best = 0;
    list_each (const char *const, name, &generic->members) {
        FortranSymbol *specific = specific_named(lowering->program, generic, *name);
        if (!specific || !specific->definition || specific->kind != SYMBOL_PROCEDURE)
            continue;
        if (generic->members.count == 1)
            return specific;
        int score = match_score(lowering->program, site, specific->definition);
        if (score >= best)
            chosen = score > best ? specific : NULL;
        best = score > best ? score : best;
    }
    return chosen;
}

static ExprValue call_binding(Lowering *lowering, const ProcedureCall *site)
{
    FortranProgram *program = lowering->program;
    const ExprValue *object = site->object;
    const FortranSymbol *binding = type_member(program, object->type.record, site->callee->text);
    const ScopingUnitList *declarers = table_get(&program->bindings, site->callee->text);
    bool may_be_overridden = object->type.is_polymorphic && declarers && declarers->count > 1;
    if (binding && binding->kind == SYMBOL_PROCEDURE && !may_be_overridden && !object->rank) {
        ProcedureCall plain = *site;
        plain.object = NULL;
        plain.arguments = (ExprValueList){0};
        if (!symbol_has(binding, ATTRIBUTE_NO_PASS))
            list_push(lowering->scratch, &plain.arguments, *object);
        list_append(lowering->scratch, &plain.arguments, &site->arguments);
        const FortranSymbol *specific = symbol_has(binding, ATTRIBUTE_OPAQUE)
                                            ? NULL
                                            : resolve_generic(lowering, &plain, binding);
        if (specific)
            return call_procedure(lowering, &plain, specific->definition);
    }
    return lower_unknown_call(lowering, site, "", NULL);
}

static ExprValue construct(Lowering *lowering, const ProcedureCall *site, const FortranSymbol *type)
{
    const ExprValue *only = site->arguments.count == 1 ? site->arguments.items : NULL;
    if (only && only->type.base == BASE_ADDRESS && !only->rank)
        return scalar_value(only->type, scalar_of(lowering, only));
    return scalar_value((Type){.base = BASE_DERIVED, .record = type->definition}, NULL);
}

ExprValue lower_call(Lowering *lowering, ProcedureCall *site)
{
    if (site->object)
        return call_binding(lowering, site);
    FortranProgram *program = lowering->program;
    const char *name = site->callee->text;
    FortranSymbol *symbol = scope_lookup(program, lowering->scope, name);
    if (symbol_has(symbol, ATTRIBUTE_UNDECLARED))
        symbol = NULL;
    if (symbol && symbol->kind == SYMBOL_TYPE)
        return construct(lowering, site, symbol);
    if (symbol_has(symbol, ATTRIBUTE_DUMMY | ATTRIBUTE_POINTER))
        return lower_unknown_call(lowering, site, "", symbol);
    if (symbol && symbol->members.count) {
        FortranSymbol *specific = resolve_generic(lowering, site, symbol);
        if (!specific) {
            if (names_cublas(program, symbol))
                note_unread_call(lowering, site->callee->last, "its generic name was not resolved");
            return lower_unknown_call(lowering, site, "", symbol);
        }
        symbol = specific;
    }
    ScopingUnit *definition = symbol ? symbol->definition : NULL;
    bool is_foreign = symbol && symbol->kind == SYMBOL_FOREIGN;
    name = symbol ? symbol->name : name;
    ExprValue result;
    if ((!definition || string_equal(name, "lsame")) &&
        lower_intrinsic(lowering, name, site, &result))
        return result;
    site->lacks_interface = !definition;
    if (!definition && !is_foreign)
        definition = program_find(program, &program->externals, name, lowering->scope);
    if ((!definition || !body_of(lowering, definition)) &&
        lower_cublas_call(lowering, site, symbol, &result))
        return result;
    if (definition && !is_elemental_use(site, definition))
        return call_procedure(lowering, site, definition);
    if (lower_runtime_call(lowering, site, name, &result))
        return result;
    return lower_unknown_call(lowering, site, name, symbol);
}

static const IrExpr *lower_launch(Lowering *lowering, const ExprList *configuration)
{
    enum { STREAM = 3 };
    const Expr *stream = item_of(configuration, STREAM, "stream");
    if (!stream)
        return NULL;
    ExprValue value = lower_expr(lowering, stream);
    return scalar_of(lowering, &value);
}

// call designator [<<<configuration>>>] [(arguments)]
bool lower_call_statement(Lowering *lowering, StatementParser *parser)
{
    const Expr *callee = parse_primary(parser);
    ExprList items = {0}, configuration = {0};
    bool is_launch = parser_accept(parser, "<<<");
    if (is_launch) {
        configuration = parse_items(parser, ">>>");
        parser_expect(parser, ">>>");
        if (token_is(parser->at, "("))
            items = parse_list(parser);
    } else if (callee->kind == EXPR_APPLY) {
        items = callee->items;
        callee = callee->a;
    }
    if (!parser_is_done(parser) || (callee->kind != EXPR_NAME && callee->kind != EXPR_COMPONENT))
        return false;

    ProcedureCall site = lower_arguments(lowering, callee, &items);
    site.is_statement = true;
    site.is_launch = is_launch;
    site.stream = lower_launch(lowering, &configuration);
    ExprValue object;
    if (callee->kind == EXPR_COMPONENT) {
        object = lower_expr(lowering, callee->a);
        site.object = &object;
    }
    lower_call(lowering, &site);
    list_each (const Expr *const, item, &items)
        if ((*item)->kind == EXPR_STAR)
            may_jump_to(lowering, (*item)->text);
    if (word_is_among(callee->text, "exit abort mpi_abort") && !site.object)
        ir_stop(&lowering->ir);
    return true;
}
