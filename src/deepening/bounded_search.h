// One depth-first search of the caller's graph under a bound.
#pragma once

#include "deepening/bounds.h"
#include "deepening/depth_first.h"
#include "deepening/memo.h"
#include "deepening/stack.h"

/** Serves one iteration after another. */
struct bounded_search {
    struct search_stack stack;
    struct memo memo;
    struct depth_first dfs;
    struct excess_histogram *excesses; // NULL unless the next bound needs them
    bool branch_and_bound;             // go on after a solution that is not yet proved cheapest

    const tilestar_children *hint;
    tilestar_children promising[2]; // this iteration's most promising path, and the last's
    int64_t best_promise;

    int64_t child_cost; // of the child just made
    int64_t solution;   // the cost of the search's `path`, or UNBOUNDED
    bool is_finished;   // the last iteration was not stopped
};

/** Free it even if memory runs out, which gives false. */
bool bounded_search_init(struct bounded_search *bounded, tilestar_search *search);
void bounded_search_free(struct bounded_search *bounded);

/** False if it was stopped. Leaves the counts and the overflow in `dfs`. */
bool bounded_search_run(struct bounded_search *bounded, int64_t bound);
