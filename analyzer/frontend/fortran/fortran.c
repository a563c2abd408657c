// The stages, a folder each: text/ makes statements of tokens, syntax/ sorts them into scopes and
// parses expressions, meaning/ resolves names, and lower/ makes IR.
#include "analyzer/frontend/fortran/fortran.h"

#include "analyzer/frontend/fortran/lower/lowering.h"
#include "analyzer/frontend/fortran/text/guards.h"

static IrUnit *begin_unit(FortranProgram *program, const Source *source, const Scan *scan)
{
    Arena *arena = program->arena;
    IrUnit *unit =
        arena_new(arena, IrUnit, .path = source->path, .is_fortran = true, .keeps_locals = true,
                  .names_device_memory = true, .missing_headers = scan->missing_includes,
                  .assumed_macros = scan->assumed);
    list_each (const char *const, macro, &scan->undefined)
        if ((source->may_assume_macros || scan->missing_includes.count) &&
            !word_is_among(*macro, "__* _CUDA* _OPENACC* _OPENMP* _WIN*"))
            list_push(arena, &unit->undefined_macros, *macro);
    list_each (const HiddenWord, hidden, &scan->hidden) {
        const Routine *routine = program_routine(program, hidden->word);
        if (!hidden->is_called || !routine || !routine->operand_count)
            continue;
        Position end = hidden->position + (Position)strlen(hidden->word);
        list_push(arena, &unit->unread_calls,
                  (IrUnreadCall){corpus_locate(program->corpus, hidden->position, end),
                                 routine->spelling,
                                 string_format(arena, "behind `%s`", hidden->guard)});
    }
    return unit;
}

Lowered *fortran_read(Arena *arena, const Source *sources, size_t count)
{
    Corpus corpus = corpus_make(arena);
    const Scan *scans = scan_behind_guards(&corpus, sources, count);

    FortranProgram program = program_make(&corpus, count);
    Lowered *results = arena_array(arena, Lowered, count);
    for (size_t i = 0; i < count; i++) {
        const Scan *scan = &scans[i];
        IrUnit *unit = scan->error ? NULL : begin_unit(&program, &sources[i], scan);
        results[i] = (Lowered){.unit = unit, .error = scan->error, .files_read = scan->files_read};
        program.sources[i] = (FortranSource){&sources[i], unit, {.arena = arena}};
        program_add(&program, scoping_units_of(arena, &scan->statements, i));
    }
    lower_program(&program);
    return results;
}
