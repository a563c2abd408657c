#include "common/table.h"

#include <stdint.h>
#include <string.h>
#include <xxhash.h>

typedef struct TableEntry {
    uint32_t hash, size;
    const void *key;
    void *value;
} TableEntry;

// Most keys are an id or a few pointers. No two ids have the same hash.
static inline uint32_t hash_of(const void *key, size_t size)
{
    static const uint64_t odd = 0x9e3779b97f4a7c15;
    if (size == sizeof(uint32_t)) {
        uint32_t id;
        memcpy(&id, key, sizeof id);
        id *= (uint32_t)odd;
        return id ^ id >> 16;
    }
    if (size % sizeof(uint64_t) != 0 || size > 8 * sizeof(uint64_t))
        return (uint32_t)XXH3_64bits(key, size);
    uint64_t hash = size;
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word;
        memcpy(&word, (const char *)key + at, sizeof word);
        hash = (hash ^ word) * odd;
        hash ^= hash >> 32;
    }
    return (uint32_t)(hash * odd >> 32);
}

// The entry that holds the key, or the empty one where it belongs.
static inline TableEntry *probe(const Table *table, uint32_t hash, const void *key, size_t size)
{
    for (size_t i = hash;; i++) {
        TableEntry *entry = &table->entries[i & (table->capacity - 1)];
        if (!entry->key || (entry->hash == hash && entry->size == size &&
                            (size == sizeof(uint32_t) || memcmp(entry->key, key, size) == 0)))
            return entry;
    }
}

static void grow(Table *table)
{
    Table old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : 16;
    table->entries = arena_array(table->arena, TableEntry, table->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        TableEntry entry = old.entries[i];
        if (entry.key)
            *probe(table, entry.hash, entry.key, entry.size) = entry;
    }
}

void *table_find(const Table *table, const void *key, size_t size)
{
    return table->count ? probe(table, hash_of(key, size), key, size)->value : NULL;
}

static void insert(Table *table, const void *key, size_t size, void *value, bool copies_key)
{
    if (2 * table->count >= table->capacity)
        grow(table);
    uint32_t hash = hash_of(key, size);
    TableEntry *entry = probe(table, hash, key, size);
    if (!entry->key) {
        *entry = (TableEntry){hash, (uint32_t)size,
                              copies_key ? arena_copy(table->arena, key, size) : key, NULL};
        table->count++;
    }
    entry->value = value;
}

void table_insert(Table *table, const void *key, size_t size, void *value)
{
    insert(table, key, size, value, true);
}

void table_insert_in_place(Table *table, const void *key, size_t size, void *value)
{
    insert(table, key, size, value, false);
}

void *table_get(const Table *table, const char *key)
{
    return table_find(table, key, strlen(key));
}

void table_put(Table *table, const char *key, void *value)
{
    table_insert(table, key, strlen(key), value);
}

bool table_add(Table *table, const void *key, size_t size)
{
    size_t count = table->count;
    table_insert(table, key, size, table);
    return table->count > count;
}

bool table_add_string(Table *table, const char *key)
{
    return table_add(table, key, strlen(key));
}

void *table_value_or(Table *table, const void *key, size_t key_size, const void *first, size_t size)
{
    void *value = table_find(table, key, key_size);
    if (!value)
        table_insert(table, key, key_size, value = arena_copy(table->arena, first, size));
    return value;
}

void *table_value(Table *table, const char *key, size_t size)
{
    void *value = table_get(table, key);
    if (!value)
        table_put(table, key, value = arena_allocate(table->arena, 1, size));
    return value;
}

const char *table_intern(Table *table, const char *string)
{
    size_t length = strlen(string);
    return table_value_or(table, string, length, string, length + 1);
}
