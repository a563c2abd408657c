// The report cache: the report of each analysed entry function, under a hash of all that it depends
// on. Workers and the cache on disk use one encoding: each report follows a header with its key and
// size.
#pragma once

#include "analyzer/driver/work/hash.h"
#include "analyzer/ir/serial.h"

typedef struct {
    Hash key;
    Bytes text;
    bool is_current; // this run has used it
} CachedReport;

// Start with `ReportCache cache = {.by_key.arena = arena}`.
typedef struct {
    Table by_key;
    LIST(CachedReport *) reports; // of those from the cache, the latest first
    size_t bytes, bytes_on_disk;  // of all the reports, now and at the last checkpoint
} ReportCache;

void report_cache_encode(Text *out, Hash key, Bytes report);

// Adds a copy of each complete report in the bytes, which may be damaged or cut short. It takes the
// place of one with the same key.
void report_cache_load(ReportCache *report_cache, Bytes encoded);
CachedReport *report_cache_find(const ReportCache *report_cache, Hash key);

// Encodes the reports that this run used, and some older ones for when an edit is undone.
Bytes report_cache_save(Arena *arena, const ReportCache *report_cache);

// Encodes every report, so that a run which is interrupted can be resumed. Gives NULLs unless they
// have grown by a tenth since the last checkpoint, which keeps the cost of all checkpoints linear.
Bytes report_cache_checkpoint(Arena *arena, ReportCache *report_cache);
