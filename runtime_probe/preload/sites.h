// The places from which a program calls cuBLAS.
#pragma once

#include "runtime_probe/preload/call.h"

typedef struct Site {
    const Routine *routine;
    const void *return_address;
    Entry *real;
    bool is_in_cublas;
    uint64_t pointer_mask;  // for plan_key
    Ledger *_Atomic ledger; // the one that `calls` lies in; a forked child has a new one
    _Atomic uint64_t *calls;
    struct Site *next;
} Site;

// Takes no lock once the site is known.
Site *site_at(const Routine *routine, const void *return_address);

void site_count_call(Site *site, Ledger *ledger);
