#include "deepening/memo.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

bool memo_create(struct memo *memo, size_t bytes, size_t state_size)
{
    size_t unit = _Alignof(struct memo_entry);
    size_t stride = (sizeof(struct memo_entry) + state_size + unit - 1) / unit * unit;
    *memo = (struct memo){NULL, bytes / stride, stride, state_size, 0};
    return memo->count == 0 || (memo->entries = calloc(memo->count, stride));
}

void memo_free(struct memo *memo)
{
    free(memo->entries);
}

static struct memo_entry *place_of(const struct memo *memo, const void *state)
{
    size_t place = hash_bytes(0, state, memo->state_size) % memo->count;
    return (struct memo_entry *)(void *)(memo->entries + place * memo->stride);
}

struct memo_entry *memo_find(const struct memo *memo, const void *state)
{
    struct memo_entry *entry = memo->entries ? place_of(memo, state) : NULL;
    return entry && entry->iteration == memo->iteration &&
                   memcmp(entry->state, state, memo->state_size) == 0
               ? entry
               : NULL;
}

void memo_enter(struct memo *memo, const void *state, int64_t cost)
{
    if (!memo->entries)
        return;
    struct memo_entry *entry = place_of(memo, state);
    entry->iteration = memo->iteration;
    entry->cost = cost;
    entry->is_closed = false;
    memcpy(entry->state, state, memo->state_size);
}
