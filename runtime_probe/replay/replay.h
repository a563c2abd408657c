// From a finding to a verdict.
#pragma once

#include "common/finding.h"
#include "runtime_probe/device/worker.h"

// Replays the finding's witness and then its correction. The worker must have been opened, though
// not necessarily with success.
Replay replay_finding(Arena *arena, Worker *worker, const Finding *finding);
