// The states that one iteration has searched, in a table of fixed size in which a new entry
// replaces an old.
#pragma once

#include "deepening/children.h"

struct memo_entry {
    uint64_t iteration; // 0 for none
    int64_t cost;       // the least with which it was entered
    bool is_closed;     // its search was neither cut off nor pruned: no goal lies below it at all
    unsigned char state[];
};

/** Starts as all zeros, which is no table. */
struct memo {
    unsigned char *entries;
    size_t count, stride, state_size;
    uint64_t iteration;
};

/** False when memory runs out. */
bool memo_create(struct memo *memo, size_t bytes, size_t state_size);
void memo_free(struct memo *memo);

/** This iteration's entry for the state, or NULL. */
struct memo_entry *memo_find(const struct memo *memo, const void *state);
void memo_enter(struct memo *memo, const void *state, int64_t cost);
