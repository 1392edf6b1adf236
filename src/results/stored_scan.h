// Goes through a run's answers on many threads. They are cut into blocks that do not depend on the
// threads, and each block's outcome is committed in turn, so the whole does not either.
#pragma once

#include "results/stored.h"

/** Each thread has a `part`, which starts as all zeros, for what it gathers from one block. */
struct visitor {
    void *context;
    size_t part_size;
    /** May be NULL. Prepares a thread's part for a run. */
    bool (*open_part)(void *context, void *part, const struct stored *run, struct error *error);
    /** Any number of threads call this at once. */
    bool (*take)(void *context, void *part, const struct answer *answer, struct error *error);
    /** Called for one block at a time, in order. Leaves the part fit for another. */
    bool (*commit)(void *context, void *part, struct error *error);
    /** May be NULL. Called even if `open_part` failed. */
    void (*free_part)(void *part);
};

/** `threads` is 0 for the default. Adds the number of answers to `count`. What comes before a
 *  failure is still committed. */
bool stored_scan(struct stored *run, const struct visitor *visitor, int threads,
                 const atomic_bool *stop, uint64_t *count, struct error *error);
