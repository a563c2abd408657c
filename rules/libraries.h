// The libraries that are checked, and what tells their names from any other.
#pragma once

#include "rules/contract.h"

#include <limits.h>

// The first is cuBLAS, in whose flags and types every contract is written.
extern const CheckedLibrary checked_libraries[];
extern const size_t checked_library_count;

// The library with whose stem the text starts, or NULL. The text need not end in a NUL.
const CheckedLibrary *library_of_text(const char *text, size_t length);
const CheckedLibrary *library_of_name(const char *name);

bool text_mentions_a_library(const char *text, size_t length); // anywhere, in any letter case
bool name_mentions_a_library(const char *name);

// Whether it is a function of a library other than the first, with neither a contract nor a reason
// to need none.
bool name_lacks_a_contract(const char *name);
#define NO_CONTRACT "it has no contract" // why a call of such a function is not analysed

// Whether it is named as the C functions of NVIDIA's other libraries are, such as `cudnnCreate`.
bool name_is_of_a_cuda_library(const char *name);

// A library's own value of a flag is `zero + step * value`, and the step is 1 or -1.
typedef struct {
    int64_t zero, step;
} FlagScale;

FlagScale library_flag_scale(const CheckedLibrary *library, Role role);

// What the library's own data type or compute type is to the contract.
int64_t library_type_meaning(const CheckedLibrary *library, Role role, int64_t own);

// Whether the probe can load the library, and so replay and watch its own routines.
bool library_can_run(const CheckedLibrary *library);

// Takes the next name from the rest of a library's `shared_objects`. False at the end.
bool library_next_object(const char **rest, char name[NAME_MAX + 1]);

const char *library_status_name(const CheckedLibrary *library, int status); // or NULL

// The routine of the first library that has the same name and parameters, or NULL.
const Routine *routine_twin(const Routine *routine);

// The parameter that tells the call the size of a workspace, or NO_PARAM.
ParamIndex workspace_size_param(const Operand *workspace);
