// Which part of a dataset a board falls in. Datasets depend on these values: never change them.
#pragma once

#include "puzzle/board.h"

/** The rotations and reflections that leave the goal's blank in its place. With the tiles renamed
 *  to match, each maps the goal to itself, and so every board to one that is as far from it. */
struct splitter {
    int cells, count;
    struct {
        uint8_t cell[MAX_CELLS], tile[MAX_CELLS]; // what each becomes
    } images[SYMMETRIES];
};

void splitter_init(struct splitter *splitter, struct shape shape, const struct board *goal);

/** The part that the board and all its images fall in. `percents` adds up to 100. */
int splitter_part(const struct splitter *splitter, const int *percents, int parts,
                  const struct board *board);
