// Beam search: breadth-first, keeping only the boards of each depth that score best. What it finds
// and counts depends on its arguments alone, and not on the threads that share it.
#pragma once

#include "base/effort.h"
#include "base/error.h"
#include "beam/score_tables.h"
#include "engine/choice.h"
#include "engine/poller.h"
#include "puzzle/puzzle.h"
#include "tables/pages.h"

struct beam {
    const struct score_tables *tables;
    const struct puzzle *puzzle;
    const struct board *board; // solvable, and not the goal
    enum direction direction;
    uint32_t width;
    int64_t ceiling; // costlier solutions are of no interest
};

enum beam_ending {
    BEAM_CUT,        // it left boards out, and proves nothing
    BEAM_EXHAUSTIVE, // nothing within the ceiling is cheaper than what it found
    BEAM_STOPPED,    // by the poller
};

struct beam_outcome {
    enum beam_ending ending;
    int64_t cost;         // COST_NONE without a solution
    struct effort effort; // with the seconds of any threads that helped
};

/** Sets `moves` to a solution from the board, if it finds one. `memory` starts as all zeros, serves
 *  one beam after another, and is the caller's to free. */
bool beam_search(const struct beam *beam, struct pages *memory, struct poller *poller,
                 struct bytes *moves, struct beam_outcome *outcome, struct error *error);

/** The most memory that a beam takes. */
uint64_t beam_bytes(struct shape shape, uint32_t width);
