// A buffer as the program laid it out, and the cells that one operand of a call touches.
#pragma once

#include "common/list.h"

#include <stdbool.h>
#include <stdint.h>

// All numbers count elements, and are small enough that their sums cannot overflow.
typedef struct {
    const char *buffer;  // the user's name
    const char *operand; // cuBLAS's name
    const char *element; // "float"
    const char *state;   // "in host memory", "freed"; NULL for live memory that the GPU can reach
    int64_t size;
    bool is_size_known; // else it is just what the call needs
    int64_t width;      // of a line of the picture; at least 1
    bool is_laid_out;   // the program itself indexes the buffer in lines of that width

    // From `start`: `count` blocks, `stride` apart, of `columns` runs, `pitch` apart, of `rows`.
    int64_t start, rows, columns, pitch, count, stride;
    int64_t lowest, end; // the first that is touched, and one past the last
    bool is_matrix, is_written, is_culprit;
} Picture;

typedef LIST(Picture) PictureList;

typedef struct {
    bool exists; // lies in the buffer
    bool is_touched;
    bool is_shared; // by two columns, or by two outputs of a batch
    int64_t part;   // counting from 0: the matrix of a batch, or else the column
} PictureCell;

PictureCell picture_cell(const Picture *picture, int64_t element);

// Stands in an Axis for positions that are left out.
#define AXIS_GAP INT64_MIN

typedef LIST(int64_t) Axis;

// The element at a line and a place is `line * width + place`.
typedef struct {
    Axis lines, places;
} PictureGrid;

// The lines and places to draw. Above `most` of either, only those near where the buffer or the
// operand begins or ends.
PictureGrid picture_grid(Arena *arena, const Picture *picture, int most);

// Whether the parts of the cells are worth showing: not for a vector.
bool picture_has_numbers(const Picture *picture);

// "`d_a`, 15 floats, as the program lays it out, 3 to a line; ..."
const char *picture_caption(Arena *arena, const Picture *picture);
