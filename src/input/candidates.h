// The field ranges in which a sample of a file's rows holds boards.
#pragma once

#include "input/layout.h"

enum { MOST_CANDIDATES = 256 };

struct candidate {
    struct field_range range;
    int cells;
    int support;     // rows that hold a board there
    uint64_t digest; // of those boards and their lines
    uint64_t first_line;
    int last_row;            // that was counted
    int usual_fields, votes; // the number of fields that most of those rows have
    int from_one;            // how many of the boards write the blank as the number of cells
    bool is_crowded;         // by so many more numbers that it may be a part of a larger, bad board
};

struct candidates {
    struct candidate all[MOST_CANDIDATES];
    int count;
};

/** Adds those of one cut. When `lenient`, a field need only look like a board: that finds where a
 *  file of bad boards meant them to be. JSON fills `keys`. */
void candidates_add(struct candidates *candidates, struct scan scan, char cut, struct header *keys,
                    struct shape wanted, bool lenient);
