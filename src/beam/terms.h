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
    int parting, closing;  // a step by which they must part, or close in, along
    int squared;           // the square of the change in how they lie to each other
    int in_step, adjacent; // there is no such change; they end up adjacent, either way round
    int passing, conflict; // they must pass and end in one line; and it is this line
    int near_conflict;     // they must pass, and one is in its line and the other beside its own
    int in_line, one_home, both_home;
    int blocked;           // one is home, and the other must go straight through it
    int head_on, apart;    // they go opposite ways along
    int shearing, abreast; // they go opposite ways across; the same way
};

/** For two tiles corner to corner. */
struct corner_weights {
    int drifting; // a step of change in how they lie to each other
    int in_step, one_home;
    int passing; // for each axis
};

/** For two tiles in one line that must pass each other. */
struct conflict_weights {
    int any, gap;        // a step between their homes
    int on_edge, at_end; // the line is an outer one; a home lies at its end,
    int in_corner;       // and so in a corner
};

struct weights {
    // For a tile, by its way home.
    int squared, cubed, diagonal; // of its distance; rows times columns
    int home, one_away, in_line, in_edge_line, edge_home, corner_home;
    // For each step that it has to go, by where its home or its cell lies.
    int outer_home, outer_cell, edge_step, far_from_blank;
    int from_start; // each step from where it began

    int blank_distance, blank_outer;
    int beside_blank; // each step that a tile beside the blank has to go
    // A tile corner to corner with the blank: it is home; each axis on which it goes that way.
    int home_near_blank, towards_blank;

    // Both homes are in the line; one is, and the other in the next.
    struct conflict_weights conflict, near_conflict;
    struct side_weights on_board, in_target;
    struct corner_weights corner_on_board, corner_in_target;

    int detour_cost; // with tile costs: a move away from home, for each mean cost above the mean
};

/** One set serves every shape and goal. tests/benchmarks/tune_beam.c adjusts it. */
extern const struct weights tuned_weights;

struct tile_facts {
    int home, cell, start; // cells
    int blank_home;
};

int tile_term(const struct weights *weights, struct shape shape, struct tile_facts tile);
int blank_term(const struct weights *weights, struct shape shape, int cell, int home);

/** For two tiles with these ways to go. The second is at `apart` from the first, in one of the
 *  eight cells around it. */
int board_pair_term(const struct weights *weights, struct offset apart, struct offset first,
                    struct offset second);
/** The same, with `apart` between their homes. */
int target_pair_term(const struct weights *weights, struct offset apart, struct offset first,
                     struct offset second);
/** For a tile with this way to go, at `apart` from the blank. */
int blank_pair_term(const struct weights *weights, struct offset apart, struct offset tile);

enum { FARTHEST_CONFLICT = 1 };

/** For two tiles in row `row` that must pass, by their homes' offsets from the first cell. It is 0
 *  if those are over FARTHEST_CONFLICT rows from it, in sum. For a column, transpose it all. */
int conflict_term(const struct weights *weights, struct shape shape, int row, struct offset home,
                  struct offset other_home);
