// What the writers of common/output need to know about cuBLAS: each rule's help, and pictures.
#pragma once

#include "common/output/report.h"

// A report without colour or summary, for report_write.
Report report_of(Arena *arena, const char *tool, FindingList findings);
