#include "deepening/bounds.h"

// Why epsilon's promise holds: the optimum is above the last bound, and the next solution costs at
// most the next bound. That is the overflow, which is no more than the optimum, or it is within
// 1 + epsilon of the last bound.
int64_t bound_after(int64_t bound, int64_t overflow, int64_t least_step, double epsilon)
{
    const int64_t largest_step = INT64_MAX / 4;
    long double share = (long double)bound * epsilon;
    int64_t step = share < (long double)largest_step ? (int64_t)share : largest_step;
    int64_t next = bound + (step > least_step ? step : least_step);
    return next > overflow ? next : overflow;
}

// Work is about exponential in the bound, so twice the step squares the growth. Between the two
// thresholds the step stays, which lets a scheduler guess the next bound. Only integers are used,
// so that every machine searches the same bounds.
int64_t step_after(int64_t step, uint64_t before, uint64_t after)
{
    enum { LEAST_GROWTH = 2, MOST_GROWTH = 8 };
    if (after / LEAST_GROWTH < before)
        return 2 * step;
    return after / MOST_GROWTH < before ? step : (step + 1) / 2;
}

void excesses_add(struct excess_histogram *excesses, int64_t excess)
{
    int shift = 63 - __builtin_clzll((uint64_t)excess) - EXCESS_FINE_BITS;
    int bucket = shift > 0 ? (shift << EXCESS_FINE_BITS) + (int)(excess >> shift) : (int)excess;
    excesses->count[bucket]++;
    if (excess > excesses->greatest[bucket])
        excesses->greatest[bucket] = excess;
}

int64_t excesses_admitting(const struct excess_histogram *excesses, uint64_t wanted)
{
    int64_t rise = 0;
    uint64_t admitted = 0;
    for (int bucket = 0; bucket < EXCESS_BUCKETS && admitted < wanted; bucket++) {
        admitted += excesses->count[bucket];
        rise = excesses->count[bucket] ? excesses->greatest[bucket] : rise;
    }
    return rise;
}
