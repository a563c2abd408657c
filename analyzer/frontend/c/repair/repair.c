#include "analyzer/frontend/c/repair/state.h"

#include "analyzer/frontend/c/parse/walk.h"
#include "common/text.h"

typedef void (*Repair)(Repairs *, const ParseError *);

static Repairs no_repairs(Parser *parser)
{
    Arena *arena = parser->arena;
    return (Repairs){.arena = arena,
                     .parser = parser,
                     .outlines.arena = arena,
                     .uses.arena = arena,
                     .guessed.arena = arena,
                     .files_with_errors.arena = arena,
                     .damaging.arena = arena,
                     .unknown_macros.arena = arena,
                     .last_lost_includes.arena = arena};
}

// With a header missing, the source is parsed several times. Large headers of templates then cost
// most of each parse, and errors in the many that nothing uses cost further parses.
bool repairs_foresee_slow_templates(Repairs *repairs)
{
    enum { MANY_TOKENS = 6000 };
    const Parser *parser = repairs->parser;
    const Survey *survey = parser->configuration.survey;
    bool lacks_header = false;
    list_each (const LibraryInclude, library, &survey->library_includes)
        lacks_header |= library->include->kind == INCLUDE_UNKNOWN;
    if (!lacks_header || parser->project->language == LANGUAGE_C)
        return false;
    ptrdiff_t tokens = 0;
    list_each (Visit *const, visit, &survey->visits) {
        if ((*visit)->file == parser->project->main)
            continue;
        const Outline *outline = repairs_outline(repairs, (*visit)->file);
        list_each (const Item, item, &outline->items)
            if (token_spells(item->first, "template"))
                tokens += item->last - item->first;
    }
    return tokens > MANY_TOKENS;
}

Repairs *repairs_begin(Parser *parser)
{
    Repairs *repairs = arena_array(parser->arena, Repairs, 1);
    *repairs = no_repairs(parser);
    stub_unknown_headers(repairs);
    if (project_uses_cxx_stand_ins(parser->project))
        foresee_assert(repairs);
    return repairs;
}

void repairs_change(Repairs *repairs, SourceFile *file, const char *start, const char *end,
                    const char *text)
{
    repairs->has_changed |= source_file_change(file, start, end, text);
}

bool repairs_guess(Repairs *repairs, StringList *part, const char *name, const char *text)
{
    if (!table_add_string(&repairs->guessed, name))
        return false;
    list_push(repairs->arena, part, text);
    repairs->has_changed = true;
    return true;
}

void repairs_mark_damaging(Repairs *repairs, const char *name)
{
    table_put(&repairs->damaging, name, repairs);
}

static const char *header_of_guesses(Repairs *repairs)
{
    if (repairs->declarations.count + repairs->methods.count + repairs->macros.count == 0)
        return NULL;
    Text text = {.arena = repairs->arena};
    text_add(&text, "#define __TIDY_MEMBERS");
    StringList members = foresee_methods(repairs);
    strings_append(repairs->arena, &members, repairs->members);
    list_each (const char *, member, &members)
        text_printf(&text, " \\\n%s", *member);
    text_add(&text, "\n#define __TIDY_METHODS");
    list_each (const char *, method, &repairs->methods)
        text_printf(&text, " \\\n%s", *method);
    text_add(&text, "\n#include <__tidy_guesses.h>\n"
                    "enum { __tidy_unknown_size = sizeof(__tidy_unknown) };\n");
    list_each (const char *, declaration, &repairs->declarations)
        text_printf(&text, "%s\n", *declaration);
    list_each (const char *, macro, &repairs->macros)
        text_printf(&text, "%s\n", *macro);
    return text_string(&text);
}

// Surveys the project headers that the parse read and the survey missed: those named by a macro, or
// behind a condition that it misjudged.
static void adopt_late_files(Repairs *repairs)
{
    Parser *parser = repairs->parser;
    Project *project = parser->project;
    list_each (const Inclusion, inclusion, &parser->inclusions) {
        if (inclusion->is_system || string_starts_with(inclusion->path, VIRTUAL_FOLDER))
            continue;
        SourceFile *file = project_read(project, inclusion->path);
        if (!file || survey_visit(parser->configuration.survey, file))
            continue;
        list_push(repairs->arena, &project->late_files, file);
        parser->configuration.survey =
            survey_take(repairs->arena, project, parser->configuration.assumed);
        stub_unknown_headers(repairs);
        repairs->has_changed = true;
    }
}

// Kernels use intrinsics that clang or our stand-ins lack, and cannot call cuBLAS.
static bool is_in_device_code(const ParseError *error)
{
    const Item *item = error->item;
    return item && item->body && error->token > item->body &&
           token_find(item->first, "__global__ __device__ {") < item->body &&
           token_find(item->first, "__host__ {") >= item->body;
}

// Reads a `.c` file again as C++ if it has errors that missing declarations cannot explain, such as
// a reference parameter.
static void try_cxx(Repairs *repairs, const ParseError *error)
{
    Parser *parser = repairs->parser;
    const Token *token = error->token;
    if (parser->project->language != LANGUAGE_C || !token ||
        !(error_says(error, "must use 'struct' tag") ||
          error_says(error, "C does not support default") ||
          (error_says(error, "expected") && token_spells(token, "&")) ||
          (error_is_undeclared_name(error) && word_is_among(error->name, "nullptr constexpr"))))
        return;
    parser->project->language = LANGUAGE_CXX;
    parser->configuration.survey =
        survey_take(repairs->arena, parser->project, parser->configuration.assumed);
    *repairs = no_repairs(parser); // what was guessed for C is guessed again
    repairs->has_changed = true;
}

bool repairs_try(Repairs *repairs)
{
    static const Repair stages[][4] = {
        {repair_missing_header},
        {try_cxx},
        {repair_circular_hip_macros},
        {repair_missing_include, repair_fragment},
        {guess_export_macro, guess_macro, guess_type, guess_plain_value},
        {guess_value, repair_template_argument},
    };
    repairs->has_changed = false;
    ParseErrorList errors = repairs_errors(repairs);
    adopt_late_files(repairs);
    repair_lost_includes(repairs);
    for (size_t i = 0; i < LENGTH(stages) && !repairs->has_changed; i++)
        for (size_t j = 0; j < LENGTH(stages[i]) && stages[i][j]; j++)
            list_each (const ParseError, error, &errors)
                if (!is_in_device_code(error) || stages[i][j] == repair_missing_include)
                    stages[i][j](repairs, error);
    repairs->parser->guesses = header_of_guesses(repairs);
    return repairs->has_changed;
}

static bool uses_damaging_name(const Repairs *repairs, const Item *item)
{
    for (const Token *token = item->first; token <= item->last; token++)
        if (table_find(&repairs->damaging, token->start, token->length))
            return true;
    return false;
}

// Marks the function as damaged if it uses a guessed name that may hide what it does. A function
// that was wrapped around loose statements spans several items, so all those up to the next
// function count.
static void mark_if_damaged(Repairs *repairs, IrFunction *function)
{
    function->is_damaged |= calls_guessed_method(function);
    const Location *location = &function->location;
    const SourceFile *file =
        location->file ? project_find(repairs->parser->project, location->file) : NULL;
    if (!file)
        return;
    const Outline *outline = repairs_outline(repairs, file);
    const Item *item = outline_item_at(outline, file->text + location->offset);
    const Item *end = outline->items.items + outline->items.count;
    for (; item && item < end; item++) {
        function->is_damaged |= uses_damaging_name(repairs, item);
        if (item->kind != ITEM_OTHER || item + 1 == end || item[1].kind != ITEM_OTHER)
            break;
    }
}

static enum CXChildVisitResult find_unknown_size(CXCursor cursor, CXCursor parent,
                                                 CXClientData data)
{
    (void)parent;
    CXString name = clang_getCursorSpelling(cursor);
    bool is_it = string_equal(clang_getCString(name), "__tidy_unknown_size");
    clang_disposeString(name);
    if (is_it)
        *(int64_t *)data = clang_getEnumConstantDeclValue(cursor);
    return is_it                              ? CXChildVisit_Break
           : cursor.kind == CXCursor_EnumDecl ? CXChildVisit_Recurse
                                              : CXChildVisit_Continue;
}

// A guessed type has no real size, but clang needs one and folds it into constants and strides. So
// the type is given an unusual size (see __tidy_guesses.h), and every multiple of that is made
// unknown again here.
typedef struct {
    UnitWalker walker;
    int64_t size;
} SizeEraser;

static void erase_type_size(UnitWalker *walker, IrType *type)
{
    int64_t size = ((SizeEraser *)walker)->size;
    if (type->size == size)
        type->kind = TYPE_UNKNOWN;
    if (type->size != 0 && type->size % size == 0)
        type->size = 0;
}

static void erase_constant(UnitWalker *walker, IrExpr *expression)
{
    if (expression->kind == IR_INTEGER && expression->integer != 0 &&
        expression->integer % ((SizeEraser *)walker)->size == 0)
        *expression = (IrExpr){.kind = IR_UNKNOWN, .type = expression->type};
}

void repairs_finish(Repairs *repairs, IrUnit *unit)
{
    repairs_add_gaps(repairs, unit);
    unit->guessed_assertions = repairs->assertions;
    if (!repairs->parser->guesses)
        return;
    list_each (IrFunction *, function, &unit->functions)
        mark_if_damaged(repairs, *function);
    SizeEraser eraser = {.walker = {.type = erase_type_size, .expression = erase_constant}};
    clang_visitChildren(clang_getTranslationUnitCursor(repairs->parser->unit), find_unknown_size,
                        &eraser.size);
    if (eraser.size > 0)
        unit_walk(repairs->arena, unit, &eraser.walker);
}
