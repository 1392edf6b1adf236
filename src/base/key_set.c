#include "base/key_set.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

enum { FIRST_BUCKETS = 64 };

/** The bucket that holds the key, or the empty one where it belongs. */
static uint32_t *bucket_for(const struct key_set *set, const void *key)
{
    size_t mask = set->bucket_count - 1, at = hash_bytes(0, key, set->key_size) & mask;
    while (set->buckets[at] &&
           memcmp(key_set_key(set, set->buckets[at] - 1), key, set->key_size) != 0)
        at = (at + 1) & mask;
    return &set->buckets[at];
}

static bool grow(struct key_set *set)
{
    size_t count = set->bucket_count ? 2 * set->bucket_count : FIRST_BUCKETS;
    uint32_t *buckets = count / 2 < UINT32_MAX ? calloc(count, sizeof *buckets) : NULL;
    if (!buckets)
        return false;
    free(set->buckets);
    set->buckets = buckets;
    set->bucket_count = count;
    for (size_t number = 0; number < set->count; number++)
        *bucket_for(set, key_set_key(set, number)) = (uint32_t)number + 1;
    return true;
}

size_t key_set_find(const struct key_set *set, const void *key)
{
    return set->count ? (size_t)*bucket_for(set, key) - 1 : NO_KEY;
}

size_t key_set_number(struct key_set *set, const void *key)
{
    if (2 * set->count >= set->bucket_count && !grow(set))
        set->keys.failed = true;
    if (key_set_failed(set))
        return NO_KEY;
    uint32_t *bucket = bucket_for(set, key);
    if (!*bucket) {
        bytes_put(&set->keys, key, set->key_size);
        *bucket = key_set_failed(set) ? 0 : (uint32_t)++set->count;
    }
    return (size_t)*bucket - 1;
}

bool key_set_add(struct key_set *set, const void *key)
{
    size_t known = set->count;
    return key_set_number(set, key) == known;
}

size_t key_set_bytes(const struct key_set *set)
{
    return set->keys.capacity + set->bucket_count * sizeof *set->buckets;
}

void key_set_free(struct key_set *set)
{
    bytes_free(&set->keys);
    free(set->buckets);
    *set = (struct key_set){.key_size = set->key_size};
}
