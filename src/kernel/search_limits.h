// What the wide search and partial expansion have in common.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BOUND_STEP = 2,           // every solution has the parity of the first estimate
    MAX_PATH = 240,           // no board with tables needs more moves
    FRONTIER_LIMIT = 1 << 17, // in nodes, unless a thread's memory holds fewer
};

#define WORKSPACE_BYTES ((size_t)64 << 20)

/** Mostly for tests. Zero means the usual. All but the last two may change which optimal path is
 * found. */
struct wide_tuning {
    uint32_t frontier_limit; // in nodes; 1 keeps only the start
    int longest_duplicate;   // that the automaton forbids; 2 forbids only undoing a move
    bool one_view;           // leave out the mirror image
    bool all_first_moves;    // also from a board that is its own mirror image
    bool always_chooses;     // a probe chooses views, however small its iteration
    uint32_t beam_width;     // of every iteration with chosen views
    bool bars_no_moves;      // under chosen views
    bool no_byte_shuffle;    // as on a processor that has none
};
