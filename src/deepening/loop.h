// The loop of iterative deepening: a bounded search, a rule for the next bound and a stopping
// condition. The general searches and the textbook engine both run it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct deepening_steps {
    /** Searches under the bound. If that is complete and finds no goal, gives the smallest f above
     *  the bound, or INT64_MAX. False ends the loop; the caller's context says why. */
    bool (*search)(void *context, int64_t bound, int64_t *overflow);
    /** At least the overflow. */
    int64_t (*next_bound)(void *context, int64_t bound, int64_t overflow);
};

/** Raises `*proved`, a lower bound on the cost, until a search ends the loop, which gives false, or
 *  until no solution can lie within `limit`. */
static inline bool deepen_until(const struct deepening_steps *steps, void *context, int64_t bound,
                                int64_t limit, int64_t *proved)
{
    while (*proved <= limit) {
        bound = bound < limit ? bound : limit;
        int64_t overflow;
        if (!steps->search(context, bound, &overflow))
            return false;
        *proved = overflow;
        if (overflow == INT64_MAX)
            break;
        bound = steps->next_bound(context, bound, overflow);
    }
    return true;
}
