// The analysis of a run's units: by the cache where it can, and by workers where it must.
#pragma once

#include "analyzer/driver/work/report_cache.h"
#include "analyzer/driver/work/units.h"
#include "analyzer/program/analysis.h"

typedef struct {
    Analysis analysis;
    StringList errors; // one for each function that could not be analysed
    ReportCache reports;
} Results;

// `first` has the results of the first configuration, whose reports hold in another wherever the
// code is the same; or is NULL.
Results results_of(Arena *arena, const Translations *translations, const Results *first,
                   const AnalysisOptions *analysis_options, const Options *options);
