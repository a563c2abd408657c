// A table of the functions of C, CUDA, OpenACC and OpenMP. Both the engine's models and the effects
// analysis read it.
#pragma once

#include "analyzer/ir/ir.h"
#include "rules/contract.h"

typedef enum {
    LIBRARY_HARMLESS, // it changes nothing that is followed
    LIBRARY_IDENTITY, // it returns `source`
    LIBRARY_MINIMUM,
    LIBRARY_MAXIMUM, // `max(a, b)`, or with one argument `abs(a)`
    LIBRARY_MEASURE, // it returns the size of a file, which is part of the input
    LIBRARY_PARSE,   // it returns a number that is read from the text in `source`
    LIBRARY_COMPARE, // it compares two strings
    LIBRARY_OPTION,  // it returns the next option on the command line, and sets `optarg`
    LIBRARY_READ,    // it fills its arguments from `pointer` on with the program's input

    LIBRARY_ALLOCATE,
    LIBRARY_ALLOCATE_ZEROS,
    LIBRARY_ALLOCATE_PITCHED,
    LIBRARY_REALLOCATE,
    LIBRARY_FREE,
    LIBRARY_COPY,
    LIBRARY_COPY_PITCHED,
    LIBRARY_SET,
    LIBRARY_RELOCATE, // it makes `source` reachable from the device, or asks where that lives
    LIBRARY_SAME_POINTER,
    LIBRARY_SYMBOL_ADDRESS,
    LIBRARY_MAP,

    LIBRARY_CREATE_STREAM, // with the flags in `source`
    LIBRARY_CREATE_EVENT,
    LIBRARY_DESTROY_STREAM,
    LIBRARY_RECORD_EVENT,
    LIBRARY_WAIT_FOR_EVENT, // `stream` waits for the event in `source`
    LIBRARY_WAIT,           // the host waits for the stream or event in `stream`, or for everything
    LIBRARY_QUERY,          // the host asks whether work has ended, and so may wait
    LIBRARY_BEGIN_CAPTURE,
    LIBRARY_END_CAPTURE,
    LIBRARY_UPDATE_GRAPH,
    LIBRARY_LAUNCH_GRAPH,
    LIBRARY_RESET_DEVICE,
    LIBRARY_DEVICE, // it gets the current device into `pointer`, or sets it: to `source`, if given
    LIBRARY_ENABLE_PEER,
    LIBRARY_INTRINSIC, // of a model of a tensor library
} LibraryAction;

#define INTRINSIC_PREFIX "__tidy_model_"

// The numbers are positions of arguments, counted from 1. 0 is "none", or for `pointer` the result.
typedef struct {
    const char *name;
    LibraryAction action;
    Space space;
    int pointer, source, size, factor, stream;
    int symbol, offset; // of a copy: which argument names a device variable, and the bytes into it
} LibraryFunction;

// NULL if the name is NULL or has no entry.
const LibraryFunction *library_function(const char *name);

// A function of <math.h>. One of the two pointers is set.
typedef struct {
    const char *name;
    double (*unary)(double), (*binary)(double, double);
} MathFunction;

const MathFunction *math_function(const char *name, size_t arity); // or NULL

// Whether the routine is cublasSetWorkspace, whose buffer the engine keeps in this field of the
// handle.
bool routine_sets_workspace(const Routine *routine);
#define WORKSPACE_FIELD "workspace"

// A new handle has its own workspace, and setting its stream goes back to that.
bool routine_resets_workspace(const Routine *routine);

// Whether the function lets other threads run until one of them signals.
bool name_is_of_a_thread_wait(const char *name);

// Whether the function is MPI's, and returns. What it gives may differ from process to process.
bool name_is_of_mpi(const char *name);

// Whether the function's result only tells if a file could be opened or read.
bool name_is_of_a_file_test(const char *name);
bool name_is_of_a_standard_stream(const char *name); // C's three

// Whether a library function that is not in the table may call the methods of its arguments.
bool name_may_call_methods(const char *name);

// Whether the function frees memory or destroys a handle.
bool name_is_of_a_deallocator(const char *name);

// Whether this is a name that CUDA's headers give a function under the per-thread default stream.
bool library_name_is_per_thread(const char *name);
