#include "analyzer/frontend/c/lower/cursor.h"

#include "common/text.h"

const char *take_string(Arena *arena, CXString string)
{
    const char *bytes = clang_getCString(string);
    const char *copy = bytes && *bytes ? string_copy(arena, bytes) : "";
    clang_disposeString(string);
    return copy;
}

const char *spelling_of(Arena *arena, CXCursor cursor)
{
    return take_string(arena, clang_getCursorSpelling(cursor));
}

static bool names_a_scope(CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_Namespace:
        return !clang_Cursor_isInlineNamespace(cursor) && !clang_Cursor_isAnonymous(cursor);
    case CXCursor_StructDecl:
    case CXCursor_ClassDecl:
    case CXCursor_UnionDecl:
    case CXCursor_ClassTemplate:
    case CXCursor_ClassTemplatePartialSpecialization:
        return !clang_Cursor_isAnonymous(cursor);
    default:
        return false;
    }
}

const char *qualified_name(Arena *arena, CXCursor declaration)
{
    const char *name = spelling_of(arena, declaration);
    for (CXCursor scope = clang_getCursorSemanticParent(declaration);
         clang_isDeclaration(scope.kind) && !is_function(scope);
         scope = clang_getCursorSemanticParent(scope))
        if (names_a_scope(scope))
            name = string_format(arena, "%s::%s", spelling_of(arena, scope), name);
    return name;
}

typedef struct {
    Arena *arena;
    CursorList found;
    bool only_expressions;
    enum CXChildVisitResult next;
} CursorCollector;

static enum CXChildVisitResult collect(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    CursorCollector *collector = data;
    if (!collector->only_expressions || clang_isExpression(cursor.kind))
        list_push(collector->arena, &collector->found, cursor);
    return collector->next;
}

static CursorList visit(CXCursor cursor, CursorCollector collector)
{
    clang_visitChildren(cursor, collect, &collector);
    return collector.found;
}

CursorList children_of(Arena *arena, CXCursor cursor)
{
    return visit(cursor, (CursorCollector){.arena = arena, .next = CXChildVisit_Continue});
}

CursorList written_members_of(Arena *arena, CXCursor class)
{
    CXCursor pattern = clang_getSpecializedCursorTemplate(class);
    return children_of(arena, is_null(pattern) ? class : pattern);
}

CursorList descendants_of(Arena *arena, CXCursor cursor)
{
    return visit(cursor, (CursorCollector){.arena = arena, .next = CXChildVisit_Recurse});
}

CursorList operands_of(Arena *arena, CXCursor cursor)
{
    return visit(
        cursor,
        (CursorCollector){.arena = arena, .only_expressions = true, .next = CXChildVisit_Continue});
}

CXCursor last_of(CursorList cursors)
{
    return cursors.count ? cursors.items[cursors.count - 1] : clang_getNullCursor();
}

CXCursor object_of_member(Arena *arena, CXCursor member)
{
    CursorList operands = operands_of(arena, member);
    list_each (const CXCursor, operand, &operands) {
        enum CXTypeKind kind = clang_getCanonicalType(clang_getCursorType(*operand)).kind;
        if (kind != CXType_Enum && (kind < CXType_Bool || kind > CXType_Int128))
            return *operand;
    }
    return clang_getNullCursor();
}

CXCursor child_of_kind(Arena *arena, CXCursor cursor, enum CXCursorKind kind)
{
    CursorList children = children_of(arena, cursor);
    list_each (const CXCursor, child, &children)
        if (child->kind == kind)
            return *child;
    return clang_getNullCursor();
}

CXCursor without_wrappers(Arena *arena, CXCursor expression)
{
    while (expression.kind == CXCursor_ParenExpr || expression.kind == CXCursor_UnexposedExpr) {
        CursorList operands = operands_of(arena, expression);
        if (operands.count != 1)
            break;
        expression = operands.items[0];
    }
    return expression;
}

bool is_null(CXCursor cursor)
{
    return clang_isInvalid(cursor.kind);
}

bool is_function(CXCursor declaration)
{
    switch (declaration.kind) {
    case CXCursor_FunctionDecl:
    case CXCursor_CXXMethod:
    case CXCursor_Constructor:
    case CXCursor_Destructor:
    case CXCursor_ConversionFunction:
    case CXCursor_FunctionTemplate:
        return true;
    default:
        return false;
    }
}

bool is_in_library(CXCursor declaration)
{
    return clang_Location_isInSystemHeader(clang_getCursorLocation(declaration));
}

CXSourceLocation start_of(CXCursor cursor)
{
    return clang_getRangeStart(clang_getCursorExtent(cursor));
}

bool evaluate_integer(CXCursor cursor, int64_t *value)
{
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    if (!result)
        return false;
    bool is_integer = clang_EvalResult_getKind(result) == CXEval_Int;
    if (is_integer)
        *value = clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
    return is_integer;
}

CXType type_of(CXCursor cursor)
{
    return clang_getCanonicalType(clang_getCursorType(cursor));
}

CXType referent_of(CXType type)
{
    type = clang_getCanonicalType(type);
    return is_reference(type) ? clang_getCanonicalType(clang_getPointeeType(type)) : type;
}

CXType target_of(CXType type)
{
    return clang_getCanonicalType(is_array(type) ? clang_getArrayElementType(type)
                                                 : clang_getPointeeType(type));
}

CXType template_argument(CXType type, unsigned index)
{
    return clang_getCanonicalType(clang_Type_getTemplateArgumentAsType(type, index));
}

bool is_reference(CXType type)
{
    return type.kind == CXType_LValueReference || type.kind == CXType_RValueReference;
}

bool is_array(CXType type)
{
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
           type.kind == CXType_VariableArray || type.kind == CXType_DependentSizedArray;
}

bool is_function_type(CXType type)
{
    return type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto;
}

bool is_same_class(CXType a, CXType b)
{
    return a.kind == CXType_Record && b.kind == CXType_Record &&
           clang_equalTypes(clang_getUnqualifiedType(a), clang_getUnqualifiedType(b));
}

// Entries whose cursors have the same hash form a chain.
typedef struct CursorEntry {
    CXCursor cursor;
    void *value;
    const struct CursorEntry *next;
} CursorEntry;

void *cursor_map_find(const CursorMap *map, CXCursor cursor)
{
    unsigned hash = clang_hashCursor(cursor);
    for (const CursorEntry *entry = table_find(&map->table, &hash, sizeof hash); entry;
         entry = entry->next)
        if (clang_equalCursors(entry->cursor, cursor))
            return entry->value;
    return NULL;
}

void cursor_map_insert(CursorMap *map, CXCursor cursor, void *value)
{
    unsigned hash = clang_hashCursor(cursor);
    CursorEntry *entry = arena_new(map->table.arena, CursorEntry, .cursor = cursor, .value = value,
                                   .next = table_find(&map->table, &hash, sizeof hash));
    table_insert(&map->table, &hash, sizeof hash, entry);
}
