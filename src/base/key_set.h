// A set of keys of one size, numbered from 0 in the order of their arrival.
// Failure sticks: check `key_set_failed` once, after a run of calls.
#pragma once

#include "base/bytes.h"

/** Starts with `key_size` set and all else zero. */
struct key_set {
    size_t key_size, count;
    struct bytes keys;
    uint32_t *buckets; // one more than a key's number, or 0
    size_t bucket_count;
};

#define NO_KEY SIZE_MAX

/** The key's number, or NO_KEY. */
size_t key_set_find(const struct key_set *set, const void *key);
/** Adds the key unless it is there, and returns its number; NO_KEY if memory ran out. */
size_t key_set_number(struct key_set *set, const void *key);
/** Whether the key was new. */
bool key_set_add(struct key_set *set, const void *key);
/** The bytes that the set holds on to. */
size_t key_set_bytes(const struct key_set *set);
/** Leaves it empty, and fit to use again. */
void key_set_free(struct key_set *set);

/** Valid until the next key is added. */
static inline const void *key_set_key(const struct key_set *set, size_t number)
{
    return set->keys.data + number * set->key_size;
}

static inline bool key_set_failed(const struct key_set *set)
{
    return set->keys.failed;
}
