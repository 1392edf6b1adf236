/* What the searches of search.h and game.h share: states, their children, and time.
 *
 * A state is a fixed number of bytes, which the library copies, compares and hashes: so equal
 * states must have equal bytes, padding included. Callbacks get it aligned for any type. */
#ifndef TILESTAR_DEEPENING_H
#define TILESTAR_DEEPENING_H

#include "tilestar/common.h"

typedef struct tilestar_children tilestar_children;

/** Calls tilestar_add_child for each child, in the order in which to try them. */
typedef void tilestar_expand_fn(void *context, const void *state, tilestar_children *children);

/** Copies the state. `cost` is of the step to it, from 1 to TILESTAR_MAX_COST; games and searches
 *  by depth ignore it. */
TILESTAR_API void tilestar_add_child(tilestar_children *children, const void *state, int64_t cost);

/** No step, estimate or path may cost more. */
#define TILESTAR_MAX_COST (INT64_MAX / 8)

/** A search's limits in time, and its log. It belongs to its search or game. */
typedef struct tilestar_timeline tilestar_timeline;

/** Each run may take so long; INFINITY, at first. The clock is read every few hundred nodes. */
TILESTAR_API void tilestar_timeline_set_seconds(tilestar_timeline *timeline, double seconds);
/** If not 0, no iteration begins that cannot end in time, were it to take as long as the last
 *  times the effective branching factor. */
TILESTAR_API void tilestar_timeline_set_foresight(tilestar_timeline *timeline, int foresight);
/** Replaces the system's clock, which NULL restores. It gives seconds. */
TILESTAR_API void tilestar_timeline_set_clock(tilestar_timeline *timeline,
                                              double (*clock)(void *context), void *context);
/** Called as often as the clock; returning 0 stops the run. May be NULL. */
TILESTAR_API void tilestar_timeline_set_poll(tilestar_timeline *timeline,
                                             int (*carry_on)(void *context), void *context);

/** Of the last run. */
TILESTAR_API size_t tilestar_timeline_iterations(const tilestar_timeline *timeline);
/** Iterations count from 0. NaN for one that there is not. */
TILESTAR_API double tilestar_timeline_measure(const tilestar_timeline *timeline, size_t iteration,
                                              tilestar_measure measure);

#endif
