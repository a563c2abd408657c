// One check for each rule, in the file of its name.
#pragma once

#include "analyzer/fixes/correction.h"

// Runs the checks that look at a call on a path, and leaves their faults on it.
void check_call(Call *call);

void check_handle(Call *call);
void check_invalid_argument(Call *call);
void check_lifetime(Call *call);
void check_offload_data(Call *call);
void check_batch_array(Call *call);
void check_host_pointer(Call *call);
void check_pointer_mode(Call *call);
void check_data_type(Call *call);
void check_size_overflow(Call *call);
void check_row_major(Call *call);
void check_leading_dimension(Call *call);
void check_shape_mismatch(Call *call);
void check_batch_stride(Call *call);
void check_out_of_bounds(Call *call);
void check_bytes_as_count(Call *call); // of the rule `out-of-bounds`
void check_aliasing(Call *call);
void check_stream(Call *call);
void check_uninitialized(Call *call);
void check_workspace(Call *call);
void check_queried_workspace(Call *call); // of the rule `out-of-bounds`
void check_other_triangle(Call *call);    // of the rule `uninitialized`
void check_wrong_device(Call *call);
void check_other_dimension(Call *call);
void check_crossed_objects(Call *call);
void check_wrapper_parameters(Call *call);
void check_own_height(Call *call);
void check_other_calls(Call *call); // must see an entry's calls in the order that they run

// What the call computes. These settle no obligation.
void check_annotation(Call *call);    // of the rule `reference`
void check_zero_triangle(Call *call); // of the rule `row-major`
void check_reference(Call *call);

// For a call that was recorded with named constants as symbols.
void check_square_only(Call *call);

// These check a call site or a whole run, rather than one path.
void check_device_call(Arena *arena, const CallSite *site, FindingList *findings);
void check_unchecked_status(Arena *arena, const CallSite *site, FindingList *findings);
void check_annotation_syntax(Arena *arena, const Program *program, FindingList *findings);
void check_handle_leak(Arena *arena, const Engine *engine, FindingList *findings);

bool shapes_are_explained(const Call *call);

// Whether either of two products of free sizes may be the larger: no test on the path compares
// them.
bool are_unrelated_sizes(const Call *call, const Poly *a, const Poly *b);

// Whether an earlier check has already reported this operand.
bool operand_has_fault(const Call *call, ParamIndex param);

// Reports the first requirement of the rule that the call fails, and settles all of them.
Fault *check_requirements(Call *call, Rule rule);

// Keeps a call that lies beyond what the contract knows from being proved.
void check_limits(Call *call);

// Reports a fault of an operand. Later operands with the same fault become notes on the first.
Fault *report_operand(Call *call, Rule rule, Severity severity, const Use *use);

// Like report_operand, for a fault that is a missing statement (see Ruling.rests_on_absence).
Fault *report_absence(Call *call, Rule rule, Severity severity, const Use *use);

// The ruling for an operand whose memory space is unknown.
Ruling ruling_of_unknown_space(const Call *call, const Use *use);
