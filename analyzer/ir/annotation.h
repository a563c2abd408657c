// What a user says that a call computes: `// cublas-tidy: y[b,o] = x[b,i] * w[o,i]`.
#pragma once

#include "analyzer/ir/ir.h"

enum { MOST_INDICES = 6, MOST_TERMS = 3 };

typedef struct {
    const char *name;
    int rank;
    int indices[MOST_INDICES]; // into `index_names`; the slowest first, in any language
} Tensor;

typedef struct {
    bool has_named_scale; // which stands for any value
    double scale;
    int tensor_count;
    Tensor tensors[2];
} AnnotationTerm;

// `y += x` is read as `y = x + y`.
typedef struct {
    Tensor result;
    int term_count, index_count;
    AnnotationTerm terms[MOST_TERMS];
    const char *index_names[MOST_INDICES];

    const char *error;   // NULL if it is well formed
    size_t error_offset; // in the text
} Annotation;

// The unit's language decides the order of the indices, and whether letter case counts.
Annotation annotation_parse(Arena *arena, const char *text, const IrUnit *unit);

// remarks.c. Reads the unit's source files, and gives each call the annotation above it and the
// host BLAS call in another arm of its #if.
void unit_read_remarks(Arena *arena, IrUnit *unit);
