// A tensor, as models of libraries see it: sizes and strides over some storage.
#pragma once

#include "analyzer/engine/models/extents.h"
#include "analyzer/engine/models/models.h"
#include "rules/numbers.h"

// As in frontend/models/model/cublas_tidy/tensor.h.
typedef enum { TENSOR_ON_HOST, TENSOR_ON_DEVICE, TENSOR_PAGEABLE } TensorPlace;

// Counts the tensors that share an allocation, which the last of them frees.
typedef struct {
    Region *count, *storage;
    bool may_be_shared; // the allocation may really be that of an older tensor
} Keeper;

// A view never changes: a tensor that is reshaped in place gets another.
typedef struct TensorView {
    Extents *sizes;
    Extents *strides;       // NULL if it was made dense
    const Poly *is_dense;   // if its strides are from outside: 1 just when it is dense. Else NULL
    bool has_shown_strides; // the program has asked about them
    const Poly *type, *place;
    Value storage;
    const Poly *offset;       // in elements
    struct TensorView *whole; // the view that fills the storage; NULL for memory that is borrowed
    bool fills_in_any_order;  // whatever its strides are, they leave no holes and no overlaps
    const Keeper *keeper;     // NULL if the storage outlives the entry
    Location location;
} TensorView;

// A tensor of which nothing is known. One from a caller keeps its storage alive.
TensorView *view_unknown(Engine *engine, Provenance provenance, Location location);

// Gives the view strides of which nothing is known.
void view_forget_strides(Engine *engine, TensorView *view, Provenance provenance);

Answer view_is_dense(State *state, const TensorView *view);
Extents *view_strides(State *state, TensorView *view);

// The bytes of an element; NULL if this path does not know the type.
const Poly *view_element_size(const State *state, const Poly *type);
Space view_space(const State *state, const TensorView *view);

// The address of the first element, with all that is known of the tensor.
Value view_data(State *state, TensorView *view);
