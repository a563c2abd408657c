// The life of C++ objects: construction, copying, dynamic types and destruction.
#pragma once

#include "analyzer/frontend/c/lower/call.h"

// objects.c
ExprResult lower_construction(Lowerer *l, SourceCall *call);
void construct(Lowerer *l, const IrExpr *address, CXType type, ExprResults arguments);
void construct_default(Lowerer *l, const IrExpr *address, CXType type);
void construct_field(Lowerer *l, const IrExpr *object, const Field *field);

// copies.c
typedef enum { COPY_CONSTRUCTS, COPY_ASSIGNS } CopyKind;
void copy_object(Lowerer *l, const IrExpr *address, CXType type, ExprResult source, CopyKind kind);
void copy_members(Lowerer *l, const IrExpr *address, const RecordInfo *record, ExprResult source,
                  CopyKind kind);
void swap_by_moves(Lowerer *l, ExprResult a, ExprResult b);
bool is_relocated_unchanged(Lowerer *l, CXType type);
void destroy(Lowerer *l, const IrExpr *address, CXType type);
// For any number of objects that are not followed one by one: applies their destructors' effects.
void skip_destruction(Lowerer *l, const IrExpr *address, CXType type);
bool is_copier(CXCursor method, CopyKind kind);
bool is_mover(CXCursor method);
bool is_compiler_written(CXCursor method);
bool is_implicit_destructor(CXCursor method);

// elements.c
typedef struct {
    const IrExpr *first, *count;
    CXType type;
} Elements;

Elements array_elements(Lowerer *l, const IrExpr *address, CXType array);
void construct_elements(Lowerer *l, Elements elements);
void destroy_elements(Lowerer *l, Elements elements);
void move_elements(Lowerer *l, const IrExpr *to, CXType type, Elements from); // as bytes
void copy_elements(Lowerer *l, const IrExpr *to, CXType type, Elements from, CopyKind kind);
void copy_array(Lowerer *l, const IrExpr *address, CXType array, ExprResult source, CopyKind kind);
void fill_with_copies(Lowerer *l, Elements elements, ExprResult original);

// dynamic_types.c
void install_dynamic_type(Lowerer *l, const IrExpr *object, const RecordInfo *record);
const IrExpr *type_identity(Lowerer *l, CXType type); // a number that stands for the type
const IrExpr *cast_dynamically(Lowerer *l, const IrExpr *object, CXType from, CXType to);
ExprResult lower_dynamic_cast(Lowerer *l, CXCursor operand, CXType type);
ExprResult lower_typeid(Lowerer *l, CXCursor expression);
bool call_on_type_info(Lowerer *l, const SourceCall *call, ExprResult *result);

// classes.c
void describe_class(Lowerer *l); // of the method or constructor that is being lowered

// virtual.c
CXCursor virtual_destructor(const RecordInfo *record); // or null
void note_overrides(Lowerer *l, CXCursor method);
const IrExpr *virtual_target(Lowerer *l, const IrExpr *object, CXCursor method); // or NULL
void install_virtual_methods(Lowerer *l, const IrExpr *object, const RecordInfo *record);

// heap.c
ExprResult lower_new(Lowerer *l, CXCursor expression, ExprContext context);
void lower_delete(Lowerer *l, CXCursor expression);
void delete_object(Lowerer *l, const IrExpr *pointer, CXType type);
void note_array_length(Lowerer *l, Elements elements); // for delete_array
void delete_array(Lowerer *l, const IrExpr *pointer, CXType element);
