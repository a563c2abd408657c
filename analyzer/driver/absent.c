// Refuses to run the stages that are not in this build.
#include "analyzer/analysis.h"
#include "analyzer/driver/messages.h"
#include "analyzer/fortran/fortran.h"

#include <stdlib.h>

#ifdef WITHOUT_tidy_analysis
Analysis analyze(Arena *arena, UnitList units, const AnalysisOptions *options)
{
    (void)arena, (void)units, (void)options;
    say_error("this build has no engine; only --dump-ir works");
    exit(2);
}
#endif

#ifdef WITHOUT_tidy_fortran
bool fortran_claims(const char *path)
{
    (void)path;
    return false;
}

Lowered *fortran_read(Arena *arena, const Source *sources, size_t count)
{
    (void)arena, (void)sources, (void)count;
    abort();
}
#endif
