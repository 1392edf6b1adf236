// One depth-first search of the caller's graph under a bound.
#pragma once

#include "deepening/bounds.h"
#include "deepening/descent.h"
#include "deepening/memo.h"
#include "deepening/trail.h"

/** Serves one iteration after another. */
struct bounded_pass {
    struct trail trail;
    struct memo memo;
    struct descent descent;
    struct excesses *excesses; // NULL unless the next bound needs them
    bool branch_and_bound;     // go on after a solution that is not yet proved cheapest

    const tilestar_children *hint;
    tilestar_children promising[2]; // this iteration's most promising path, and the last's
    int64_t best_promise;

    int64_t child_cost; // of the child just made
    int64_t solution;   // the cost of the search's `path`, or UNBOUNDED
};

/** Free it even if memory runs out, which gives false. */
bool pass_init(struct bounded_pass *pass, tilestar_search *search);
void pass_free(struct bounded_pass *pass);

/** False if it was stopped. Leaves the counts and the overflow in `descent`. */
bool pass_run(struct bounded_pass *pass, int64_t bound);
