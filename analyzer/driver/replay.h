// `--replay`: has the cublas-probe that lies beside this program run the findings' witnesses.
#pragma once

#include "common/finding.h"

// Sets each finding's `replay`. Returns an error, or NULL.
const char *replay_findings(Arena *arena, FindingList *findings);
