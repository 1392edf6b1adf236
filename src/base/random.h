// Seeded random numbers. Datasets depend on their values: never change them.
#pragma once

#include "base/hash.h"

/** A stream of random numbers that depends on its key alone. */
struct random {
    uint64_t key, drawn;
};

static inline struct random random_stream(uint64_t seed, uint64_t stream)
{
    return (struct random){hash_add(seed, stream), 0};
}

/** Exactly uniform from 0 up to, but without, `limit`. */
uint64_t random_below(struct random *random, uint64_t limit);
