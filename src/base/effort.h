// What searching has cost.
#pragma once

#include "tilestar/common.h"

#include <stdbool.h>

struct effort {
    uint64_t expanded, generated;
    double seconds;
};

static inline void effort_add(struct effort *total, struct effort more)
{
    total->expanded += more.expanded;
    total->generated += more.generated;
    total->seconds += more.seconds;
}

struct iteration {
    int64_t bound;
    struct effort effort;
    bool complete; // it met no goal and was not stopped
};

/** NaN for a measure that there is not. The bound is divided by `scale`. */
double iteration_measure(const struct iteration *iteration, tilestar_measure measure,
                         int64_t scale);
