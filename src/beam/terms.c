#include "beam/terms.h"

#include <stdlib.h>

static int steps(struct offset offset)
{
    return abs(offset.right) + abs(offset.down);
}

static struct offset reversed(struct offset offset)
{
    return (struct offset){-offset.right, -offset.down};
}

/** Turned so that the step `direction` points right. */
static struct offset turned(struct offset offset, struct offset direction)
{
    return (struct offset){offset.right * direction.right + offset.down * direction.down,
                           offset.down * direction.right - offset.right * direction.down};
}

static bool is_outer(int line, int lines)
{
    return line == 0 || line == lines - 1;
}

/** From -SCORE_UNIT in the middle to SCORE_UNIT in a corner. */
static int outerness(struct shape shape, int cell)
{
    int down = abs(2 * (cell / shape.columns) - (shape.rows - 1));
    int right = abs(2 * (cell % shape.columns) - (shape.columns - 1));
    return 2 * SCORE_UNIT * (down + right) / (shape.rows + shape.columns - 2) - SCORE_UNIT;
}

int tile_term(const struct weights *weights, struct shape shape, struct tile_facts tile)
{
    struct offset way = offset_between(shape, tile.cell, tile.home);
    int distance = steps(way), row = tile.home / shape.columns, column = tile.home % shape.columns;
    bool edge_row = is_outer(row, shape.rows), edge_column = is_outer(column, shape.columns);
    int from_blank =
        shape_distance(shape, tile.home, tile.blank_home) - (shape.rows + shape.columns - 2) / 2;
    int step = SCORE_UNIT + weights->edge_step * (edge_row + edge_column) +
               weights->far_from_blank * from_blank +
               (weights->outer_home * outerness(shape, tile.home) +
                weights->outer_cell * outerness(shape, tile.cell)) /
                   SCORE_UNIT;
    int at_home = weights->home + weights->edge_home * (edge_row + edge_column) +
                  weights->corner_home * (edge_row && edge_column);
    // The powers are taken about typical distances, so that each weight can be tuned by itself.
    int powers = weights->squared * distance * (distance - 4) +
                 weights->cubed * distance * (distance - 2) * (distance - 7) / 8;
    return step * distance + powers + weights->diagonal * abs(way.right * way.down) +
           at_home * (distance == 0) + weights->one_away * (distance == 1) +
           weights->in_line * (!way.right + !way.down) +
           weights->in_edge_line * ((edge_row && !way.down) + (edge_column && !way.right)) +
           weights->from_start * shape_distance(shape, tile.start, tile.cell);
}

int blank_term(const struct weights *weights, struct shape shape, int cell, int home)
{
    return weights->blank_distance * shape_distance(shape, cell, home) +
           weights->blank_outer * outerness(shape, cell) / SCORE_UNIT;
}

/** The tile with the way `left` to go is just left of the other. */
static int side_term(const struct side_weights *weights, struct offset left, struct offset right)
{
    int along = right.right - left.right, across = abs(right.down - left.down);
    int off_line = abs(left.down) + abs(right.down);
    bool left_home = !steps(left), right_home = !steps(right), must_pass = along < -1;
    bool is_blocked = (left_home && right.right < 0) || (right_home && left.right > 0);
    return (along > 0 ? weights->parting * along : weights->closing * -along) +
           weights->squared * (along * along + across * across) +
           weights->in_step * (!along && !across) +
           weights->adjacent * (abs(along + 1) + across == 1) +
           weights->passing * (must_pass && !across) +
           weights->conflict * (must_pass && !off_line) +
           weights->near_conflict * (must_pass && off_line == 1) + weights->in_line * !off_line +
           weights->one_home * (left_home != right_home) +
           weights->both_home * (left_home && right_home) +
           weights->blocked * (is_blocked && !off_line) +
           weights->head_on * (left.right > 0 && right.right < 0) +
           weights->apart * (left.right < 0 && right.right > 0) +
           weights->shearing * (left.down * right.down < 0) +
           weights->abreast * (left.down * right.down > 0);
}

static int pair_term(const struct side_weights *side, const struct corner_weights *corner,
                     struct offset apart, struct offset first, struct offset second)
{
    if (steps(apart) == 1)
        return side_term(side, turned(first, apart), turned(second, apart));
    struct offset change = {second.right - first.right, second.down - first.down};
    return corner->drifting * steps(change) + corner->in_step * !steps(change) +
           corner->one_home * (!steps(first) != !steps(second)) +
           corner->passing * ((change.right * apart.right < -1) + (change.down * apart.down < -1));
}

int board_pair_term(const struct weights *weights, struct offset apart, struct offset first,
                    struct offset second)
{
    return pair_term(&weights->on_board, &weights->corner_on_board, apart, first, second);
}

// Neighbours in the target are neighbours on the board of the way back.
int target_pair_term(const struct weights *weights, struct offset apart, struct offset first,
                     struct offset second)
{
    return pair_term(&weights->in_target, &weights->corner_in_target, apart, reversed(first),
                     reversed(second));
}

int blank_pair_term(const struct weights *weights, struct offset apart, struct offset tile)
{
    if (steps(apart) == 1)
        return weights->beside_blank * steps(tile);
    return weights->home_near_blank * !steps(tile) +
           weights->towards_blank * ((tile.right * apart.right < 0) + (tile.down * apart.down < 0));
}

int conflict_term(const struct weights *weights, struct shape shape, int row, struct offset home,
                  struct offset other_home)
{
    int rows_away = abs(home.down - row) + abs(other_home.down - row);
    if (rows_away > FARTHEST_CONFLICT)
        return 0;
    const struct conflict_weights *kind = rows_away ? &weights->near_conflict : &weights->conflict;
    bool on_edge = is_outer(row, shape.rows);
    int at_end = is_outer(home.right, shape.columns) + is_outer(other_home.right, shape.columns);
    return kind->any + kind->gap * (abs(other_home.right - home.right) - 2) +
           kind->on_edge * on_edge + (kind->at_end + kind->in_corner * on_edge) * at_end;
}
