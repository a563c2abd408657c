// Handles and descriptors, followed from creation to destruction.
#pragma once

#include "runtime_probe/preload/call.h"

// Fills in the call's attribute values and its device. False, with the problem, if an object is
// not usable.
bool objects_examine(Call *call, Problem *problem);

// Before the real call: once that has freed the object, another thread may get its address.
void objects_before(const Call *call);

void objects_after_success(const Call *call);
