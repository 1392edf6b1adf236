// The rules for an iteration's bound.
#pragma once

#include <stdint.h>

/** At least the overflow, `least_step` above the last bound, and 1 + epsilon times it. */
int64_t bound_after(int64_t bound, int64_t overflow, int64_t least_step, double epsilon);

/** The next rise of the bound, after a rise of `step` took the nodes from `before` to `after`. */
int64_t step_after(int64_t step, uint64_t before, uint64_t after);

enum { EXCESS_FINE_BITS = 4, EXCESS_BUCKETS = 64 << EXCESS_FINE_BITS };

/** How far above the bound the pruned nodes were, to a sixteenth. Starts as all zeros. */
struct excess_histogram {
    uint64_t count[EXCESS_BUCKETS];
    int64_t greatest[EXCESS_BUCKETS];
};

/** `excess` is above zero. */
void excesses_add(struct excess_histogram *excesses, int64_t excess);
/** The least rise of the bound that lets in so many of them, or all (Sarkar, Chakrabarti, Ghose and
 *  De Sarkar, 1991). */
int64_t excesses_admitting(const struct excess_histogram *excesses, uint64_t wanted);
