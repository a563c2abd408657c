// A library that frees memory. Opened with RTLD_DEEPBIND, it reaches the driver past the probe.
#include "tests/run/stand_in/api.h"

int release(void *start);

int release(void *start)
{
    return cuMemFree_v2(start);
}
