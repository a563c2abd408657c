// Models of the C++ library and of Thrust. The engine knows no C++, so containers and smart
// pointers become plain fields, allocations and copies. A member that has no model is an ordinary
// library call, which may change the object and all that it points to.
#pragma once

#include "analyzer/clang/lower/context.h"

// Elements that lie in a row.
typedef struct {
    const IrExpr *first, *count;
    CXType type;
} Elements;

// models.c
void choose_model(Unit *unit, Record *record, CXCursor declaration);
bool model_call(Lowerer *l, const Call *call, Value *result); // false if there is no model
void model_construct(Lowerer *l, const IrExpr *address, const Record *record, ValueList arguments);
void model_copy(Lowerer *l, const IrExpr *address, const Record *record, Value source,
                CopyKind kind);
void model_destroy(Lowerer *l, const IrExpr *address, const Record *record);
ValueList forwarded(Lowerer *l, ValueList arguments); // through a library's reference parameters
bool is_called(const Call *call, const char *names);  // any of "a b c", in any scope

// The rest serve models.c. Each `call_...` is false if it has no model for the call.

// scalars.c
DataType complex_of(CXType part);
const IrExpr *complex_from(Lowerer *l, const IrType *type, ValueList parts);
void construct_scalar(Lowerer *l, const IrExpr *address, const Record *record, ValueList arguments);
bool call_on_scalars(Lowerer *l, const Call *call, Value *result);
Value element_result(Lowerer *l, const Call *call, const IrExpr *address, CXType element);
Value value_result(Lowerer *l, const Call *call, const IrExpr *value);

// sequences.c
bool find_elements(Lowerer *l, Value sequence, Elements *elements);
bool find_range(Lowerer *l, Value first, Value last, Elements *elements);
void move_elements(Lowerer *l, const IrExpr *to, CXType type, Elements from); // as bytes
void construct_copies(Lowerer *l, const IrExpr *to, Elements from, bool repeats_the_first);
void copy_elements(Lowerer *l, const IrExpr *to, CXType type, Elements from);
const IrExpr *sequence_data(Lowerer *l, const IrExpr *sequence, const Record *record); // its field
const IrExpr *sequence_size(Lowerer *l, const IrExpr *sequence);                       // its field
void construct_view(Lowerer *l, const IrExpr *address, const Record *record, ValueList arguments);
bool call_on_sequence(Lowerer *l, const Call *call, Value sequence, Value *result);

// vectors.c
const IrExpr *make_sequence(Lowerer *l, const IrExpr *address, const Record *record,
                            const IrExpr *count); // gives the first element's address
void construct_vector(Lowerer *l, const IrExpr *address, const Record *record, ValueList arguments);
void destroy_vector(Lowerer *l, const IrExpr *address, const Record *record);
bool call_on_vector(Lowerer *l, const Call *call, const Record *record, Value *result);

// owners.c
bool is_owner(const Record *record);
void construct_owner(Lowerer *l, const IrExpr *address, const Record *record, ValueList arguments);
void destroy_owner(Lowerer *l, const IrExpr *address, const Record *record);
void replace_owned(Lowerer *l, const IrExpr *address, const Record *record, ValueList arguments);
bool call_on_owner(Lowerer *l, const Call *call, const Record *record, Value *result);
bool call_about_owners(Lowerer *l, const Call *call, Value *result);

// sharing.c. Each takes the address of a std::shared_ptr.
void share_nothing(Lowerer *l, const IrExpr *owner);
void share_begin(Lowerer *l, const IrExpr *owner, const IrExpr *pointer, ValueList deleter);
void share_join(Lowerer *l, const IrExpr *owner, Value other);
void share_end(Lowerer *l, const IrExpr *owner, const Record *record);

// callables.c
void construct_function(Lowerer *l, const IrExpr *address, const Record *record,
                        ValueList arguments);
Value call_held_function(Lowerer *l, const IrExpr *address, const Record *record,
                         ValueList arguments);
bool call_on_function(Lowerer *l, const Call *call, const Record *record, Value *result);
bool call_with_callback(Lowerer *l, const Call *call, Value *result);
void run_callback(Lowerer *l, ValueList callable_and_arguments);

// optionals.c
void construct_optional(Lowerer *l, const IrExpr *address, const Record *record,
                        ValueList arguments);
bool call_on_optional(Lowerer *l, const Call *call, const Record *record, Value *result);

// utilities.c
void construct_tuple(Lowerer *l, const IrExpr *address, const Record *record, ValueList arguments);
bool call_on_tuple(Lowerer *l, const Call *call, const Record *record, Value *result);
bool call_utility(Lowerer *l, const Call *call, Value *result);
void swap_objects(Lowerer *l, Value a, Value b);
