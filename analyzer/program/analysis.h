// The input and the result of the analysis, which summaries/schedule.h runs.
#pragma once

#include "analyzer/ir/ir.h"
#include "common/finding.h"
#include "rules/rule.h"

typedef LIST(const IrUnit *) UnitList;

// A function of the project whose body cannot be seen, and what it returns.
typedef struct {
    const char *function; // qualified: "Blob::gpu_data"
    Space space;
    int size_argument;     // counts from 1, `this` not counted; 0 if the size is not known
    int64_t element_bytes; // the size is this many bytes times the argument
    int pointer_argument;  // the argument that receives the pointer; 0 if it is returned
    bool is_accessor;      // gives the same memory each time, rather than new memory
} DeclaredAllocator;

typedef struct {
    bool enabled[RULE_COUNT];
    bool unified_memory;
    LIST(DeclaredAllocator) allocators;
} AnalysisOptions;

typedef enum {
    VERDICT_PROVED,
    VERDICT_CONDITIONAL,
    VERDICT_UNDECIDED,
    VERDICT_FAULTY,
    VERDICT_COUNT,
} Verdict;

// What a proof may take for granted. These are bits.
typedef unsigned Assumptions;
enum {
    ASSUME_SUCCESS = 1,
    ASSUME_SIZES = 2,
    ASSUME_NO_OVERLAP = 4,
    ASSUME_NO_FREE = 8,
    ASSUME_WRITTEN = 16,
    ASSUME_GETTER = 32,
    ASSUME_PARSED = 64,
    ASSUME_SAME_SIZES = 128,
    ASSUME_PITCH = 256,
    ASSUME_TENSORS = 512,
    ASSUME_THIRD_PARTY = 1024,
    ASSUME_INDEX = 2048,
};
enum { ASSUMPTION_COUNT = 12 };

typedef struct {
    const char *subject; // "lda", "bounds of A", "handle"
    Verdict verdict;
    const char *reason; // NULL if proved
} ObligationResult;

// How a result compares with the program's own reference, or with an annotation. Of several, the
// last in this order stands.
typedef enum { AGREEMENT_UNKNOWN, AGREEMENT_FOUND, AGREEMENT_BROKEN } Agreement;

typedef struct {
    const char *formula, *shapes; // each by columns and by rows; the shapes may be NULL
} Variant;

// What a call computes. That is a second question, apart from its verdict.
typedef struct {
    LIST(Variant) variants; // several if its flags differ between paths
    bool is_general;        // they are from the function that holds the call, not from a caller
    Agreement agreement;
    const char *evidence; // "agrees with the reference at a.c:12", or why it was not compared
} Meaning;

// The verdict on one cuBLAS call site, over all paths and callers that reach it.
typedef struct {
    Location location;
    const char *routine; // as users spell it
    Verdict verdict;     // the worst of its obligations
    LIST(ObligationResult) obligations;
    StringList assumptions; // what the proved obligations assume, in words
    Meaning meaning;
} CallResult;

typedef struct {
    FindingList findings;            // in order of file and position, without source_line
    LIST(CallResult) calls;          // likewise
    LIST(IrUnreadCall) unread_calls; // through pointers whose targets are not known
} Analysis;

extern const char *const verdict_names[VERDICT_COUNT + 1]; // ends with NULL
