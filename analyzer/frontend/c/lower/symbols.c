// Functions and globals: their names, and the keys by which they link across units.
#include "analyzer/frontend/c/lower/function.h"

#include "rules/libraries.h"

#include <string.h>

// Makes a key that no other declaration in the unit has: USRs do not tell all lambdas apart.
static const char *claim_key(Unit *unit, const char *name, bool is_internal)
{
    const char *key = is_internal ? string_format(unit->arena, "%s:%s", unit->ir->path, name)
                                  : string_copy(unit->arena, name);
    if (table_get(&unit->keys, key))
        key = string_format(unit->arena, "%s:%s#%zu", unit->ir->path, name, unit->keys.count);
    table_put(&unit->keys, key, unit);
    return key;
}

static bool is_internal(CXCursor declaration)
{
    return clang_getCursorLinkage(declaration) != CXLinkage_External;
}

// Thrust's inline namespace is left out, so that a unit links to one that was read with the
// stand-in.
static const char *usr_of(Unit *unit, CXCursor declaration)
{
    char *usr =
        string_copy(unit->scratch, take_string(unit->scratch, clang_getCursorUSR(declaration)));
    for (char *name; (name = strstr(usr, "@N@THRUST_"));) {
        const char *rest = strchrnul(name + strlen("@N@"), '@');
        memmove(name, rest, strlen(rest) + 1);
    }
    return usr;
}

static bool is_among(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (string_equal(name, names[i]))
            return true;
    return false;
}

// The name may be written as `__name__`, or as `gnu::name`.
bool has_attribute(Unit *unit, CXCursor declaration, const char *name)
{
    if (!clang_Cursor_hasAttrs(declaration))
        return false;
    CursorList children = children_of(unit->scratch, declaration);
    list_each (const CXCursor, child, &children) {
        const FileText *file;
        if (child->kind != CXCursor_UnexposedAttr)
            continue;
        const char *text = spelled_at(unit, clang_getCursorLocation(*child), &file);
        if (string_starts_with(next_token(text), "::"))
            text = next_token(next_token(text) + 1);
        if (is_word(text, name) || is_word(text, string_format(unit->scratch, "__%s__", name)))
            return true;
    }
    return false;
}

static bool never_returns(Unit *unit, const FunctionSymbol *callee)
{
    static const char *const exits[] = {"exit", "_exit", "_Exit", "abort", "unreachable", "trap"};
    if (callee->is_library && is_among(callee->name, exits, LENGTH(exits)))
        return true;
    CXCursor declaration = callee->declaration;
    if (string_ends_with(callee->name, "LogMessageFatal::~LogMessageFatal"))
        return true;
    const char *type = take_string(unit->scratch, clang_getTypeSpelling(type_of(declaration)));
    const char *attribute = strstr(type, "__attribute__((noreturn))");
    if (attribute && !strchr(attribute + strlen("__attribute__((noreturn))"), ')'))
        return true;
    return has_attribute(unit, declaration, "noreturn") ||
           has_attribute(unit, declaration, "_Noreturn");
}

// libclang does not give the value in `noexcept(value)`, so such a function may throw.
static bool is_noexcept(CXCursor declaration)
{
    int kind = clang_getCursorExceptionSpecificationType(declaration);
    return kind == CXCursor_ExceptionSpecificationKind_BasicNoexcept ||
           kind == CXCursor_ExceptionSpecificationKind_DynamicNone ||
           (declaration.kind == CXCursor_Destructor &&
            kind != CXCursor_ExceptionSpecificationKind_ComputedNoexcept);
}

// The rest of the standard library and of Thrust throws only when memory or the device fails, and
// the analysis assumes that they do not.
static bool throws_on_bad_input(const FunctionSymbol *callee)
{
    static const char *const names[] = {"at",
                                        "value",
                                        "get",
                                        "any_cast",
                                        "stoi",
                                        "stol",
                                        "stoll",
                                        "stoul",
                                        "stoull",
                                        "stof",
                                        "stod",
                                        "stold",
                                        "substr",
                                        "compare",
                                        "visit",
                                        "rethrow_exception",
                                        "throw_with_nested",
                                        "rethrow_if_nested"};
    return is_among(callee->simple_name, names, LENGTH(names)) ||
           string_starts_with(callee->name, "std::filesystem::") ||
           string_starts_with(callee->name, "std::__throw");
}

static bool may_throw(Unit *unit, const FunctionSymbol *callee)
{
    if (callee->is_noexcept || callee->routine)
        return false;
    if (string_starts_with(callee->name, "std::") || string_starts_with(callee->name, "thrust::"))
        return throws_on_bad_input(callee);
    // CUDA's C++ overloads only call its C functions.
    if (callee->is_library && string_starts_with(callee->name, "cu"))
        return false;
    // The USR of a function with C linkage has no signature, which would start with '#'.
    return strchr(usr_of(unit, callee->declaration), '#') != NULL;
}

// Builtins, and functions that C code calls without declaring, have no written declaration.
static bool is_undeclared(Unit *unit, CXCursor declaration)
{
    const FileText *file;
    Location extent = extent_of(unit, declaration, &file);
    return !file || extent.length <= word_length(file->bytes + extent.offset);
}

static bool is_library_function(Unit *unit, CXCursor declaration, const char *name)
{
    if (string_starts_with(name, "std::") || string_starts_with(name, "thrust::"))
        return true;
    CXCursor definition = clang_getCursorDefinition(declaration);
    if (!is_null(definition))
        return is_in_library(definition);
    if (is_in_library(declaration) || is_in_library(clang_getCanonicalCursor(declaration)))
        return true;
    if (declaration.kind != CXCursor_FunctionDecl || !is_undeclared(unit, declaration))
        return false;
    return type_of(declaration).kind == CXType_FunctionProto || string_starts_with(name, "cuda") ||
           name_is_of_a_cuda_library(name) || name_lacks_a_contract(name);
}

static bool takes_this(Unit *unit, CXCursor declaration)
{
    enum CXCursorKind kind = declaration.kind == CXCursor_FunctionTemplate
                                 ? clang_getTemplateCursorKind(declaration)
                                 : declaration.kind;
    if (kind == CXCursor_FunctionDecl || clang_CXXMethod_isStatic(declaration))
        return false;
    // A lambda that captures nothing is a plain function, so that a pointer can lead to it.
    const RecordInfo *owner = record_of(unit, type_of(clang_getCursorSemanticParent(declaration)));
    return !owner || !owner->is_closure || owner->fields.count;
}

FunctionSymbol *callee_of(Unit *unit, CXCursor declaration)
{
    CXCursor canonical = clang_getCanonicalCursor(declaration);
    FunctionSymbol *callee = cursor_map_find(&unit->callees, canonical);
    if (callee)
        return callee;
    callee = arena_new(unit->scratch, FunctionSymbol, .declaration = declaration,
                       .name = string_copy(unit->arena, qualified_name(unit->scratch, declaration)),
                       .simple_name = spelling_of(unit->scratch, declaration));
    cursor_map_insert(&unit->callees, canonical, callee);

    callee->is_library = is_library_function(unit, declaration, callee->name);
    if (string_starts_with(callee->name, "__builtin_")) {
        callee->name += strlen("__builtin_");
        callee->is_library = true;
    }
    if (callee->is_library || is_null(clang_getCursorDefinition(declaration)))
        callee->routine = routine_by_symbol(callee->name);
    callee->is_library |= callee->routine != NULL;
    callee->has_this = takes_this(unit, declaration);
    callee->never_returns = never_returns(unit, callee);
    callee->is_noexcept = is_noexcept(declaration);
    callee->may_throw = may_throw(unit, callee);
    callee->is_undeclared = !callee->is_library && declaration.kind == CXCursor_FunctionDecl &&
                            is_null(clang_getCursorDefinition(declaration)) &&
                            is_undeclared(unit, declaration);
    if (!callee->is_library)
        callee->key = claim_key(unit, usr_of(unit, declaration), is_internal(declaration));
    return callee;
}

void queue_function(Unit *unit, FunctionSymbol *callee)
{
    if (callee->is_queued || callee->is_library)
        return;
    callee->is_queued = true;
    list_push(unit->scratch, &unit->queued_functions, callee);
}

const IrExpr *function_address(Lowerer *l, FunctionSymbol *callee)
{
    queue_function(l->unit, callee);
    return arena_new(l->arena, IrExpr, .kind = IR_FUNCTION, .type = &ir_address_type,
                     .name = callee->name, .key = callee->key);
}

// clang drops __managed__ on the host's side, so that is read from the text.
static Space declared_space(Unit *unit, CXCursor variable)
{
    const FileText *file;
    Location name = location_at(unit, clang_getCursorLocation(variable), &file);
    Location extent = extent_of(unit, variable, &file);
    if (file && name.file == extent.file) {
        const char *text = file->bytes + extent.offset, *end = file->bytes + name.offset;
        for (int room = 100; room && text > file->bytes && !strchr(";{}\n", text[-1]); room--)
            text--;
        for (; text < end && *text; text = next_token(text))
            if (is_word(text, "__managed__"))
                return SPACE_MANAGED;
    }
    if (!clang_Cursor_hasAttrs(variable))
        return SPACE_HOST;
    // clang itself marks constexpr variables as __constant__, but does not show that mark.
    CursorList children = children_of(unit->scratch, variable);
    list_each (const CXCursor, child, &children)
        if (child->kind == CXCursor_CUDADeviceAttr || child->kind == CXCursor_CUDAConstantAttr ||
            child->kind == CXCursor_CUDASharedAttr)
            return SPACE_DEVICE;
    return SPACE_HOST;
}

// C++ initialises a static local when control first reaches it, unless its value is constant.
bool is_initialised_on_first_use(Unit *unit, CXCursor variable)
{
    CXCursor initialiser = clang_Cursor_getVarDeclInitializer(variable);
    if (is_null(initialiser) || !is_function(clang_getCursorSemanticParent(variable)))
        return false;
    CursorList parts = descendants_of(unit->scratch, variable);
    list_each (const CXCursor, part, &parts) {
        CXCursor named = clang_getCursorReferenced(*part);
        if (part->kind == CXCursor_CXXNewExpr || part->kind == CXCursor_LambdaExpr ||
            part->kind == CXCursor_MemberRefExpr || named.kind == CXCursor_ParmDecl)
            return true;
        if (part->kind == CXCursor_CallExpr && !is_in_library(named))
            return true;
        if (named.kind == CXCursor_VarDecl && !clang_isConstQualifiedType(type_of(named)))
            return true;
    }
    return false;
}

static CXCursor definition_of(CXCursor variable)
{
    CXCursor definition = clang_getCursorDefinition(variable);
    if (!is_null(definition))
        return definition;
    if (!is_null(clang_Cursor_getVarDeclInitializer(variable)))
        return variable;
    // C's tentative definitions.
    CXCursor scope = clang_getCursorSemanticParent(variable);
    bool is_tentative =
        scope.kind == CXCursor_TranslationUnit && !clang_Cursor_hasVarDeclExternalStorage(variable);
    return is_tentative ? variable : clang_getNullCursor();
}

static IrVariable *new_global(Unit *unit, CXCursor declaration)
{
    IrVariable *variable =
        arena_new(unit->arena, IrVariable, .name = spelling_of(unit->arena, declaration),
                  .storage = STORAGE_GLOBAL, .is_internal = is_internal(declaration));
    const char *name = usr_of(unit, declaration);
    CXCursor scope = clang_getCursorSemanticParent(declaration);
    if (is_function(scope)) {
        // All the units that include an inline function share its statics.
        variable->is_internal = is_internal(scope) || !clang_Cursor_isFunctionInlined(scope);
        name = string_format(unit->scratch, "%s@%s", usr_of(unit, scope), variable->name);
    } else {
        table_put(&unit->globals_by_name, variable->name, variable);
    }
    variable->key = claim_key(unit, name, variable->is_internal);
    list_push(unit->arena, &unit->ir->globals, variable);
    return variable;
}

static void describe_global(Unit *unit, IrVariable *variable, CXCursor declaration)
{
    const FileText *file;
    variable->type = unit_type(unit, type_of(declaration));
    variable->space = declared_space(unit, declaration);
    variable->location = location_at(unit, clang_getCursorLocation(declaration), &file);
}

IrVariable *global_of(Unit *unit, CXCursor declaration)
{
    CXCursor canonical = clang_getCanonicalCursor(declaration);
    IrVariable *variable = cursor_map_find(&unit->globals, canonical);
    if (!variable) {
        variable = new_global(unit, declaration);
        cursor_map_insert(&unit->globals, canonical, variable);
        describe_global(unit, variable, declaration);
    }
    variable->is_library |= is_in_library(declaration);
    if (variable->is_defined || is_in_library(declaration))
        return variable;
    CXCursor definition = definition_of(declaration);
    // A weak definition may give way to one that this run does not see.
    if (is_null(definition) || has_attribute(unit, definition, "weak"))
        return variable;
    describe_global(unit, variable, definition);
    variable->is_defined = true;
    if (!is_initialised_on_first_use(unit, definition)) {
        list_push(unit->scratch, &unit->queued_initialisers,
                  (GlobalDefinition){variable, definition});
    } else if (variable->type->is_const) {
        IrType *type = arena_copy(unit->arena, variable->type, sizeof *type);
        type->is_const = false;
        variable->type = type;
    }
    return variable;
}
