// Which of two answers to one board is kept, after a reopening or in a merge.
#pragma once

#include "solver/answer.h"

/** A finished answer beats one that met a limit. Of two that did, the cheaper solution wins, and
 *  then the higher lower bound. */
static inline bool answer_is_better(const struct answer *answer, const struct answer *other)
{
    if (!answer_met_limit(answer) || !answer_met_limit(other))
        return answer_met_limit(other);
    return answer->cost != other->cost ? answer->cost < other->cost
                                       : answer->lower_bound > other->lower_bound;
}
