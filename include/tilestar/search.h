/* The iterative-deepening family, on any graph. No search recurses, so depth is limited only by
 * memory. */
#ifndef TILESTAR_SEARCH_H
#define TILESTAR_SEARCH_H

#include "tilestar/deepening.h"

typedef struct tilestar_search tilestar_search;

typedef int tilestar_goal_fn(void *context, const void *state);
/** For optimal answers, never more than the cheapest way from the state to a goal. */
typedef int64_t tilestar_heuristic_fn(void *context, const void *state);

typedef enum tilestar_algorithm {
    /* These two count steps. */
    TILESTAR_DEPTH_LIMITED = 0, /* one search to the limit; its path need not be shortest */
    TILESTAR_IDDFS = 1,         /* finds the fewest */
    /* The others add costs. All but the first use the heuristic. */
    TILESTAR_LENGTHENING = 2,
    TILESTAR_IDASTAR = 3,
    TILESTAR_IDASTAR_CR = 4, /* about doubles its work each time; ends by branch and bound */
    TILESTAR_RBFS = 5,
    TILESTAR_ASTAR = 6
} tilestar_algorithm;

typedef enum tilestar_outcome {
    TILESTAR_FOUND = 0,
    TILESTAR_EXHAUSTED = 1,  /* no goal can be reached */
    TILESTAR_CUT_OFF = 2,    /* none lies within the limit; beyond it, nothing is known */
    TILESTAR_STOPPED = 3,    /* by the timeline; the lower bound holds */
    TILESTAR_MEMORY_CAP = 4, /* TILESTAR_SEARCH_MEMORY is used up; the lower bound holds */
    TILESTAR_NO_MEMORY = 5,
    TILESTAR_INVALID = 6 /* a NULL, a cost or an estimate out of range, or settings in conflict */
} tilestar_outcome;

typedef enum tilestar_pruning {
    TILESTAR_PRUNE_NOTHING = 0,
    TILESTAR_PRUNE_LAST_MOVE = 1, /* a child that is its own grandparent */
    TILESTAR_PRUNE_PATH = 2, /* any child on the current path; so a finite graph is exhausted */
    TILESTAR_PRUNE_TABLE = 3 /* that, and what a table of fixed size shows was searched in this
                                iteration with as much to spare: the memo of IDDFS. RBFS takes
                                it as PATH. A* always detects all duplicates. */
} tilestar_pruning;

typedef enum tilestar_search_setting {
    /* The greatest depth or cost of interest; at first TILESTAR_MAX_COST, which is no limit. */
    TILESTAR_SEARCH_LIMIT = 0,
    /* A tilestar_pruning; at first TILESTAR_PRUNE_PATH. */
    TILESTAR_SEARCH_PRUNING = 1,
    /* Bytes for the table, for A* or for the check of a heuristic; at first 64 MiB. */
    TILESTAR_SEARCH_MEMORY = 2,
    /* Unless 0, as at first, costs are rounded up to multiples of it. Not with a limit. */
    TILESTAR_SEARCH_ROUND = 3,
    /* Unless 0, as at first, each iteration first tries the most promising path of the last. */
    TILESTAR_SEARCH_PATH_FIRST = 4
} tilestar_search_setting;

/** NULL if `state_size` is 0 or memory runs out. */
TILESTAR_API tilestar_search *tilestar_search_create(size_t state_size, tilestar_expand_fn *expand,
                                                     tilestar_goal_fn *is_goal, void *context);
/** Takes NULL. */
TILESTAR_API void tilestar_search_destroy(tilestar_search *search);

/** NULL, as at first, estimates 0. */
TILESTAR_API void tilestar_search_set_heuristic(tilestar_search *search,
                                                tilestar_heuristic_fn *heuristic);
/** TILESTAR_REFUSED for a value out of range: none is below 0 or above TILESTAR_MAX_COST. */
TILESTAR_API tilestar_result tilestar_search_set(tilestar_search *search,
                                                 tilestar_search_setting setting, int64_t value);
/** For IDDFS, LENGTHENING and IDASTAR: each bound is at least 1 + epsilon times the last, and the
 *  cost at most that many times the optimum. At first 0.
 *  TILESTAR_REFUSED if it is negative or not finite. */
TILESTAR_API tilestar_result tilestar_search_set_epsilon(tilestar_search *search, double epsilon);
/** A path for the depth-first algorithms to try first: `count` states, the start first. Copies
 *  them. A wrong hint only costs time. TILESTAR_FAILED when memory runs out. */
TILESTAR_API tilestar_result tilestar_search_set_hint(tilestar_search *search, const void *states,
                                                      size_t count);
TILESTAR_API tilestar_timeline *tilestar_search_timeline(tilestar_search *search);

/** Calls back on this thread, and replaces the last run's results. */
TILESTAR_API tilestar_outcome tilestar_search_run(tilestar_search *search,
                                                  tilestar_algorithm algorithm, const void *start);

/* Of the last run. */

/** Of the path that was found, before any rounding; its steps for the first two algorithms. -1
 *  without one. */
TILESTAR_API int64_t tilestar_search_cost(const tilestar_search *search);
/** Whatever the outcome, no path to a goal costs less, unless the heuristic overestimates. The path
 *  is optimal if this is its cost, and else within their ratio of the optimum. */
TILESTAR_API int64_t tilestar_search_lower_bound(const tilestar_search *search);
/** The path's steps. */
TILESTAR_API size_t tilestar_search_length(const tilestar_search *search);
/** The state after so many steps, or NULL. It holds until the next run. */
TILESTAR_API const void *tilestar_search_state(const tilestar_search *search, size_t step);

/** Compares the heuristic with exact costs at every state that `start` leads to. It counts as a
 * run. TILESTAR_FOUND: it overestimates at state 0 of the path, whose cost is the true one.
 *  TILESTAR_EXHAUSTED: it is admissible. TILESTAR_MEMORY_CAP: no fault in the states that fit. */
TILESTAR_API tilestar_outcome tilestar_search_check_heuristic(tilestar_search *search,
                                                              const void *start);

#endif
