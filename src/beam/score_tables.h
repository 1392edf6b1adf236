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
enum { LONGEST_WAY = 5, WAYS = 2 * LONGEST_WAY + 1, NO_CLASS = WAYS * WAYS, CLASSES = 128 };
// The cells around a slide's two, and the homes around its tile's.
enum { BOARD_NEIGHBOURS = 10, TARGET_NEIGHBOURS = 8 };
enum { NAMES = 128, BEFORE = 0, AFTER = 1 };

/** The change in the pair terms, by each neighbour's class. */
struct pair_changes {
    int16_t on_board[BOARD_NEIGHBOURS][CLASSES], in_target[TARGET_NEIGHBOURS][CLASSES];
};

/** One tile's conflict terms in one line, by the name of a tile BEFORE or AFTER it. */
struct conflicts {
    int16_t with[2][NAMES];
};

/** A tile in a cell. */
struct placement {
    uint64_t key; // a board's hash is the exclusive or of these
    uint16_t way; // numbers its way home, uncut
    uint8_t class, distance;
};

/** A move of the blank from a cell. The tile leaves one line and enters the next. */
struct slide {
    uint8_t from; // the tile's cell
    uint8_t neighbours[BOARD_NEIGHBOURS];
    uint8_t left_line, entered_line; // rows are numbered first, then columns
    uint8_t length;                  // of those lines
    struct {
        uint8_t left, entered,
            side; // a cell of each, and whether they are BEFORE or AFTER the tile
    } others[MAX_SIDE - 1];
};

struct score_tables {
    struct shape shape;
    struct weights weights;
    uint8_t moves[MAX_CELLS]; // a bit for each that the blank has in a cell
    struct slide slides[MAX_CELLS][MOVE_COUNT];
    uint8_t target_neighbours[MAX_CELLS][TARGET_NEIGHBOURS];
    struct placement placements[MAX_CELLS][MAX_CELLS]; // by tile and cell
    struct conflicts (*conflicts)[2 * MAX_SIDE];       // by tile and line
    struct pair_changes (*pair_changes)[MOVE_COUNT];   // by the way before the slide, and the move
};

/** NULL when memory runs out. */
struct score_tables *score_tables_create(struct shape shape, const struct weights *weights);
/** Takes NULL. */
void score_tables_destroy(struct score_tables *tables);

/** What the slide adds to the terms for pairs and conflicts. `tiles` is by cell and `classes` by
 *  tile, each with an entry for `nowhere`. */
static inline int slide_score(const struct score_tables *tables, const uint8_t *tiles,
                              const uint8_t *classes, int blank, int move)
{
    const struct slide *slide = &tables->slides[blank][move];
    int tile = tiles[slide->from], score = 0;
    const struct pair_changes *pairs =
        &tables->pair_changes[tables->placements[tile][slide->from].way][move];
#pragma GCC unroll 16
    for (int at = 0; at < BOARD_NEIGHBOURS; at++)
        score += pairs->on_board[at][classes[tiles[slide->neighbours[at]]]];
#pragma GCC unroll 16
    for (int at = 0; at < TARGET_NEIGHBOURS; at++)
        score += pairs->in_target[at][classes[tables->target_neighbours[tile][at]]];

    const struct conflicts *left = &tables->conflicts[tile][slide->left_line];
    const struct conflicts *entered = &tables->conflicts[tile][slide->entered_line];
    for (int at = 0; at < slide->length - 1; at++)
        score += entered->with[slide->others[at].side][tiles[slide->others[at].entered]] -
                 left->with[slide->others[at].side][tiles[slide->others[at].left]];
    return score;
}
