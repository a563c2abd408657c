// What the command needs to word a report, and to make a witness of it.
#pragma once

#include "runtime_probe/preload/call.h"

void gather_evidence(Call *call, const Problem *problem, Incident *incident);
