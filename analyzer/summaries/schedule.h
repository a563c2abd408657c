// The analysis runs some functions, its entries, one by one. They come in waves. Those of one wave
// may run in any order and any process, but all must be accepted before the next wave is taken.
#pragma once

#include "analyzer/program/analysis.h"
#include "common/text.h"

typedef struct Schedule Schedule;
typedef struct Entry Entry;
typedef LIST(Entry *) EntryList;

Schedule *schedule_begin(Arena *arena, UnitList units, const AnalysisOptions *options);
EntryList schedule_next_wave(Schedule *schedule); // empty after the last
Analysis schedule_finish(Schedule *schedule);

// An entry's cache key: its report changes only if these or the options do.
typedef struct {
    UnitList units; // with repeats
    Text links;     // bytes that tell how names were resolved in them
} EntryInputs;

const IrFunction *entry_function(const Entry *entry);
EntryInputs entry_inputs(Arena *arena, Schedule *schedule, const Entry *entry);

// Optional: works out once what each process that runs such an entry would work out for itself.
void entry_prepare(Schedule *schedule, const Entry *entry);

// Returns the entry's report, as text.
const char *entry_run(Arena *arena, Schedule *schedule, const Entry *entry);

// False if the report is NULL or malformed. The entry's calls are then undecided.
bool entry_accept(Schedule *schedule, Entry *entry, const char *report, size_t size);
