// Findings made up for tests of what comes after the analysis.
#pragma once

#include "common/finding.h"

// The first place where a file of the sandbox has `text`.
Location place_of(const char *path, const char *text);

// A warning at that place, with its source line.
Finding finding_at(const char *path, const char *text, const char *rule);

// Adds an edit of the first `original` in the file, and makes the fix certain.
void finding_add_edit(Finding *finding, const char *path, const char *original,
                      const char *replacement);

FindingList findings_of(const Finding *findings, size_t count);
