// Chooses the procedures to lower, and takes each through its statements.
#include "analyzer/frontend/fortran/lower/lowering.h"

// A callee is lowered if it may set up sizes, memory or handles. A call of any other is a gap.
enum { FARTHEST_CALLEE = 3, SMALL_PROCEDURE = 30 };

const char *c_function_key(Arena *arena, const char *name)
{
    return string_format(arena, "c:@F@%s", name); // clang's, so that the languages link
}

const char *scope_key(FortranProgram *program, const ScopingUnit *scope)
{
    if (!scope->parent)
        return string_format(program->arena, "fortran:%s",
                             program->sources[scope->source].given->path);
    const char *c_name = scope->kind == SCOPE_PROCEDURE ? bound_name(scope) : NULL;
    if (c_name)
        return c_function_key(program->arena, c_name);
    const char *outer = scope_key(program, scope->parent);
    if (scope->name)
        return string_format(program->arena, "%s:%s", outer, scope_name(scope));
    size_t place = 0;
    while (scope->parent->children.items[place] != scope)
        place++;
    return string_format(program->arena, "%s:%zu", outer, place);
}

static void select_procedure(Arena *arena, LoweringJobList *jobs, ScopingUnit *procedure,
                             int distance)
{
    if (procedure->is_selected)
        return;
    procedure->is_selected = true;
    list_push(arena, jobs, (LoweringJob){procedure, distance});
    list_each (ScopingUnit *const, child, &procedure->children)
        if (scope_is_executable(*child))
            select_procedure(arena, jobs, *child, distance);
}

static bool may_set_up_operands(const ScopingUnit *procedure)
{
    if (procedure->body.count <= SMALL_PROCEDURE)
        return true;
    list_each (const Statement, statement, &procedure->body) {
        const FortranToken *first = statement->tokens;
        if (token_is(first, "if"))
            first = token_after(first + 1);
        if (word_is_among(first->text, "allocate deallocate enter"))
            return true;
    }
    return false;
}

void request_callee(Lowering *lowering, ScopingUnit *callee)
{
    if (!callee->is_selected && lowering->job.distance < FARTHEST_CALLEE &&
        may_set_up_operands(callee))
        select_procedure(lowering->arena, lowering->jobs, callee, lowering->job.distance + 1);
}

static const FortranToken *last_token(const FortranToken *first)
{
    while (first->kind != TOKEN_END && first[1].kind != TOKEN_END)
        first++;
    return first;
}

void lower_or_skip(Lowering *lowering, const FortranToken *first)
{
    if (lower_statement(lowering, &(StatementParser){.arena = lowering->scratch, .at = first}))
        return;
    skip_tokens(lowering, first, last_token(first));
    if (string_starts_with(first->text, "goto")) // `GOTO10`, in fixed form
        ir_jump_to_unknown(&lowering->ir);
}

static void note_names(Table *names, const StatementList *statements)
{
    list_each (const Statement, statement, statements)
        for (const FortranToken *at = statement->tokens; at->kind != TOKEN_END; at++)
            if (at->kind == TOKEN_NAME)
                table_add_string(names, at->text);
}

static void note_inner_names(Table *names, const ScopingUnit *scope, bool is_inside)
{
    if (is_inside) {
        note_names(names, &scope->declarations);
        note_names(names, &scope->body);
    }
    list_each (ScopingUnit *const, child, &scope->children)
        note_inner_names(names, *child, is_inside || scope_is_executable(*child));
}

static void lower_body(Lowering *lowering)
{
    list_each (const Statement, statement, &lowering->job.procedure->body) {
        const FortranToken *first = statement->tokens;
        lowering->statement = statement;
        lowering->ir.location = location_of(lowering, first, last_token(first));
        if (statement->label)
            continue_at(lowering, label_block(lowering, statement->label));
        enter_scope(lowering, statement->scope);
        if (statement->kind == STATEMENT_FORTRAN)
            lower_or_skip(lowering, first);
        else if (statement->kind == STATEMENT_MISSING_INCLUDE)
            skip_missing_include(lowering, statement);
        else
            lower_directive(lowering, statement);
        if (statement->label)
            end_labelled_loops(lowering, statement->label);
    }
    lowering->ir.function->is_damaged |= lowering->constructs.count > 0;
    emit_return(lowering);
}

static void lower_procedure(FortranProgram *program, LoweringJobList *jobs, LoweringJob job)
{
    Arena *arena = program->arena;
    ScopingUnit *procedure = job.procedure;
    Table empty = {.arena = arena_create()};
    Lowering lowering = {.arena = arena,
                         .scratch = empty.arena,
                         .program = program,
                         .file = &program->sources[procedure->source],
                         .jobs = jobs,
                         .job = job,
                         .scope = procedure,
                         .variables = empty,
                         .parameters = empty,
                         .labels = empty,
                         .inner_names = empty};
    const Declarations *declared = scope_declarations(program, procedure);
    const FortranToken *name = procedure->name;
    const FortranToken *start = name                    ? name
                                : procedure->body.count ? procedure->body.items->tokens
                                                        : NULL;
    IrFunction *function =
        arena_new(arena, IrFunction, .name = name ? spelling_of(&lowering, name) : "main",
                  .key = scope_key(program, procedure),
                  .location = start ? location_of(&lowering, start, start) : (Location){0},
                  .is_main = procedure->kind == SCOPE_PROGRAM && procedure->is_closed,
                  .is_device_only = declared->is_device_only);
    list_push(arena, &lowering.file->unit->functions, function);
    lowering.ir = ir_begin(arena, function);
    note_inner_names(&lowering.inner_names, procedure, false);
    add_parameters(&lowering);
    enter_scope(&lowering, procedure);
    reset_outputs(&lowering);
    lower_body(&lowering);
    arena_destroy(lowering.scratch);
}

void lower_program(FortranProgram *program)
{
    LoweringJobList jobs = {0};
    find_cublas_users(program);
    list_each (ScopingUnit *const, procedure, &program->procedures)
        if ((*procedure)->reaches_cublas)
            select_procedure(program->arena, &jobs, *procedure, 0);
    for (size_t i = 0; i < jobs.count; i++)
        lower_procedure(program, &jobs, jobs.items[i]);
}
