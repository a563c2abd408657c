// Turns the faults that the checks find on single paths into findings about the program.
#pragma once

#include "analyzer/checks/checks.h"

typedef struct Site Site;

typedef struct {
    Arena *arena; // outlives the entries
    const AnalysisOptions *options;
    Program *program;
    FindingList findings;
    Table reported; // by the way to a call, and the kind of fault
    Table sites_by_location;
    LIST(Site *) sites;
} Review;

// doubt.c. `calls` are all that came by the same way as the fault's. NULL if it is a finding.
const char *reason_to_doubt(const Fault *fault, const CallList *calls);

// finding.c
void report_fault(Review *review, const Fault *fault);

// witness.c. Sets the finding's witness, or the reason why it has none.
void stage_witness(Arena *arena, const Fault *fault, Finding *finding);

// coverage.c
void coverage_begin(Review *review);
void coverage_add(Review *review, const Function *entry, const Call *call);
void coverage_add_gap(Review *review, const Function *entry, const Record *record,
                      const char *reason);
void coverage_give_up(Review *review, Function *entry);
void coverage_finish(Review *review, Analysis *analysis);
