// The result of running one entry. It has no pointers into the engine or the program, so that it
// can come from another process or from the cache.
#pragma once

#include "analyzer/engine/state/engine.h"
#include "common/table.h"

// The results for one obligation of a call site. A result with no subject means "not seen".
typedef struct {
    const char *subject;
    ObligationResult own,
        outermost; // in the call's own function; in the outermost callers
    const char *fault;
    bool is_suspicion; // the fault is only a suspicion, on every path that has it
} Tally;

typedef struct {
    Location location;
    const char *routine;
    bool is_on_device;
    bool shows_a_block;                              // some caller passes a block of a matrix
    uint32_t own_assumptions, outermost_assumptions; // as Assumptions
    StringList undefined_macros, guessed_assertions;
    const char *own_gap, *outermost_gap; // why those results are incomplete, or NULL
    LIST(Tally) tallies;
    Meaning meaning;
} Site;

typedef struct {
    Table index; // by location
    LIST(Site) sites;
} Coverage;

// A candidate finding. It is dropped if a function nearer to the cuBLAS call has the same fault.
typedef struct {
    Finding finding;
    bool is_suspicion; // see Ruling.is_suspicion
    // The call to cuBLAS, then the calls that lead to it; empty if no call is at fault.
    LIST(Location) call_string;
} Claim;

typedef struct {
    Table index;  // by the call string, and the kind of fault
    Table counts; // by rule and location
    LIST(Claim) claims;
} Claims;

// A function that was not followed.
typedef struct {
    uint32_t place;  // its index among the entry's callees: see program/reach.h
    const char *gap; // NULL if it is that of the one before
} SkippedPlace;

typedef struct EntryReport {
    Claims claims;
    Coverage coverage;
    StringList routines; // the routines that it called through a pointer
    LIST(SkippedPlace) skipped;
    LIST(Location) unresolved_calls; // through pointers that may be to cuBLAS
    InlineAdvice advice;
    bool gave_up;
    bool is_fruitless; // a long run that left undecided all the calls that it came to or passed by
} EntryReport;

const char *report_encode(Arena *arena, EntryReport report);

// The lists are filled, but not their indexes.
bool report_decode(Arena *arena, const char *bytes, size_t size, EntryReport *report);
