/* Tells `cublas-probe run` about the blocks of a memory pool. To the driver a pool is one large
 * allocation, so without this an overrun from one block into the next goes unseen.
 *
 * The header stands alone, for C and C++. Outside the probe each call costs a test and a branch.
 * Before glibc 2.34, link with -ldl. All three functions may be called from any thread. */
#ifndef CUBLAS_PROBE_POOL_H
#define CUBLAS_PROBE_POOL_H

#include <dlfcn.h>
#include <stddef.h>

enum { CUBLAS_PROBE_BLOCK_ALLOCATED, CUBLAS_PROBE_BLOCK_FREED, CUBLAS_PROBE_POOL_RELEASED };

typedef void cublas_probe_pool_listener(int event, const void *start, size_t bytes);

static inline void cublas_probe_pool_notify(int event, const void *start, size_t bytes)
{
    static __thread cublas_probe_pool_listener *listener;
    static __thread int has_looked;
    if (!has_looked) {
        void *program = dlopen(NULL, RTLD_LAZY);
        void *found = program ? dlsym(program, "cublas_probe_pool_event_v1") : NULL;
        __builtin_memcpy((void *)&listener, (void *)&found, sizeof found);
        (void)dlerror(); /* absence is no error of the program's */
        has_looked = 1;
    }
    if (listener)
        listener(event, start, bytes);
}

/* The pool has handed out a block. Give the size that was asked for, before any rounding. */
static inline void cublas_probe_block_allocated(const void *start, size_t bytes)
{
    cublas_probe_pool_notify(CUBLAS_PROBE_BLOCK_ALLOCATED, start, bytes);
}

/* The pool has taken the block back. */
static inline void cublas_probe_block_freed(const void *start)
{
    cublas_probe_pool_notify(CUBLAS_PROBE_BLOCK_FREED, start, 1);
}

/* Call this before the pool gives memory back to CUDA, so that its blocks are forgotten. */
static inline void cublas_probe_pool_released(const void *start, size_t bytes)
{
    cublas_probe_pool_notify(CUBLAS_PROBE_POOL_RELEASED, start, bytes);
}

#endif
