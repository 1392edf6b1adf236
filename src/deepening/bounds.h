// The rules for an iteration's bound.
#pragma once

#include <stdint.h>

/** At least the overflow, `least_step` above the last bound, and 1 + epsilon times it. */
int64_t bound_after(int64_t bound, int64_t overflow, int64_t least_step, double epsilon);

enum { EXCESS_FINE_BITS = 4, EXCESS_BUCKETS = 64 << EXCESS_FINE_BITS };

/** How far above the bound the pruned nodes were, to a sixteenth. Starts as all zeros. */
struct excesses {
    uint64_t count[EXCESS_BUCKETS];
    int64_t greatest[EXCESS_BUCKETS];
};

/** `excess` is above zero. */
void excesses_note(struct excesses *excesses, int64_t excess);
/** The least rise of the bound that lets in so many of them, or all (Sarkar, Chakrabarti, Ghose and
 *  De Sarkar, 1991). */
int64_t excesses_admitting(const struct excesses *excesses, uint64_t wanted);
