// How the wide search holds its nodes. A node is some 32-bit fields: the two below, those of its
// model, and the moves that led to it. The same field of several nodes stands side by side.
#pragma once

#include "kernel/search_limits.h"
#include "puzzle/board.h"

enum {
    FIELD_STATE,    // the automaton's, with only the moves that are still to be made
    FIELD_PROGRESS, // the depth, and above it a label: its root, or its place if it is kept
    FIRST_MODEL_FIELD
};

enum { DEPTH_MASK = 0xFF, LABEL_SHIFT = 8 };

/** The path holds the puzzle's own moves, the first in the top bits of its first word, so that
 *  words compare as move strings do. What follows the last move is undefined. */
enum { MOVE_BITS = 2, MOVES_PER_WORD = 16 };

/** A block is the nodes of one step: field f of lane i is block[f * BLOCK_NODES + i]. */
enum { BLOCK_NODES = 16, MAX_FIELDS = 48 };

struct block {
    _Alignas(64) uint32_t words[MAX_FIELDS * BLOCK_NODES];
};

/** One node, wherever it is: its field f is words[f * stride]. */
struct node {
    uint32_t *words;
    size_t stride;
};

static inline struct node node_in_block(uint32_t *block, size_t lane)
{
    return (struct node){block + lane, BLOCK_NODES};
}

static inline uint32_t *node_field(struct node node, int field)
{
    return node.words + (size_t)field * node.stride;
}

static inline uint32_t node_depth(struct node node)
{
    return *node_field(node, FIELD_PROGRESS) & DEPTH_MASK;
}

static inline uint32_t node_label(struct node node)
{
    return *node_field(node, FIELD_PROGRESS) >> LABEL_SHIFT;
}

static inline void node_copy(struct node to, struct node from, int fields)
{
    for (int field = 0; field < fields; field++)
        *node_field(to, field) = *node_field(from, field);
}

static inline int path_words(uint32_t moves)
{
    return (int)(moves + MOVES_PER_WORD - 1) / MOVES_PER_WORD;
}

/** Writes the node's moves from number `first` on, a byte each, and returns how many. */
static inline uint32_t node_moves(struct node node, int path_field, uint32_t first, uint8_t *moves)
{
    uint32_t depth = node_depth(node);
    for (uint32_t at = first; at < depth; at++) {
        uint32_t word = *node_field(node, path_field + (int)(at / MOVES_PER_WORD));
        moves[at - first] = word << at % MOVES_PER_WORD * MOVE_BITS >> (32 - MOVE_BITS);
    }
    return depth - first;
}

/** A frontier entry stands for the moves of a kept node that are deferred to a later bound: the
 * moves in its lowest bits, then the node's place among those kept, then its depth. */
enum { FRONTIER_PLACE_SHIFT = 4, FRONTIER_PLACE_MASK = (1 << 20) - 1, FRONTIER_DEPTH_SHIFT = 24 };

static inline uint32_t frontier_entry_place(uint32_t entry)
{
    return entry >> FRONTIER_PLACE_SHIFT & FRONTIER_PLACE_MASK;
}

static inline uint32_t frontier_entry_depth(uint32_t entry)
{
    return entry >> FRONTIER_DEPTH_SHIFT;
}
