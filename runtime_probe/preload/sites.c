#include "runtime_probe/preload/sites.h"

#include "runtime_probe/preload/linker.h"
#include "runtime_probe/preload/plans.h"
#include "runtime_probe/preload/state.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { BUCKETS = 1021 };

static Site *_Atomic buckets[BUCKETS];

Site *site_at(const Routine *routine, const void *return_address)
{
    Site *_Atomic *bucket = &buckets[(uintptr_t)return_address % BUCKETS];
    for (Site *site = *bucket; site; site = site->next)
        if (site->return_address == return_address && site->routine == routine)
            return site;

    // Two threads may both add the site, which does no harm.
    static THREAD_LOCAL Site spare;
    Site *site = malloc(sizeof *site);
    *(site ? site : &spare) =
        (Site){routine, return_address, linker_resolve(routine, return_address),
               .is_in_cublas = linker_is_cublas(return_address),
               .pointer_mask = plan_pointer_mask(routine)};
    if (!site)
        return &spare;
    site->next = *bucket;
    while (!atomic_compare_exchange_weak(bucket, &site->next, site))
        continue;
    return site;
}

static void enter_in_ledger(Site *site, Ledger *ledger)
{
    CodeAddress caller;
    linker_locate(site->return_address, &caller);
    state_lock();
    if (site->ledger != ledger) {
        site->calls = &ledger->calls_elsewhere;
        if (ledger->site_count < MAX_SITES) {
            SiteRecord *record = &ledger->sites[ledger->site_count];
            record->caller = caller;
            site->calls = &record->calls;
            ledger->site_count++;
        }
        site->ledger = ledger;
    }
    state_unlock();
}

void site_count_call(Site *site, Ledger *ledger)
{
    if (site->ledger != ledger)
        enter_in_ledger(site, ledger);
    atomic_fetch_add_explicit(site->calls, 1, memory_order_relaxed);
}
