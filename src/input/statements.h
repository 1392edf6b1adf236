// What a file says of all its boards, in its titles, comments, labels and columns.
#pragma once

#include "input/rows.h"
#include "input/tiles.h"

/** A line of 0 means that the file says no such thing. */
struct statements {
    uint64_t goal_line;
    struct board goal;
    uint64_t bad_goal_line; // lists tiles as the goal, but they are no board of the file's shape
    uint64_t count_line;    // of a lone number above the boards
    uint64_t count;
    uint64_t doubtful_line; // read as a board, though it might number the columns
};

/** Text that may name or list the goal. */
struct goal_mention {
    struct span text;
    uint64_t line;
    bool is_called_goal; // a "target" or an "end" may well be something else
};

/** Gathers the statements. Starts as all zeros. */
struct listener {
    struct statements statements;
    struct shape stated_shape; // above the boards
    bool goal_follows;         // a label has said that the next board is the goal
    struct board_rules rules;  // no rows before the first board
    struct goal_mention early; // waits for those rules
    char early_text[8 * MAX_CELLS];
    uint64_t last_goal_hash;
};

// Each refuses, with the cause alone, a goal that differs from an earlier one.

/** Takes in a title, a comment or a label. */
bool hear_remark(struct listener *listener, const struct row *row, struct error *error);
bool hear_goal(struct listener *listener, struct goal_mention mention, struct error *error);
bool hear_goal_board(struct listener *listener, const struct board *goal, uint64_t line,
                     struct error *error);
/** Goals are read as that board was. */
bool hear_first_board(struct listener *listener, struct shape shape, bool positions,
                      struct error *error);
