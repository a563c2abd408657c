#include "common/arena.h"

#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// Lets AddressSanitizer see where each object ends.
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

enum { FIRST_BLOCK = 4096, LARGEST_BLOCK = 1 << 20, ALIGNMENT = alignof(max_align_t) };

typedef struct ArenaBlock {
    struct ArenaBlock *previous;
    size_t used, capacity;
    alignas(max_align_t) char bytes[];
} ArenaBlock;

struct Arena {
    ArenaBlock *block;
    size_t size;
    bool is_shared;
    Arena *owned, *sibling;
};

static _Noreturn void out_of_memory(void)
{
    fputs("error: out of memory\n", stderr);
    _exit(2);
}

Arena *arena_create(void)
{
    Arena *arena = calloc(1, sizeof *arena);
    if (!arena)
        out_of_memory();
    return arena;
}

Arena *arena_create_shared(Arena *owner)
{
    Arena *arena = arena_create();
    *arena = (Arena){.is_shared = true, .sibling = owner->owned};
    return owner->owned = arena;
}

static ArenaBlock *new_block(const Arena *arena, size_t capacity)
{
    size_t size = sizeof(ArenaBlock) + capacity;
    ArenaBlock *block = arena->is_shared ? mmap(NULL, size, PROT_READ | PROT_WRITE,
                                                MAP_SHARED | MAP_ANONYMOUS | MAP_POPULATE, -1, 0)
                                         : calloc(1, size);
    if (!block || block == MAP_FAILED)
        out_of_memory();
    block->capacity = capacity;
    ASAN_POISON_MEMORY_REGION(block->bytes, capacity);
    return block;
}

static void free_block(const Arena *arena, ArenaBlock *block)
{
    ASAN_UNPOISON_MEMORY_REGION(block->bytes, block->capacity);
    if (arena->is_shared)
        munmap(block, sizeof(ArenaBlock) + block->capacity);
    else
        free(block);
}

void arena_destroy(Arena *arena)
{
    if (!arena)
        return;
    arena_destroy(arena->owned);
    arena_destroy(arena->sibling);
    for (ArenaBlock *block = arena->block, *previous; block; block = previous) {
        previous = block->previous;
        free_block(arena, block);
    }
    free(arena);
}

// Blocks grow with the arena, so that a small one stays cheap.
static void add_block(Arena *arena, size_t needed)
{
    size_t capacity = arena->size < LARGEST_BLOCK ? FIRST_BLOCK + arena->size : LARGEST_BLOCK;
    ArenaBlock *block = new_block(arena, capacity < needed ? needed : capacity);
    block->previous = arena->block;
    arena->block = block;
}

void *arena_allocate(Arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        out_of_memory();
    size_t padded = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->block || arena->block->capacity - arena->block->used < padded)
        add_block(arena, padded);
    char *start = arena->block->bytes + arena->block->used;
    arena->block->used += padded;
    arena->size += padded;
    ASAN_UNPOISON_MEMORY_REGION(start, bytes);
    return start;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_allocate(arena, 1, size);
    if (size)
        memcpy(copy, bytes, size);
    return copy;
}

size_t arena_size(const Arena *arena)
{
    return arena->size;
}
