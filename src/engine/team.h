// Lets the idle threads of a rank share the loops of one that is searching. Each thread has a team,
// which it opens for a search that is worth sharing.
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include "engine/poller.h"

typedef void loop_body(void *context, size_t index);

/** Set the first two fields; the rest starts as zeros. */
struct team {
    /** Tells the idle threads to call team_help until it is called again. */
    void (*announce)(void *context, bool is_open);
    void *context;

    bool is_open;
    double helped_seconds; // by other threads, in all
    // Indices are counted on from loop to loop, so that a late helper cannot take a stale one.
    loop_body *body;
    void *body_context;
    uint64_t first;
    _Atomic uint64_t next, end, done, nanoseconds;
};

/** Does nothing if the poller has no team. */
void team_open(struct poller *poller);
/** Returns the seconds that others have worked since it was opened; 0 if it was not. */
double team_close(struct poller *poller);

/** Calls `body` for each index below `count`, in any order and on any threads, and polls between
 *  calls. False if the poller stopped it. */
bool team_loop(struct poller *poller, size_t count, loop_body *body, void *context);

/** From another thread: makes one call of the team's loop. False if there was none to make. */
bool team_help(struct team *team);
