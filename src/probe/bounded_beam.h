// Beam search under a bound: breadth-first, keeping the most promising nodes of each depth. It
// proves nothing when it fails. But all lower bounds have failed before an iteration begins, so a
// solution within the iteration's bound is optimal, however it was found.
#pragma once

#include "base/effort.h"
#include "engine/poller.h"
#include "probe/route.h"

/** A beam takes up to so much memory for each node of its width. */
enum { WIDEST_BEAM = 125000, BEAM_BYTES_PER_NODE = 800 };

/** For an iteration of so many nodes; 0 if a beam would not pay. */
uint32_t beam_width_for(double nodes);

struct bounded_beam {
    const struct route *route;
    const struct views *views, *back; // to the target, and to the start
    int bound;
    size_t width;
    struct poller *poller;
};

/** Appends the canonical moves of a solution, if it finds one, and adds to the counts. */
enum ending bounded_beam_search(const struct bounded_beam *beam, struct bytes *moves,
                                struct effort *effort);
