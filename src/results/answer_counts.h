// How the boards of a run have ended.
#pragma once

#include "solver/answer.h"

struct answer_counts {
    uint64_t by_status[ANSWER_STATUSES];
    uint64_t cut_short; // of those that are bounded
};

/** How many met a limit, so that a larger one would reopen them. */
static inline uint64_t counts_at_limit(const struct answer_counts *counts)
{
    return counts->by_status[ANSWER_LIMIT] + counts->cut_short;
}
