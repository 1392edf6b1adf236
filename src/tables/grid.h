// Sets of cells as bit masks, for rectangles small enough to have tables.
#pragma once

#include "puzzle/board.h"

enum { MAX_TABLE_CELLS = 25 };

struct grid {
    struct shape shape;
    uint32_t all, first_column, last_column;
    uint32_t dark; // as on a chessboard
    uint8_t row[MAX_TABLE_CELLS], column[MAX_TABLE_CELLS];
};

struct grid grid_of(struct shape shape);

static inline uint32_t cell_bit(int cell)
{
    return (uint32_t)1 << cell;
}

static inline bool cells_hold(uint32_t cells, int cell)
{
    return cells >> cell & 1;
}

/** `cells` must not be empty. */
static inline int cells_first(uint32_t cells)
{
    return __builtin_ctz(cells);
}

static inline int cells_count(uint32_t cells)
{
    return __builtin_popcount(cells);
}

/** How many of `cells` come before `cell` in reading order. */
static inline int cells_before(uint32_t cells, int cell)
{
    return cells_count(cells & (cell_bit(cell) - 1));
}

/** The cells that are next to one of `cells`. */
static inline uint32_t grid_touching(const struct grid *grid, uint32_t cells)
{
    uint32_t vertical = cells << grid->shape.columns | cells >> grid->shape.columns;
    uint32_t sideways = (cells & ~grid->last_column) << 1 | (cells & ~grid->first_column) >> 1;
    return (vertical | sideways) & grid->all;
}

/** The cells that the blank reaches without moving a tile in `walls`. */
static inline uint32_t grid_region(const struct grid *grid, uint32_t walls, int blank)
{
    uint32_t region = cell_bit(blank);
    for (uint32_t before = 0; region != before;) {
        before = region;
        region |= grid_touching(grid, region) & ~walls;
    }
    return region;
}
