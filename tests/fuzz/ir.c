// The reader of serialised IR. What it accepts must survive being written and read again.
#include "analyzer/ir/dump.h"
#include "analyzer/ir/serial.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

// A dump spells out shared expressions, and so can be exponentially longer than its input.
enum { LARGEST_DUMPED = 120 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    IrPool pool = ir_pool(arena_create());
    Lowered lowered;
    if (ir_decode(&pool, &(Bytes){(const char *)data, (const char *)data + size}, &lowered)) {
        if (lowered.unit && size <= LARGEST_DUMPED)
            ir_dump_unit(pool.arena, lowered.unit);
        Text again = {.arena = pool.arena};
        ir_encode(&again, &lowered);
        if (!ir_decode(&pool, &(Bytes){again.bytes, again.bytes + again.length}, &lowered))
            abort();
    }
    arena_destroy(pool.arena);
    return 0;
}
