#include "runtime_probe/preload/hooks.h"

#include "common/list.h"
#include "runtime_probe/preload/allocations.h"
#include "runtime_probe/preload/driver.h"
#include "runtime_probe/preload/linker.h"
#include "runtime_probe/preload/state.h"

#include <string.h>

// Every watched function takes at most six integers or pointers, and those travel in registers.
#define PARAMETERS int64_t a, int64_t b, int64_t c, int64_t d, int64_t e, int64_t f
#define ARGUMENTS a, b, c, d, e, f
typedef int Function(PARAMETERS);

typedef enum {
    EFFECT_NONE,
    EFFECT_ALLOCATE,           // into *a
    EFFECT_ALLOCATE_ON_STREAM, // c
    EFFECT_ALLOCATE_FROM_POOL, // on stream d
    EFFECT_MAP,                // at a
    EFFECT_FREE,               // a
    EFFECT_UNMAP,              // b bytes at a
    EFFECT_END_CONTEXT,        // perhaps
    EFFECT_LOOK_UP,            // the name a, into *b
} Effect;

#define WATCHED(X)                                                                                 \
    X(cuMemAlloc_v2, EFFECT_ALLOCATE)                                                              \
    X(cuMemAllocPitch_v2, EFFECT_ALLOCATE)                                                         \
    X(cuMemAllocManaged, EFFECT_ALLOCATE)                                                          \
    X(cuMemAllocHost_v2, EFFECT_ALLOCATE)                                                          \
    X(cuMemHostAlloc, EFFECT_ALLOCATE)                                                             \
    X(cuMemAllocAsync, EFFECT_ALLOCATE_ON_STREAM)                                                  \
    X(cuMemAllocAsync_ptsz, EFFECT_ALLOCATE_ON_STREAM)                                             \
    X(cuMemAllocFromPoolAsync, EFFECT_ALLOCATE_FROM_POOL)                                          \
    X(cuMemAllocFromPoolAsync_ptsz, EFFECT_ALLOCATE_FROM_POOL)                                     \
    X(cuMemMap, EFFECT_MAP)                                                                        \
    X(cuMemFree_v2, EFFECT_FREE)                                                                   \
    X(cuMemFreeHost, EFFECT_FREE)                                                                  \
    X(cuMemFreeAsync, EFFECT_FREE)                                                                 \
    X(cuMemFreeAsync_ptsz, EFFECT_FREE)                                                            \
    X(cuMemUnmap, EFFECT_UNMAP)                                                                    \
    X(cuCtxDestroy, EFFECT_END_CONTEXT)                                                            \
    X(cuCtxDestroy_v2, EFFECT_END_CONTEXT)                                                         \
    X(cuCtxDetach, EFFECT_END_CONTEXT)                                                             \
    X(cuGreenCtxDestroy, EFFECT_END_CONTEXT)                                                       \
    X(cuDevicePrimaryCtxRelease, EFFECT_END_CONTEXT)                                               \
    X(cuDevicePrimaryCtxRelease_v2, EFFECT_END_CONTEXT)                                            \
    X(cuDevicePrimaryCtxReset, EFFECT_END_CONTEXT)                                                 \
    X(cuDevicePrimaryCtxReset_v2, EFFECT_END_CONTEXT)                                              \
    X(cuGetProcAddress, EFFECT_LOOK_UP)                                                            \
    X(cuGetProcAddress_v2, EFFECT_LOOK_UP)

// Names are compared without the version, which cuGetProcAddress is not told.
static Effect effect_of(const char *name)
{
#define ROW(symbol, effect) {#symbol, effect},
    static const struct {
        const char *symbol;
        Effect effect;
    } watched[] = {WATCHED(ROW)};
    size_t length = strcspn(name, "_");
    for (size_t i = 0; i < LENGTH(watched); i++)
        if (strcspn(watched[i].symbol, "_") == length &&
            strncmp(name, watched[i].symbol, length) == 0)
            return watched[i].effect;
    return EFFECT_NONE;
}

// Memory that is allocated during a capture belongs to the graph, which frees it unseen. What the
// null stream means depends on how the caller was compiled.
static bool is_captured(int64_t stream)
{
    enum { PER_THREAD_STREAM = 2 };
    return driver_is_capturing(as_pointer(stream)) ||
           (!stream && driver_is_capturing(as_pointer(PER_THREAD_STREAM)));
}

static int pass_on(Function *real, Effect effect, PARAMETERS)
{
    // Beforehand: once the memory is free, another thread may be given its address.
    if (effect == EFFECT_FREE || effect == EFFECT_UNMAP)
        allocations_forget(a, effect == EFFECT_UNMAP ? b : 1);
    if (effect == EFFECT_END_CONTEXT)
        allocations_forget_all();
    int status = real(ARGUMENTS);
    if (status != 0)
        return status;
    if (effect == EFFECT_LOOK_UP && hooks_want(as_pointer(a)))
        *(void **)as_pointer(b) = hooks_wrap(as_pointer(a), *(void **)as_pointer(b));
    if (effect == EFFECT_MAP)
        allocations_note(a, true);
    if (effect == EFFECT_ALLOCATE || (effect == EFFECT_ALLOCATE_ON_STREAM && !is_captured(c)) ||
        (effect == EFFECT_ALLOCATE_FROM_POOL && !is_captured(d)))
        allocations_note(*(const int64_t *)as_pointer(a), false);
    return status;
}

// For programs that link the driver.
#define EXPORT(symbol, effect)                                                                     \
    Function symbol;                                                                               \
    int symbol(PARAMETERS)                                                                         \
    {                                                                                              \
        static Function *_Atomic real;                                                             \
        if (!real)                                                                                 \
            real = (Function *)linker_resolve_driver(#symbol, __builtin_return_address(0));        \
        return pass_on(real, effect, ARGUMENTS);                                                   \
    }
WATCHED(EXPORT)

// For those that ask. One name has many versions, so each address gets a wrapper of its own.
#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define IN_OCTAL(X)                                                                                \
    EIGHT(X, 00)                                                                                   \
    EIGHT(X, 01) EIGHT(X, 02) EIGHT(X, 03) EIGHT(X, 04) EIGHT(X, 05) EIGHT(X, 06) EIGHT(X, 07)

enum { WRAPPERS = 64 };

static struct {
    Function *real;
    Effect effect;
} wrapped[WRAPPERS];

#define WRAPPER(n)                                                                                 \
    static int wrapper_##n(PARAMETERS)                                                             \
    {                                                                                              \
        return pass_on(wrapped[n].real, wrapped[n].effect, ARGUMENTS);                             \
    }
IN_OCTAL(WRAPPER)

bool hooks_want(const char *name)
{
    return effect_of(name) != EFFECT_NONE;
}

void *hooks_wrap(const char *name, void *function)
{
#define ADDRESS(n) wrapper_##n,
    static Function *const wrappers[WRAPPERS] = {IN_OCTAL(ADDRESS)};
    if (!function || linker_is_ours(function))
        return function;
    Effect effect = effect_of(name);
    state_lock();
    size_t i = 0;
    while (i < WRAPPERS && wrapped[i].real &&
           (wrapped[i].real != (Function *)function || wrapped[i].effect != effect))
        i++;
    if (i < WRAPPERS && !wrapped[i].real) {
        wrapped[i].real = (Function *)function;
        wrapped[i].effect = effect;
    }
    state_unlock();
    if (i < WRAPPERS)
        return (void *)wrappers[i];
    allocations_distrust();
    return function;
}
