// What a file says of all its boards, in its titles, comments, labels and columns.
#pragma once

#include "base/bytes.h"
#include "input/goal_text.h"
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

/** Gathers the statements. Starts as all zeros; free `early`. */
struct statement_parser {
    struct statements statements;
    uint64_t line;             // that is being read
    bool has_second_goal;      // it gives one that differs from an earlier one
    enum certainty next_board; // as a label has said
    struct board_rules rules;  // no rows before the first board
    struct bytes early;        // mentions that wait for those rules
    uint64_t last_goal_hash;
};

/** Takes in a title, a comment or a label. */
void parse_remark(struct statement_parser *parser, const struct row *row);
void note_goal_board(struct statement_parser *parser, const struct board *goal,
                     struct goal_mention mention);
/** Goals are read as that board was. */
void note_first_board(struct statement_parser *parser, struct shape shape, bool positions);
/** `field` may be NO_FIELD. */
void parse_goal_field(struct statement_parser *parser, const struct text_layout *layout,
                      const struct row *row, int field);
/** Takes in what the other fields of a board's row say: the goal's column, an id such as "goal",
 *  and any text. */
void parse_fields(struct statement_parser *parser, const struct text_layout *layout,
                  const struct row *row, const struct board *board, bool is_first);
