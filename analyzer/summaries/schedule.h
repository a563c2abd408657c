// The analysis runs some functions, its entries, one by one. They come in waves. Those of one wave
// may run in any order and any process, but all must be accepted before the next wave is taken.
#pragma once

#include "analyzer/ir/serial.h"
#include "analyzer/program/analysis.h"
#include "analyzer/program/program.h"

typedef struct Schedule Schedule;
typedef struct Entry Entry;
typedef LIST(Entry *) EntryList;

Schedule *schedule_begin(Arena *arena, UnitList units, const AnalysisOptions *options);
EntryList schedule_next_wave(Schedule *schedule); // empty after the last
Analysis schedule_finish(Schedule *schedule);

// An entry's report changes only if the options do, or its links, or the code that its run met.
typedef struct {
    Bytes links;            // bytes that tell how names were resolved, and to what kind of function
    FunctionList functions; // that it may meet, by place
} EntryInputs;

typedef LIST(uint32_t) PlaceList;

typedef struct {
    const char *report;
    FunctionList functions; // as in EntryInputs
    PlaceList met;
} EntryOutcome;

const IrFunction *entry_function(const Entry *entry);
EntryInputs entry_inputs(Arena *arena, Schedule *schedule, const Entry *entry);
EntryOutcome entry_run(Arena *arena, Schedule *schedule, const Entry *entry);

// False if the report is NULL or malformed. The entry's calls are then undecided.
bool entry_accept(Schedule *schedule, Entry *entry, const char *report, size_t size);
