#include "analyzer/driver/work/report_cache.h"

#include <string.h>

typedef struct {
    Hash key;
    size_t size;
} ReportHeader;

void report_cache_encode(Text *out, Hash key, Bytes report)
{
    ReportHeader header = {key, (size_t)(report.end - report.next)};
    text_append(out, (const char *)&header, sizeof header);
    text_append(out, report.next, header.size);
}

void report_cache_load(ReportCache *cache, Bytes encoded)
{
    Arena *arena = cache->by_key.arena;
    ReportHeader header;
    while (encoded.next && (size_t)(encoded.end - encoded.next) >= sizeof header) {
        memcpy(&header, encoded.next, sizeof header);
        encoded.next += sizeof header;
        if (header.size > (size_t)(encoded.end - encoded.next))
            return;
        const char *copy = arena_copy(arena, encoded.next, header.size);
        CachedReport *report = report_cache_find(cache, header.key);
        if (!report) {
            report = arena_new(arena, CachedReport, .key = header.key);
            table_insert(&cache->by_key, &header.key, sizeof header.key, report);
            list_push(arena, &cache->reports, report);
        }
        report->text = (Bytes){copy, copy + header.size};
        encoded.next += header.size;
        cache->bytes += header.size;
    }
}

CachedReport *report_cache_find(const ReportCache *cache, Hash key)
{
    return table_find(&cache->by_key, &key, sizeof key);
}

static Text room_for_all(Arena *arena, const ReportCache *cache)
{
    Text text = {.arena = arena};
    text_reserve(&text, cache->bytes + cache->reports.count * sizeof(ReportHeader));
    return text;
}

Bytes report_cache_save(Arena *arena, const ReportCache *cache)
{
    Text kept = room_for_all(arena, cache);
    list_each (CachedReport *const, report, &cache->reports)
        if ((*report)->is_current)
            report_cache_encode(&kept, (*report)->key, (*report)->text);
    size_t limit = 2 * kept.length + (1 << 20);
    list_each (CachedReport *const, report, &cache->reports)
        if (!(*report)->is_current && kept.length < limit)
            report_cache_encode(&kept, (*report)->key, (*report)->text);
    const char *bytes = text_string(&kept);
    return (Bytes){bytes, bytes + kept.length};
}

Bytes report_cache_checkpoint(Arena *arena, ReportCache *cache)
{
    if (cache->bytes <= cache->bytes_on_disk + cache->bytes_on_disk / 10)
        return (Bytes){0};
    cache->bytes_on_disk = cache->bytes;
    Text all = room_for_all(arena, cache);
    list_each (CachedReport *const, report, &cache->reports)
        report_cache_encode(&all, (*report)->key, (*report)->text);
    return (Bytes){all.bytes, all.bytes + all.length};
}
