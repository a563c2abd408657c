// Models of the functions whose bodies the engine does not run.
#pragma once

#include "analyzer/engine/eval/eval.h"

// A call whose arguments have been evaluated.
typedef struct {
    Point at;
    const IrInstruction *site;
    const char *name;
    Value *arguments;
    size_t count;
    Value result; // the address that receives it
} Invocation;

// invocation.c. Positions count from 1.
Value nth_argument(const Invocation *call, int position);
const IrType *result_type(const Invocation *call);           // NULL if there is no result
Value fresh_result(const Invocation *call, SymbolKind kind); // an unknown function of the arguments
void return_value(const Invocation *call, Value value);
void return_unknown(const Invocation *call, SymbolKind kind);
void return_success(const Invocation *call);
void return_pointer(const Invocation *call, int position, Value pointer); // 0: as the result

// library.c: C, CUDA and the offloading runtimes; declared.c. False if they have no model.
bool model_library(const Invocation *call);
bool model_declared_allocator(const Invocation *call);

// cublas.c
void model_cublas(const Invocation *call, const Routine *routine);

// blas.c. These add to the trace, and leave the path as it is. False if the call is not of BLAS.
void trace_cublas(const Invocation *call, Record *record);
bool trace_host_blas(const Invocation *call);

// unknown.c. These add to `next` the path on which the call throws.
void model_bodyless(const Invocation *call, StateList *next);
void model_unfollowed(const Invocation *call, Function *function, GapKind reason, StateList *next);

// graphs.c
void model_begin_capture(State *state, const Region *stream);
void model_end_capture(Point at, const Region *stream, Value result);
void model_launch_graph(Point at, Value graph, const Region *stream);

// devices.c
void model_first_device(State *state);
const Poly *current_device(State *state);
void model_set_device(State *state, Value device);
void model_possible_device_change(State *state, bool is_certain); // by the current gap

// tensors.c
void model_intrinsic(const Invocation *call);

// lent.c
void model_begin_lending(State *state);
Value lend_handle(State *state);
Value lent_stream(State *state);
void set_lent_stream(State *state, Value stream);

// heap.c
Value model_allocate(Point at, Space space, Value bytes);
Value model_allocate_apart(Point at, Space space,
                           Value bytes); // a region that no other path shares
Value model_create_object(Point at, Value flags);
void model_end_life(Point at, const Region *region, const IrInstruction *ending, bool is_sure);
void model_release(Point at, Value pointer, const IrInstruction *ending, Disposal disposal);
void model_reset_device(Point at, const IrInstruction *ending, bool is_sure);
void model_copy(Point at, Value to, Value from, const Poly *bytes);
void model_pitched_copy(Point at, const PitchedCopy *copy);
void model_zero(Point at, Value address, const Poly *bytes);

// A copy by CUDA. One that is not asynchronous also waits for its stream.
typedef struct {
    Value to, from;
    const Poly *to_bytes, *from_bytes; // NULL if unknown
    const Region *stream;
    bool is_asynchronous;
} StreamCopy;

void model_order_copy(Point at, const StreamCopy *copy);

// offload.c: OpenACC and OpenMP.
void offload_execute(Point at, const IrInstruction *clause);
void offload_call(const Invocation *call); // of a function of the OpenACC or OpenMP runtime
