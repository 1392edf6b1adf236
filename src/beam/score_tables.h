// What a slide changes in the score, tabulated for one shape. A tile is named by its home cell, so
// the tables serve every target, and both directions.
#pragma once

#include "beam/terms.h"

/** The blank's name, and a cell off the board, which holds the blank for good. */
static inline int nowhere(struct shape shape)
{
    return shape_cells(shape);
}

// A neighbour's way home is cut to so many rows and columns, and then fits a byte: its class.
enum { LONGEST_WAY = 5, WAYS = 2 * LONGEST_WAY + 1, NO_CLASS = WAYS * WAYS, CLASSES };
// The cells around a slide's two, and the homes around its tile's.
enum { BOARD_NEIGHBOURS = 10, TARGET_NEIGHBOURS = 8 };
enum { BEFORE = 0, AFTER = MAX_CELLS + 1, MOST_WAYS = (2 * MAX_SIDE - 1) * (2 * MAX_SIDE - 1) };

/** The change in the pair terms, by each neighbour's class. */
struct pair_changes {
    int16_t on_board[BOARD_NEIGHBOURS][CLASSES], in_target[TARGET_NEIGHBOURS][CLASSES];
};

/** One tile's conflict terms in one line, by BEFORE or AFTER it plus the other tile. */
struct conflicts {
    int16_t with[2 * AFTER];
};

/** A move of the blank from a cell. The tile leaves one line and enters the next. */
struct slide {
    uint64_t key; // times the tile's, the change in a board's hash
    int16_t step; // plus the tile's, its place in `steps`
    uint8_t from; // the tile's cell
    uint8_t next_moves;
    uint8_t neighbours[BOARD_NEIGHBOURS];
    uint8_t left_line, entered_line; // rows are numbered first, then columns
    uint8_t other_count;
    struct {
        uint8_t left, entered, side; // a cell of each line, BEFORE or AFTER the tile
    } others[MAX_SIDE - 1];
};

struct tile {
    uint64_t key;
    int16_t step;
    uint8_t neighbours[TARGET_NEIGHBOURS];
};

/** A move, of a tile with a given way home. */
struct step {
    uint8_t way_class; // after it
    bool is_detour;
    bool meets_conflicts; // it leaves or enters a line that is its own, or next to that
};

struct score_tables {
    struct shape shape;
    struct weights weights;
    struct slide slides[MAX_CELLS][MOVE_COUNT];
    struct tile tiles[MAX_CELLS];
    struct step steps[MOST_WAYS * MOVE_COUNT];
    struct pair_changes *pair_changes;           // by step
    struct conflicts (*conflicts)[2 * MAX_SIDE]; // by tile and line
};

/** NULL when memory runs out. */
struct score_tables *score_tables_create(struct shape shape, const struct weights *weights);
/** Takes NULL. */
void score_tables_destroy(struct score_tables *tables);

int class_of(struct offset way);
/** A bit for each move of the blank from the cell. */
uint8_t moves_from(struct shape shape, int cell);

static inline int step_of(const struct score_tables *tables, const struct slide *slide, int tile)
{
    return slide->step + tables->tiles[tile].step;
}

// `tiles` is by cell and `classes` by tile, each with an entry for `nowhere`.

static inline int change_in_pairs(const struct score_tables *tables, const struct slide *slide,
                                  int tile, const uint8_t *tiles, const uint8_t *classes)
{
    const struct pair_changes *changes = &tables->pair_changes[step_of(tables, slide, tile)];
    int change = 0;
#pragma GCC unroll 16
    for (int at = 0; at < BOARD_NEIGHBOURS; at++)
        change += changes->on_board[at][classes[tiles[slide->neighbours[at]]]];
#pragma GCC unroll 16
    for (int at = 0; at < TARGET_NEIGHBOURS; at++)
        change += changes->in_target[at][classes[tables->tiles[tile].neighbours[at]]];
    return change;
}

static inline int change_in_conflicts(const struct score_tables *tables, const struct slide *slide,
                                      int tile, const uint8_t *tiles)
{
    const int16_t *left = tables->conflicts[tile][slide->left_line].with;
    const int16_t *entered = tables->conflicts[tile][slide->entered_line].with;
    int change = 0;
    for (size_t at = 0; at < slide->other_count; at++) {
        size_t side = slide->others[at].side;
        change += entered[side + tiles[slide->others[at].entered]] -
                  left[side + tiles[slide->others[at].left]];
    }
    return change;
}
