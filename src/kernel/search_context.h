// The opening of one board: IDA* that keeps its frontier (compare Bu and Korf, 2019). The moves
// that one bound puts off are where the next starts, so no node is made twice. Once the kept nodes
// reach their limit, the iteration ends without keeping more, and the frontier that it started from
// is frozen. Every step has a fixed shape, so all of this depends on the board alone.
#pragma once

#include "kernel/frontier.h"

struct strand {
    struct step step;
    struct dive dive;
    const struct stepper *stepper;
    struct frontier frontier;
    uint32_t waiting;     // how many of its tickets this iteration has yet to take up
    uint32_t *put_off;    // this iteration's tickets
    uint32_t kept, limit; // nodes, counted in whole blocks
    struct node goal;     // after STRAND_SOLVED
};

enum strand_event {
    STRAND_STEPPED,
    STRAND_SOLVED,
    STRAND_EXHAUSTED, // the iteration is complete
};

size_t strand_words(const struct model *model, uint32_t limit);
/** `memory` holds that many words, zeroed. */
void strand_init(struct strand *strand, uint32_t *memory, const struct model *model,
                 const struct stepper *stepper, uint32_t limit);

/** Sets a start node and its estimate in a lane of the block for each of the puzzle's boards, of
 *  which there are 1 to BLOCK_NODES. False if the tables prove wrong. */
bool strand_place(const struct strand *strand, const struct board *const *boards, int count,
                  struct block *starts, uint32_t *estimates, struct error *error);

/** Begins the first iteration, from a start that is not the goal. */
void strand_begin(struct strand *strand, struct node start, uint32_t estimate);
/** Settles the last step and proposes the next. */
enum strand_event strand_advance(struct strand *strand);
/** Begins the next iteration, after STRAND_EXHAUSTED and unless it is frozen. */
void strand_deepen(struct strand *strand);

static inline bool strand_is_frozen(const struct strand *strand)
{
    return !strand->dive.tickets;
}

/** Every solution has the parity of the first estimate. */
enum { BOUND_STEP = 2 };
