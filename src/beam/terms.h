// The score by which a beam ranks boards; lower is better. It is no bound, and proves nothing.
//
// Manhattan distance leaves out the moves that tiles spend getting past each other, and those that
// take the blank through tiles that are home. So the score is a sum of terms for each tile, for
// each two tiles that are neighbours on the board or in the target, and for conflicts in lines.
#pragma once

#include "puzzle/board.h"

/** What a step of Manhattan distance scores. */
enum { SCORE_UNIT = 128 };

/** From a tile to its home, or from one cell to another. */
struct offset {
    int right, down;
};

static inline struct offset offset_between(struct shape shape, int from, int to)
{
    return (struct offset){to % shape.columns - from % shape.columns,
                           to / shape.columns - from / shape.columns};
}

/** For two tiles side by side. "Along" is the line through both, and "across" the other axis. */
struct side_weights {
    int parting, closing, drifting; // a step by which they must part, close in, or shift across
    int squared;                    // for the square of that change
    int in_step, adjacent;          // there is no change; they end up adjacent, either way round
    int passing, conflict;          // they must pass and end in one line; and it is this line
    int near_conflict; // they must pass, and one is in its line and the other beside it
    int in_line, one_home, both_home;
    int blocked;           // one is home, and the other must go straight through it
    int head_on, apart;    // they go opposite ways along
    int shearing, abreast; // they go opposite ways across; the same way
};

/** For two tiles corner to corner. */
struct corner_weights {
    int drifting, in_step, one_home;
};

struct weights {
    // For a tile.
    int squared, diagonal; // its distance squared; rows times columns to go
    int home, one_away, two_away, in_line, in_edge_line, edge_home, corner_home;
    // For each step that it has to go, times how far out its home or its cell lies.
    int outer_home, outer_cell, edge_step, far_from_blank;
    int from_start; // for each step that it is from where it began

    // For the blank: each step from its home, and each tile beside it.
    int blank_distance, beside_good_move, beside_home, beside_distance;

    // For two tiles in one line that must pass: both have their homes in it; one has, and the other
    // in the next.
    int conflict, near_conflict;

    struct side_weights on_board, in_target;
    struct corner_weights corner_on_board, corner_in_target;

    int detour_cost; // with tile costs: for a move away from home, by each mean cost above the mean
};

/** One set serves every shape and goal. tests/benchmarks/tune_beam.c adjusts it. */
extern const struct weights tuned_weights;

struct tile_facts {
    int home, cell, start; // cells
    int blank_home;
};

int tile_term(const struct weights *weights, struct shape shape, struct tile_facts tile);

/** For two tiles with these ways to go, the second at `apart` from the first. 0 unless they are
 *  neighbours. */
int board_pair_term(const struct weights *weights, struct offset apart, struct offset first,
                    struct offset second);
/** The same, with `apart` between their homes. */
int target_pair_term(const struct weights *weights, struct offset apart, struct offset first,
                     struct offset second);
/** For a tile with this way to go, at `apart` from the blank. */
int blank_pair_term(const struct weights *weights, struct offset apart, struct offset tile);

/** For two tiles in one line that must pass, whose homes are so many lines from it, summed. */
int conflict_term(const struct weights *weights, int lines_away);
