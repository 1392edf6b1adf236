// The boards of `generate --count`. Each depends on the seed and its own number alone, and datasets
// depend on these values: never change them.
#pragma once

#include "puzzle/puzzle.h"

enum { LONGEST_WALK = 30000 }; // fits the 16 bits of a length

struct seeded_boards {
    uint64_t seed;
    bool are_walks; // else they are uniform
    int shortest_walk, longest_walk;
};

/** Uniform over the solvable boards, or the end of a walk from the goal in which each legal move is
 *  equally likely, the one back too. */
struct board seeded_board(const struct seeded_boards *boards, const struct puzzle *puzzle,
                          uint64_t number);
/** The moves of that walk: uniform from the shortest to the longest. */
int seeded_walk_length(const struct seeded_boards *boards, uint64_t number);
