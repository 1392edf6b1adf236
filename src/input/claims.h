// Reads someone's answer for a board, and judges it against the optimum.
#pragma once

#include "input/moves_text.h"

/** Plain data. */
struct claimed {
    double length, cost;                               // labels; NAN if not given
    bool says_unsolvable, says_nothing, is_unreadable; // some field does, or is
    bool fits_other_mover; // the moves reach the goal only under the other --moves-of
    struct replay replay;
};

/** The bytes of it that are in use. */
static inline size_t claimed_size(struct shape shape)
{
    return offsetof(struct claimed, replay.tile_moves) +
           (size_t)shape_cells(shape) * sizeof(uint32_t);
}

/** Refuses, with the cause alone, a record that has two answers of one kind. */
bool claims_read(const struct record *record, const struct board *goal,
                 const struct notation *notation, struct claimed *claimed, struct error *error);

enum verdict {
    VERDICT_OPTIMAL,
    VERDICT_LONGER,
    VERDICT_ILLEGAL,
    VERDICT_UNREADABLE,
    VERDICT_MISSES,
    VERDICT_WRONG_LABEL,
    VERDICTS
};
extern const char *const verdict_names[VERDICTS];

/** Also gives the cost that was claimed, in the user's units, or NAN. */
enum verdict claims_judge(const struct claimed *claimed, const struct puzzle *puzzle,
                          const struct answer *optimum, double *claimed_cost);
