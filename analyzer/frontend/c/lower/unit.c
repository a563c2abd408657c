// Finds what to lower: every definition outside the system's headers, and then the instantiations
// and lambdas that those use.
#include "analyzer/frontend/c/host/models.h"
#include "analyzer/frontend/c/lower/objects.h"

static bool is_pattern(CXCursor declaration)
{
    for (; clang_isDeclaration(declaration.kind);
         declaration = clang_getCursorSemanticParent(declaration))
        if (declaration.kind == CXCursor_FunctionTemplate ||
            declaration.kind == CXCursor_ClassTemplate ||
            declaration.kind == CXCursor_ClassTemplatePartialSpecialization)
            return true;
    return false;
}

static void collect_function(Unit *unit, CXCursor function)
{
    if (!clang_isCursorDefinition(function) || is_compiler_written(function) ||
        (function.kind == CXCursor_FunctionDecl &&
         clang_getCursorAvailability(function) == CXAvailability_NotAvailable))
        return;
    if (is_pattern(function) || is_pattern(clang_getCursorLexicalParent(function))) {
        list_push(unit->scratch, &unit->patterns, function);
        return;
    }
    // A lambda's body must wait until its captures are known.
    const RecordInfo *owner = record_of(unit, type_of(clang_getCursorSemanticParent(function)));
    if (!owner || !owner->is_closure)
        queue_function(unit, callee_of(unit, function));
}

static enum CXChildVisitResult collect_child(CXCursor child, CXCursor parent, CXClientData unit)
{
    (void)parent;
    collect_definitions(unit, child);
    return CXChildVisit_Continue;
}

// A model's functions are lowered only if something calls them.
static bool is_in_model(Unit *unit, CXCursor declaration)
{
    const FileText *file;
    location_at(unit, clang_getCursorLocation(declaration), &file);
    return file && string_starts_with(file->path, MODEL_FOLDER);
}

void collect_definitions(Unit *unit, CXCursor declaration)
{
    if (!clang_isDeclaration(declaration.kind) || is_in_library(declaration) ||
        is_in_model(unit, declaration))
        return;
    switch (declaration.kind) {
    case CXCursor_StructDecl:
    case CXCursor_ClassDecl:
        // An explicit instantiation has methods but no children.
        if (!is_null(clang_getSpecializedCursorTemplate(declaration)) && !is_pattern(declaration)) {
            const RecordInfo *record = record_of(unit, type_of(declaration));
            for (size_t i = 0; record && i < record->methods.count; i++)
                collect_function(unit, clang_getCursorDefinition(record->methods.items[i]));
        }
        clang_visitChildren(declaration, collect_child, unit);
        break;
    case CXCursor_Namespace:
    case CXCursor_LinkageSpec:
    case CXCursor_UnexposedDecl:
    case CXCursor_UnionDecl:
    case CXCursor_ClassTemplate:
    case CXCursor_ClassTemplatePartialSpecialization:
    case CXCursor_FriendDecl:
        clang_visitChildren(declaration, collect_child, unit);
        break;
    case CXCursor_VarDecl:
        // An internal constant is added only when something uses it.
        if (!is_pattern(declaration) &&
            (clang_getCursorLinkage(declaration) == CXLinkage_External ||
             !clang_isConstQualifiedType(type_of(declaration))))
            if (!clang_Cursor_hasVarDeclExternalStorage(declaration) ||
                clang_isCursorDefinition(declaration))
                global_of(unit, declaration);
        break;
    default:
        if (is_function(declaration))
            collect_function(unit, declaration);
    }
}

// A key that a template shares with its instantiations: their bodies are at one position.
static const char *body_position(Unit *unit, CXCursor function)
{
    const FileText *file;
    CXCursor body = last_of(children_of(unit->scratch, function));
    Location location = location_at(unit, start_of(body), &file);
    return string_format(unit->scratch, "%u:%s", location.offset, file ? file->path : "");
}

// Whether the function hands others to Python, as the body of PYBIND11_MODULE does.
static bool exports_to_python(Unit *unit, CXCursor function)
{
    const RecordInfo *module =
        record_of(unit, referent_of(type_of(clang_Cursor_getArgument(function, 0))));
    return module && (string_equal(module->name, "pybind11::module_") ||
                      string_equal(module->name, "torch::Library"));
}

static void note_export(Unit *unit, const IrExpr *expression)
{
    const IrExpr *value = ir_inside_casts(expression);
    if (value && value->kind == IR_FUNCTION && value->key)
        list_push(unit->arena, &unit->ir->exported, value->key);
}

static void note_exports(Unit *unit, const IrFunction *exporter)
{
    list_each (const IrBlock, block, &exporter->blocks)
        list_each (const IrInstruction, instruction, &block->instructions) {
            note_export(unit, instruction->value);
            for (size_t i = 0; instruction->call && i < instruction->call->arguments.count; i++)
                note_export(unit, instruction->call->arguments.items[i].value);
        }
}

static void lower_queued_function(Unit *unit, const FunctionSymbol *callee)
{
    CXCursor definition = clang_getCursorDefinition(callee->declaration);
    // A virtual call may lead to a destructor that nobody wrote, and that clang has not defined.
    if (is_null(definition) && is_implicit_destructor(callee->declaration))
        definition = callee->declaration;
    if (is_null(definition))
        return;
    if (is_pattern(definition)) {
        const RecordInfo *owner =
            record_of(unit, type_of(clang_getCursorSemanticParent(definition)));
        if (owner && owner->is_closure)
            list_push(unit->scratch, &unit->patterns, definition);
        return;
    }
    if (!is_null(clang_getSpecializedCursorTemplate(definition)))
        table_put(&unit->instantiated_bodies, body_position(unit, definition), unit);
    // A short kernel may be the reference that a result is compared with.
    enum { SHORT_KERNEL = 8000 };
    const FileText *file;
    size_t count = unit->ir->functions.count;
    if (!is_device_only(unit->scratch, definition) ||
        extent_of(unit, definition, &file).length <= SHORT_KERNEL || stores_pointers(definition) ||
        mentions_cublas(unit, definition))
        lower_function(unit, callee, definition, false);
    // Messages name what the program's variables hold, and never a model's.
    if (unit->ir->functions.count > count && is_in_model(unit, definition))
        list_each (IrVariable *, variable, &unit->ir->functions.items[count]->variables)
            (*variable)->name = NULL;
    // Python may call with anything, just as where there is no caller. So an exporter is lowered
    // only to find the templates and lambdas that it names.
    bool is_exporter = exports_to_python(unit, definition);
    if (is_exporter && unit->ir->functions.count > count)
        note_exports(unit, unit->ir->functions.items[count]);
    if (is_exporter || string_starts_with(callee->simple_name, TRIAL_PREFIX))
        unit->ir->functions.count = count;
}

// libclang does not tell a unit's language, but it prints `S` for `struct S` only in C++.
static bool is_cxx(CXTranslationUnit source)
{
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(clang_getTranslationUnitCursor(source));
    bool omits_tags = clang_PrintingPolicy_getProperty(policy, CXPrintingPolicy_SuppressTagKeyword);
    clang_PrintingPolicy_dispose(policy);
    return omits_tags;
}

void lower_unit(Arena *arena, CXTranslationUnit source, LibraryFiles libraries,
                StatementHooks *hooks, IrUnit *ir)
{
    Arena *scratch = arena_create();
    Table table = {.arena = scratch};
    Unit unit = {.arena = arena,
                 .scratch = scratch,
                 .source = source,
                 .libraries = libraries,
                 .hooks = hooks,
                 .ir = ir,
                 .files = table,
                 .types = table,
                 .keys = table,
                 .globals_by_name = table,
                 .instantiated_bodies = table,
                 .records = {table},
                 .callees = {table},
                 .globals = {table},
                 .constants = {table},
                 .escaped_patterns = {table}};
    unit.is_cxx = is_cxx(source);
    note_errors(&unit);
    clang_visitChildren(clang_getTranslationUnitCursor(source), collect_child, &unit);

    // Lowering anything may lengthen any of the lists.
    for (size_t functions = 0, initialisers = 0, patterns = 0;;) {
        if (functions < unit.queued_functions.count) {
            lower_queued_function(&unit, unit.queued_functions.items[functions++]);
        } else if (initialisers < unit.queued_initialisers.count) {
            lower_initialiser(&unit, unit.queued_initialisers.items[initialisers++]);
        } else if (patterns < unit.patterns.count) {
            CXCursor pattern = unit.patterns.items[patterns++];
            const char *position = body_position(&unit, pattern);
            if ((!table_get(&unit.instantiated_bodies, position) ||
                 cursor_map_find(&unit.escaped_patterns, pattern)) &&
                mentions_cublas(&unit, pattern))
                lower_function(&unit, callee_of(&unit, pattern), pattern, true);
        } else {
            break;
        }
    }
    arena_destroy(scratch);
}
