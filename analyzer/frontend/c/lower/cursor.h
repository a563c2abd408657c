// Conveniences over libclang's cursors and types.
#pragma once

#include "common/list.h"
#include "common/table.h"

#include <clang-c/Index.h>
#include <stdbool.h>
#include <stdint.h>

typedef LIST(CXCursor) CursorList;

// Copies the string and disposes of it.
const char *take_string(Arena *arena, CXString string);

const char *spelling_of(Arena *arena, CXCursor cursor);

// "a::B::f", without template arguments and without inline or unnamed namespaces.
const char *qualified_name(Arena *arena, CXCursor declaration);

CursorList children_of(Arena *arena, CXCursor cursor);
// The members of a class as its source has them: for an instance, those of the template.
CursorList written_members_of(Arena *arena, CXCursor class);
CursorList descendants_of(Arena *arena, CXCursor cursor);
CursorList operands_of(Arena *arena, CXCursor cursor); // the children that are expressions

// These give the null cursor if there is none.
CXCursor last_of(CursorList cursors);
// The `a` of `a.f<2>`, whose operands include the template arguments. The null cursor for `this`.
CXCursor object_of_member(Arena *arena, CXCursor member);
CXCursor child_of_kind(Arena *arena, CXCursor cursor, enum CXCursorKind kind);

// Looks through parentheses and the nodes that have no spelling, such as implicit casts.
CXCursor without_wrappers(Arena *arena, CXCursor expression);

bool is_null(CXCursor cursor);
bool is_function(CXCursor declaration);
bool is_in_library(CXCursor declaration);
CXSourceLocation start_of(CXCursor cursor);
bool evaluate_integer(CXCursor cursor, int64_t *value);

// All of these give canonical types.
CXType type_of(CXCursor cursor);
CXType referent_of(CXType type); // what a reference refers to; any other type is itself
CXType target_of(CXType type);   // of a pointer or array
CXType template_argument(CXType type, unsigned index);

bool is_reference(CXType type);
bool is_array(CXType type);
bool is_function_type(CXType type);
bool is_same_class(CXType a, CXType b); // const or not

// From declarations to anything. Start with `{.table.arena = arena}`.
typedef struct {
    Table table;
} CursorMap;

void *cursor_map_find(const CursorMap *map, CXCursor cursor);
void cursor_map_insert(CursorMap *map, CXCursor cursor, void *value);
