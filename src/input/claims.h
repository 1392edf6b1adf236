// Reads someone's answer for a board.
#pragma once

#include "input/moves_text.h"

/** Plain data. */
struct claimed {
    double length, cost;                               // labels; NAN if not given
    bool says_unsolvable, says_nothing, is_unreadable; // some field does, or is
    bool fits_other_mover;  // the moves reach the goal only under the other --moves-of
    bool fits_move_numbers; // or only with --move-numbers
    struct replay replay;
};

/** The bytes of it that are in use. */
static inline size_t claimed_size(struct shape shape)
{
    return offsetof(struct claimed, replay.tile_moves) +
           (size_t)shape_cells(shape) * sizeof(uint32_t);
}

/** Refuses, with the cause alone, a record that has two answers of one kind. */
bool claims_read(const struct record *record, const struct board *goal, struct move_style style,
                 struct claimed *claimed, struct error *error);
