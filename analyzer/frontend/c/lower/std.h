// Models of the C++ library and of Thrust. The engine knows no C++, so containers and smart
// pointers become plain fields, allocations and copies. A member that has no model is an ordinary
// library call, and unmodelled.c says what else it may do.
#pragma once

#include "analyzer/frontend/c/lower/objects.h"

// models.c
void choose_model(Unit *unit, RecordInfo *record, CXCursor declaration);
bool model_call(Lowerer *l, const SourceCall *call,
                ExprResult *result); // false if there is no model
void model_construct(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                     ExprResults arguments);
void model_copy(Lowerer *l, const IrExpr *address, const RecordInfo *record, ExprResult source,
                CopyKind kind);
void model_destroy(Lowerer *l, const IrExpr *address, const RecordInfo *record);
ExprResults forwarded(Lowerer *l,
                      ExprResults arguments); // through a library's reference parameters
bool is_called(const SourceCall *call, const char *names); // any of "a b c", in any scope

// unmodelled.c
void expose_function(Lowerer *l, const IrExpr *function, const IrExpr *object, GapKind gap,
                     const char *name);
void expose_callable(Lowerer *l, ExprResult callable, GapKind gap, const char *name);
void note_unmodelled_call(Lowerer *l, const SourceCall *call); // before the call is emitted
void construct_opaque(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                      ExprResults arguments);
bool is_owning_container(Unit *unit, const RecordInfo *record);

// threads.c
bool is_thread(const RecordInfo *record);
bool is_wait(const FunctionSymbol *callee); // for a thread or a future
void construct_thread(Lowerer *l, const IrExpr *address, ExprResults arguments,
                      ExprContext context);
const IrExpr *once_flag_field(Lowerer *l, const IrExpr *flag); // of a std::once_flag
bool call_about_threads(Lowerer *l, const SourceCall *call, ExprResult *result);

// The rest serve models.c. Each `call_...` is false if it has no model for the call.

// scalars.c
DataType complex_of(CXType part);
const IrExpr *complex_from(Lowerer *l, const IrType *type, ExprResults parts);
void construct_scalar(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                      ExprResults arguments);
bool call_on_scalars(Lowerer *l, const SourceCall *call, ExprResult *result);
ExprResult element_result(Lowerer *l, const SourceCall *call, const IrExpr *address,
                          CXType element);
ExprResult value_result(Lowerer *l, const SourceCall *call, const IrExpr *value);

// sequences.c
bool find_elements(Lowerer *l, ExprResult sequence, Elements *elements);
bool find_range(Lowerer *l, ExprResult first, ExprResult last, Elements *elements);
const IrExpr *sequence_data(Lowerer *l, const IrExpr *sequence,
                            const RecordInfo *record);           // its field
const IrExpr *sequence_size(Lowerer *l, const IrExpr *sequence); // its field
void havoc_elements(Lowerer *l, const IrExpr *first, ExprResults values);
void construct_view(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                    ExprResults arguments);
bool call_for_subview(Lowerer *l, const SourceCall *call, ExprResult *result);
bool call_on_sequence(Lowerer *l, const SourceCall *call, ExprResult sequence, ExprResult *result);

// reverse.c
bool make_reverse_iterator(Lowerer *l, const SourceCall *call, const IrExpr *base,
                           ExprResult *result);
bool call_on_reverse_iterator(Lowerer *l, const SourceCall *call, ExprResult *result);

// storage.c. Each takes the address of a vector.
typedef struct {
    const IrExpr *address;
    const RecordInfo *record;
} Vector;

Elements vector_elements(Lowerer *l, Vector vector);
const IrExpr *allocate_storage(Lowerer *l, Vector vector, const IrExpr *count);
const IrExpr *storage_capacity(Lowerer *l, Vector vector);
void take_storage(Lowerer *l, Vector vector, Vector giver);
void may_release_storage(Lowerer *l, Vector vector, const char *name);
const IrExpr *replace_storage(Lowerer *l, Vector vector, const IrExpr *count, const char *name);
void make_room(Lowerer *l, Vector vector, const IrExpr *count, const char *name);
void reserve_storage(Lowerer *l, Vector vector, const IrExpr *count, const char *name);
void resize_storage(Lowerer *l, Vector vector, const IrExpr *count, ExprResults value);
void leave_spare_room(Lowerer *l, Vector vector, const char *name);
void truncate_storage(Lowerer *l, Vector vector, const IrExpr *count, const char *name);
void shrink_storage(Lowerer *l, Vector vector);

// vectors.c
void fill_new(Lowerer *l, Elements elements, ExprResults value);
void fill_new_tail(Lowerer *l, Elements old, const IrExpr *count, ExprResults value);
void construct_vector(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                      ExprResults arguments);
void assign_vector(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                   ExprResults arguments);
void destroy_vector(Lowerer *l, const IrExpr *address, const RecordInfo *record);
bool call_on_vector(Lowerer *l, const SourceCall *call, const RecordInfo *record,
                    ExprResult *result);

// owners.c
bool is_owner(const RecordInfo *record);
const IrExpr *held_pointer(Lowerer *l, ExprResult operand);
void construct_owner(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                     ExprResults arguments);
void destroy_owner(Lowerer *l, const IrExpr *address, const RecordInfo *record);
void replace_owned(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                   ExprResults arguments);
bool call_on_owner(Lowerer *l, const SourceCall *call, const RecordInfo *record,
                   ExprResult *result);
bool call_about_owners(Lowerer *l, const SourceCall *call, ExprResult *result);

// sharing.c. Each takes the address of a std::shared_ptr or a std::weak_ptr.
void share_nothing(Lowerer *l, const IrExpr *owner);
void share_begin(Lowerer *l, const IrExpr *owner, ExprResult pointer, bool is_array,
                 ExprResults deleter);
void share_join(Lowerer *l, const IrExpr *owner, const IrExpr *giver, bool moves);
void share_watch(Lowerer *l, const IrExpr *watcher, const IrExpr *giver);
const IrExpr *share_count(Lowerer *l, const IrExpr *owner);
const IrExpr *weak_this(Lowerer *l, const IrExpr *object); // of std::enable_shared_from_this
void share_end(Lowerer *l, const IrExpr *owner, const RecordInfo *record);

// callables.c
void construct_function(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                        ExprResults arguments);
void unshare_closure(Lowerer *l, const IrExpr *copy); // after a std::function is copied bit by bit
void destroy_function(Lowerer *l, const IrExpr *address);
ExprResult call_held_function(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                              ExprResults arguments, CXCursor name);
bool call_on_function(Lowerer *l, const SourceCall *call, const RecordInfo *record,
                      ExprResult *result);
bool call_with_callback(Lowerer *l, const SourceCall *call, ExprResult *result);

// optionals.c
void destroy_optional(Lowerer *l, const IrExpr *address, const RecordInfo *record);
void construct_optional(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                        ExprResults arguments);
bool call_on_optional(Lowerer *l, const SourceCall *call, const RecordInfo *record,
                      ExprResult *result);

// strings.c
const IrExpr *text_number_of(Lowerer *l, ExprResult text); // NULL unless a string or a pointer
void construct_string(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                      ExprResults arguments); // after construct_opaque
bool call_on_strings(Lowerer *l, const SourceCall *call, ExprResult *result);

// maps.c
void construct_map(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                   ExprResults arguments); // after construct_opaque
bool call_on_map_iterator(Lowerer *l, const SourceCall *call, ExprResult *result);
bool call_on_map(Lowerer *l, const SourceCall *call, const RecordInfo *record, ExprResult *result);

// utilities.c
ExprResult tuple_part(Lowerer *l, ExprResult tuple, size_t index);
void construct_tuple(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                     ExprResults arguments);
bool call_on_tuple(Lowerer *l, const SourceCall *call, const RecordInfo *record,
                   ExprResult *result);
bool call_utility(Lowerer *l, const SourceCall *call, ExprResult *result);
void swap_objects(Lowerer *l, ExprResult a, ExprResult b);
