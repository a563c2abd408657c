// Clang's types as the IR's, and what the lowering knows about each class.
#pragma once

#include "analyzer/frontend/c/lower/unit.h"

#define NO_TYPE ((CXType){0})

// How a class is represented. Bodies in system headers are never read, so library/ stands in for
// the classes that matter.
typedef enum {
    MODEL_NONE,      // the user's class, or a plain struct
    MODEL_OPAQUE,    // any other class of a library: its state is unknown
    MODEL_NUMBER,    // __half, cuComplex, std::complex: a TYPE_REAL
    MODEL_ITERATOR,  // a vector's iterator, thrust::device_ptr: a TYPE_POINTER
    MODEL_REFERENCE, // thrust::device_reference, std::reference_wrapper: a TYPE_POINTER
    MODEL_ARRAY,     // std::array: a TYPE_ARRAY
    MODEL_VECTOR,
    MODEL_VIEW, // std::initializer_list, std::span
    MODEL_UNIQUE_POINTER,
    MODEL_SHARED_POINTER,
    MODEL_WEAK_POINTER,
    MODEL_TUPLE, // std::pair too
    MODEL_FUNCTION,
    MODEL_OPTIONAL,
} ClassModel;

// A variable that a closure holds.
typedef struct {
    CXCursor variable;
    const IrType *type; // of the variable
    bool is_by_reference;
    const char *field;
} Capture;

typedef struct {
    const char *name;
    CXType type;
    CXCursor cursor; // null for the parts of a tuple
} Field;

typedef struct RecordInfo {
    CXType type;
    const char *name;
    ClassModel model;
    DataType number;  // of a MODEL_NUMBER
    CXType element;   // of a modelled container or pointer
    Space space;      // of a vector's elements
    bool never_moves; // a list or deque: a vector whose elements stay where they are

    LIST(CXType) bases;
    LIST(Field) fields;
    CursorList methods;
    CXCursor destructor; // null unless the user declared it
    bool is_union;
    bool is_aggregate;
    bool needs_destruction;
    bool is_plain_data; // copied bit by bit

    bool is_polymorphic; // it has or inherits a virtual method

    bool is_closure;
    CXCursor generic_body; // of a generic lambda; null otherwise
    bool is_on_device;
    const struct RecordInfo *enclosing; // the class of `this`, if that is captured
    LIST(Capture) captures;             // known once the lambda expression has been lowered
} RecordInfo;

RecordInfo *record_of(Unit *unit, CXType type); // NULL unless it is a class, struct or union
ClassModel model_of(Lowerer *l, CXType type);
const IrType *unit_type(Unit *unit, CXType type);
const IrType *value_type(Lowerer *l, CXType type); // arrays and functions become pointers
bool is_same_type(const IrType *a, const IrType *b);
bool is_object(Lowerer *l, CXType type); // a class that is not represented as a scalar
bool needs_destruction(Unit *unit, CXType type);
bool is_owned_member(const RecordInfo *record,
                     const Field *field);                     // destroyed along with the record
bool derives_from(Unit *unit, CXType type, const char *base); // by its qualified name
bool is_plain_data(Unit *unit, CXType type);
CXType innermost_element(CXType type);
const IrExpr *size_of(Lowerer *l, CXType type);
const IrExpr *count_of(Lowerer *l, CXType array);
void note_variable_extents(Lowerer *l, CXType type, CursorList sizes);
