// What a file says of all its boards, in its titles, comments, labels and columns.
#pragma once

#include "input/layout.h"

enum { LISTED_LINES = 5 };

/** A line of 0 means that the file says no such thing. */
struct statements {
    uint64_t goal_line;
    struct board goal;
    uint64_t bad_goal_line; // lists tiles as the goal, but they are no board of the file's shape
    uint64_t unclear_goal_line; // may give another goal than the default
    struct excerpt unclear_goal;
    uint64_t positions_line; // may say that entry t is the cell of tile t
    uint64_t size_line;      // above the boards
    struct shape size;
    bool is_size_bare;   // and not in a title or a comment, which may speak of other boards
    uint64_t count_line; // a lone number above the boards
    uint64_t count;
    uint64_t doubtful_line;  // read as a board, though it might number the columns
    uint64_t spare_row_line; // passed over, though it might be a faulty row of a grid
    uint64_t passed_count, passed[LISTED_LINES]; // lines that hold text but no board
    bool counts_from_one;                        // the number of cells is the blank
};

/** How surely a text or a board is the goal. */
enum certainty {
    NO_GOAL,
    MAY_BE_GOAL,   // it is unclear, unless it is the default goal
    GOAL_IF_VALID, // a "target" or an "end" may well be something else
    IS_GOAL,       // it is unclear or faulty if it cannot be read
};

/** Text that may name or list the goal. */
struct goal_mention {
    struct span text;
    uint64_t line;
    enum certainty certainty;
};

/** Gathers the statements. Starts as all zeros; free `early`. */
struct statement_parser {
    struct statements statements;
    enum certainty next_board; // as a label has said
    struct board_rules rules;  // no rows before the first board
    struct bytes early;        // mentions that wait for those rules
    uint64_t last_goal_hash;
};

// Each refuses, with the cause alone, a goal that differs from an earlier one.

/** Takes in a title, a comment or a label. */
bool parse_remark(struct statement_parser *parser, const struct row *row, struct error *error);
bool parse_goal(struct statement_parser *parser, struct goal_mention mention, struct error *error);
bool note_goal_board(struct statement_parser *parser, const struct board *goal,
                     struct goal_mention mention, struct error *error);
/** Goals are read as that board was. */
bool note_first_board(struct statement_parser *parser, struct shape shape, bool positions,
                      struct error *error);
/** Takes in what the other fields of a board's row say: the goal's column, an id such as "goal",
 *  and any text. */
bool parse_fields(struct statement_parser *parser, const struct text_layout *layout,
                  const struct row *row, const struct board *board, bool is_first,
                  struct error *error);
