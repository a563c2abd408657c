// What a pointer into a tensor knows of it. A model of a tensor library makes these, through the
// intrinsics in models/tensors.c.
#pragma once

#include "analyzer/engine/state/layout.h"

typedef struct TensorLayout {
    const Poly *type;     // see tensor_data_type
    int64_t element_size; // 0 unless the type was known when the pointer was taken

    // The elements that the storage is known to hold; empty if that is unknown. A tensor of unknown
    // rank has several spellings of this number.
    PolyList capacities;

    // Not NULL if the capacity holds only for a dense tensor, which the program takes for granted
    // and never tests. It is then enough for a finding, but not for a proof.
    const Poly *untested;

    Pattern pattern; // in elements, but for its start. It has no dimensions if there is none

    // If the rank is unknown: the product of the sizes that the program reads. The pattern then
    // holds only if there are no more.
    const Poly *read_elements;
    bool is_whole; // the view is all of its storage
} TensorLayout;

// A model numbers its types as cudaDataType does, and may add multiples of 256 to tell apart two
// that cuBLAS does not, such as bool and uint8_t.
static inline DataType tensor_data_type(int64_t code)
{
    return data_type_from_cuda(code % 256);
}
