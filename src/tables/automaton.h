// Forbids move sequences that an earlier one duplicates (Taylor and Korf, 1993). Of the sequences
// that start from one cell and have one effect, only the shortest, then first in move order, is
// allowed. That is sound when all moves cost the same: the first of a board's shortest solutions
// cannot contain a forbidden sequence, or putting the allowed one in its place would give an
// earlier.
#pragma once

#include "tables/cache.h"

// A state is a word: a bit for each move that it allows, the blank's cell, and its number.
enum {
    STATE_MOVES_MASK = 15,
    STATE_BLANK_SHIFT = 4,
    STATE_BLANK_MASK = 31,
    STATE_NUMBER_SHIFT = 9
};

/** It does not depend on the goal. */
struct automaton {
    const uint32_t *start; // [the blank's cell]
    const uint32_t *next;  // [state number * MOVE_COUNT + move]; 0 for a forbidden move
    struct table_file file;
};

/** For duplicates of up to `longest` moves, which is at least 2. */
bool automaton_open(struct automaton *automaton, struct shape shape, int longest,
                    const struct table_store *store, struct error *error);
/** Accepts one that is zeroed, or that failed to open. */
void automaton_close(struct automaton *automaton);

extern const struct table_form automaton_form;
