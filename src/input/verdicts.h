// Judges someone's answer for a board against what is proved of its optimum.
#pragma once

#include "input/claims.h"

enum verdict {
    VERDICT_OPTIMAL,
    VERDICT_LONGER,
    VERDICT_ILLEGAL,
    VERDICT_UNREADABLE,
    VERDICT_MISSES,
    VERDICT_WRONG_LABEL,
    VERDICT_VALID,     // a solution, neither beaten nor proved optimal
    VERDICT_UNSETTLED, // a label without moves, neither refuted nor proved
    VERDICTS
};
extern const char *const verdict_names[VERDICTS];

static inline bool verdict_is_fault(enum verdict verdict)
{
    return verdict != VERDICT_OPTIMAL && verdict != VERDICT_VALID && verdict != VERDICT_UNSETTLED;
}

/** Of the optimal cost. `upper` is that of a known solution, or COST_NONE; so are both for an
 *  unsolvable board. With unit costs, `lower` has the parity that all solutions have. */
struct cost_bounds {
    int64_t lower, upper;
};

/** Adds what a search has proved. */
struct cost_bounds cost_bounds_narrow(struct cost_bounds known, const struct puzzle *puzzle,
                                      const struct answer *found);

struct judgement {
    enum verdict verdict;
    bool is_final;             // no search could change the verdict
    double claimed_cost;       // in the user's units, or NAN
    int64_t solution_cost;     // COST_NONE unless the answer has moves that reach the goal
    struct cost_bounds bounds; // counting that solution too
};

struct judgement claims_judge(const struct claimed *claimed, const struct puzzle *puzzle,
                              struct cost_bounds known);
