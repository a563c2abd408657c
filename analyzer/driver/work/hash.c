#include "analyzer/driver/work/hash.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

Hash hash_file(const char *path)
{
    char bytes[1 << 16];
    Hash hash = {.low64 = 1};
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return hash;
    XXH3_state_t *state = XXH3_createState();
    if (state && XXH3_128bits_reset(state) == XXH_OK) {
        for (ssize_t count; (count = read(descriptor, bytes, sizeof bytes)) > 0;)
            XXH3_128bits_update(state, bytes, (size_t)count);
        hash = XXH3_128bits_digest(state);
    }
    XXH3_freeState(state);
    close(descriptor);
    return hash;
}

Hash hash_more(Hash hash, const void *bytes, size_t size)
{
    const Hash pair[] = {hash, XXH3_128bits(bytes, size)};
    return XXH3_128bits(pair, sizeof pair);
}

Hash hash_string(Hash hash, const char *string)
{
    return hash_more(hash, string, strlen(string));
}

Hash hash_strings(Hash hash, const StringList *strings)
{
    list_each (const char *const, string, strings)
        hash = hash_string(hash, *string);
    return hash_more(hash, &strings->count, sizeof strings->count);
}
