// The analysis of a run's units, from the cache if none of them has changed.
#pragma once

#include "analyzer/analysis.h"
#include "analyzer/driver/work/units.h"

extern const char *const verdict_names[VERDICT_COUNT + 1]; // ends with NULL

Analysis results_of(Arena *arena, const Readings *readings, UnitList units,
                    const AnalysisOptions *options);
