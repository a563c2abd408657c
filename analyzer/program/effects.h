// A summary of the side effects of a function and its callees. The engine applies it to a call that
// it does not inline, so that no free is missed and what the function cannot change stays known.
#pragma once

#include "analyzer/program/program.h"

// Where a pointer may come from. Bit i stands for all that can be reached from parameter i.
typedef uint64_t Sources;
#define FROM_GLOBALS (UINT64_C(1) << 63)

Sources sources_of_parameter(size_t index);

// Ways to change memory other than by writing to it. These are bits.
typedef unsigned Disposal;
enum {
    FREES_HOST_MEMORY = 1,
    FREES_CUDA_MEMORY = 2,
    DESTROYS_OBJECTS = 4,
    FREES_ANYTHING = 7,
    CHANGES_SPACE = 8, // as cudaHostRegister does
    CHANGES_MAPPING = 16,
};

// A set that stands for all names once it has grown too large to list.
typedef struct {
    StringList names;
    bool is_full;
} NameSet;

extern const NameSet every_name;

bool names_contain(const NameSet *set, const char *name);

typedef struct Effects {
    Sources writes;                         // it may write array elements there, and the `fields`
    Sources clobbers;                       // it may write anything there, as code with no body may
    Sources kernel_writes, kernel_clobbers; // the same, by the kernels that it launches
    Sources disposes; // it may free or change the memory there, as `disposal` says
    Sources escapes;  // it may store or return these pointers
    Disposal disposal;
    NameSet fields;
    NameSet globals;         // the keys of the globals that it assigns
    NameSet roots;           // the keys of the globals that FROM_GLOBALS stands for
    bool writes_words;       // it writes integer or pointer elements, not only floating-point ones
    bool climbs;             // it may get from the address of a field to that of the record
    bool reads_outside;      // it reads input, or the result of a function with no body
    bool trusts_third_party; // it calls a function of a library whose header is missing
    bool enqueues;           // it puts work on a stream
    bool picks_streams;      // some of that work is not a launch on the legacy stream
    bool makes_streams;
    bool sets_device;
    bool resets_device;
    bool waits;
    bool throws;
    bool exits;
} Effects;

// All that the function or its kernels may write to.
Sources effects_changes(const Effects *effects);

// Computed on first use, and cached.
const Effects *function_effects(Program *program, Function *function);
