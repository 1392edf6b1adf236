// The layout of a text file: how its rows are cut, and which fields hold what.
#pragma once

#include "input/line_rows.h"
#include "input/tiles.h"

enum { NO_FIELD = -1, MOST_CLAIMS = 4 };

/** What the user has said about the files. */
struct layout_options {
    struct shape shape;                 // no rows if it is not known
    bool is_shape_given;                // by the user, and not by an earlier file
    const char *column, *answer_column; // a name, a number from 1, or NULL
    bool positions;
};

/** The fields of a row that hold its board. */
struct field_range {
    char cut;
    int first, count;
};

/** Boards that are written over several lines. */
struct text_grid {
    int width, height; // of the text; 0 if each board has a row to itself
    bool is_spaced;    // empty lines or rules stand inside a board
    bool has_blank;    // written as such, and not as the number of cells
    bool has_size;     // a first line such as "3 2" is the size, though it is as wide as a row
};

/** What a column's name says that it holds. */
enum claim_kind { CLAIM_EITHER, CLAIM_LENGTH, CLAIM_COST, CLAIM_LABEL, CLAIM_MOVES };

/** Someone's length, cost or moves for the board. */
struct claim {
    int field;
    enum claim_kind kind;
    struct span text;
    bool lacks_answer; // it is a reply in which --answer-pattern finds none
};

/** What the sample's rows have in common. A row that differs may have lost or gained a cell. */
struct row_form {
    int cells, fields;
    int numbers; // in a row where one that could pass for a tile follows the board; else 0
};

struct text_layout {
    struct field_range range;
    struct text_grid grid;
    uint64_t first_line; // what comes before it is titles and the header
    uint64_t header_hash;
    struct row_form usual;
    bool zero_blank;
    uint64_t doubtful_line; // is read as a board, but might number the columns

    struct header header;     // of no names if the file has none
    uint8_t order[MAX_CELLS]; // with a field for each cell, the place of each cell's field
    bool is_reordered;        // that order is not the fields' own
    struct shape named_shape; // by names such as r2c3
    int field_of[ROLES];      // or NO_FIELD
    int id_words;
    struct claim claims[MOST_CLAIMS]; // without text
    int claim_count;
};

/** The entries in a row's range. `order` may be NULL. */
struct tiles range_tiles(struct field_range range, const uint8_t *order, const struct row *row);

/** Whether a line was probably meant as a board, or as a grid's row, of so many entries. */
bool resembles_tiles(struct span line, int entries);

/** Whether a comment starts with so many entries of a board, if its sign is taken for a faulty one.
 */
bool comment_could_be_tiles(struct span line, int entries, int cells);
