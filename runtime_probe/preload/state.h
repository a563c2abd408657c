// The one lock, over everything that the library remembers. It is never held across a call to
// cuBLAS, the driver or the dynamic linker, and it survives a fork.
#pragma once

void state_lock(void);
void state_unlock(void);
