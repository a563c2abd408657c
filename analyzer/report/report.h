// Turns the faults that the checks find on single paths into findings about the program.
#pragma once

#include "analyzer/checks/checks.h"
#include "analyzer/report/entry_report.h"

// finding.c
void report_fault(Claims *claims, const Fault *fault);

// witness.c. Sets the finding's witness, or the reason why it has none.
void finding_add_witness(Arena *arena, const Fault *fault, Finding *finding);

// claims.c. Whether a claim with this rule, call string and certainty of its fix would add
// anything.
bool claim_is_new(const Claims *claims, const Claim *claim);
void claims_add(Claims *claims, Claim claim);
FindingList claims_in_order(const Claims *claims);

// meaning.c
void meaning_add(Arena *arena, Meaning *meaning, Call *call);
void meaning_merge(Arena *arena, Meaning *meaning, const Meaning *other);

// coverage.c. The pointer is valid until the next site is added.
Site *coverage_site(Coverage *coverage, const IrInstruction *call, const Routine *routine);
void coverage_add(Coverage *coverage, Call *call);
void coverage_add_gap(Coverage *coverage, const Record *record, const char *reason);
Site *coverage_find_site(const Coverage *coverage, Location location); // or NULL

// Adds an entry's results. Those for the calls in its callees count only if it has no callers
// (`is_outermost`). If `gap` may hide some, its conditional obligations become undecided.
void coverage_merge(Coverage *coverage, const Coverage *other, bool is_outermost, const char *gap);
void coverage_conclude(const Coverage *coverage, Analysis *analysis);
