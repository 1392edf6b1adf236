// The field ranges in which a sample of a file's rows holds boards.
#pragma once

#include "input/layout.h"

#include <math.h>

enum { MOST_CANDIDATES = 256 };

/** How surely the header calls a range the board. */
enum naming { NAMED_OTHER, NAMED_NOTHING, NAMED_BOARD, NAMED_PLAINLY };

struct candidate {
    struct field_range range;
    struct row_form usual;
    int support;     // rows that hold a board there
    uint64_t digest; // of those boards and their lines
    uint64_t first_line;
    int last_row;    // that was counted
    int votes;       // for `usual.fields`
    int from_one;    // how many of the boards write the blank as the number of cells
    bool is_ragged;  // those rows differ in their number of fields
    bool is_crowded; // more numbers stand beside it than an id, a length and a few counts
    bool is_part;    // its rows also hold the other tiles of a larger board
    enum naming naming;
    bool is_fit; // to be chosen
};

static inline bool is_square(int cells)
{
    return (int)sqrt(cells) * (int)sqrt(cells) == cells;
}

struct candidates {
    struct candidate all[MOST_CANDIDATES];
    int count;
};

/** Adds those of one cut. When `lenient`, fields need only look like a board: that finds where a
 *  file of bad boards meant them to be. JSON fills `keys`. */
void candidates_add(struct candidates *candidates, struct scan scan, char cut, struct header *keys,
                    struct shape wanted, bool lenient);
