// The nodes and edges of partial expansion.
//
// A board is seen in two views, itself and its mirror image, and each view as two patterns. An
// abstraction is one pattern in one view, numbered 2 * view + pattern.
#pragma once

#include "tables/automaton.h"
#include "tables/flags.h"

enum { VIEWS = 2, ABSTRACTIONS = VIEWS * FIFTEEN_PATTERNS };

/** A tile's name is its home cell xor the blank's, so the blank is 0. */
enum { TILE_MASK = 15, FREE_CELLS_SHIFT = 4, ROW_CELLS = 4 };

struct facts {
    uint16_t ranks[ABSTRACTIONS];
    uint8_t distances[ABSTRACTIONS];
    uint32_t progress; // the depth, and above it the automaton's state without its moves
};

enum { PROGRESS_DEPTH_MASK = 0xFF, PROGRESS_STATE_SHIFT = 4 };

/** Each half fills a vector's lane. */
struct packed_node {
    // The low nibble of byte c is the tile in cell c. The high nibble of byte 4 * a + r has a bit
    // for each free cell in row r of abstraction a.
    uint8_t cells[FIFTEEN_CELLS];
    struct facts facts;
};

static inline uint32_t facts_depth(const struct facts *facts)
{
    return facts->progress & PROGRESS_DEPTH_MASK;
}

static inline uint32_t facts_blank(const struct facts *facts)
{
    return facts->progress >> (PROGRESS_STATE_SHIFT + STATE_BLANK_SHIFT) & (FIFTEEN_CELLS - 1);
}

static inline uint32_t facts_state_number(const struct facts *facts)
{
    return facts->progress >> (PROGRESS_STATE_SHIFT + STATE_NUMBER_SHIFT);
}

/** An edge is a word that stands for a child that is not made yet. From its lowest bit:
 *  - the move;
 *  - for each view, whether the distance of the moving tile's pattern falls;
 *  - half the parent's depth, at most 15, to sort by;
 *  - the excess: by how much the child's depth plus estimate is known to exceed the bound, at
 *    most GREATEST_EXCESS;
 *  - the parent's number among the nodes. */
enum {
    EDGE_FALLS_SHIFT = 2,
    EDGE_KEY_SHIFT = 4,
    EDGE_KEYS = 16,
    EDGE_EXCESS_SHIFT = 8,
    EDGE_EXCESS = 7 << EDGE_EXCESS_SHIFT,
    EDGE_PARENT_SHIFT = 11,
    GREATEST_EXCESS = 6,
};

static inline uint32_t edge_move(uint32_t edge)
{
    return edge % MOVE_COUNT;
}

static inline uint32_t edge_excess(uint32_t edge)
{
    return (edge & EDGE_EXCESS) >> EDGE_EXCESS_SHIFT;
}

static inline uint32_t edge_parent(uint32_t edge)
{
    return edge >> EDGE_PARENT_SHIFT;
}

static inline uint32_t edge_from(uint32_t parent, uint32_t edge)
{
    return parent << EDGE_PARENT_SHIFT | edge % (1 << EDGE_PARENT_SHIFT);
}

/** A step makes this many nodes. A wider one makes more in vain in the last iteration. */
enum { STEP_NODES = 4, STEP_EDGES = STEP_NODES * MOVE_COUNT };

/** Nodes that are made, and wait for their flags and their automaton's state to arrive. */
struct partial_step {
    _Alignas(64) uint8_t cells[STEP_NODES][FIFTEEN_CELLS];
    struct facts facts[STEP_NODES];
    uint32_t word_at[STEP_NODES][ABSTRACTIONS]; // the table's word with the entry,
    uint32_t byte_at[STEP_NODES][ABSTRACTIONS]; // and, modulo 4, its first byte there
    const uint32_t *state_at[STEP_NODES];
    uint32_t count; // 0 once they are expanded; spare lanes repeat the first node
};
