// From words to a board: how tiles and the blank are spelled, and what makes a list of them valid.
#pragma once

#include "base/error.h"
#include "input/span.h"
#include "puzzle/board.h"

/** Values beyond the numbers 0 to MAX_CELLS. B and E are 11 and 14, or the blank on small boards.
 */
enum { TILE_HUGE = MAX_CELLS + 1, TILE_B, TILE_E, TILE_MARK, TILE_NONE };

enum { LEAST_CELLS = MIN_SIDE * MIN_SIDE, MAX_NESTING = 32 };
#define GAP_HINT "; if the blank is a gap, write it as 0 or _"
#define NO_SHAPE ((struct shape){0, 0})
#define OTHER_SHAPE "the board is %dx%d, not %dx%d"
#define TOO_DEEP "brackets nest deeper than the limit of 32"

/** Entries as they were written, not yet checked. Starts as all zeros. */
struct tiles {
    int count; // may pass MAX_CELLS; the rest are only counted
    uint8_t values[MAX_CELLS];
    uint8_t gaps[MAX_CELLS]; // the `enum gap` before each
    struct span bad_word;    // the first word that is no tile; empty if there is none
    int bad_words;
    struct span comment; // from its #; empty if the text had none
    bool too_deep;       // brackets nest past the limit
    bool packed;         // a character for each tile
};

/** What a word stands for: a number, or one of the values above. */
int tile_value(struct span word);
int tile_of_number(double number);

void tiles_put(struct tiles *tiles, int value, enum gap gap);
void tiles_add(struct tiles *tiles, struct span text, enum gap before);
/** An entry for each word. */
struct tiles tiles_of_words(struct span text);
/** An entry for each character, and a row for each word. */
struct tiles tiles_of_characters(const struct span *fields, int count);
/** Whichever of the two gives a board. Among several fields, an empty one is the blank. */
struct tiles tiles_of_fields(const struct span *fields, int count);

/** Goes on into the comment, taking its # for a word that was meant as a tile. False, and no
 *  change, if there is no comment or it starts like "#1". */
bool tiles_add_comment(struct tiles *tiles);

/** Whether the first `count` entries are distinct tiles of a board of so many cells, but for one
 *  word that is no tile. */
bool tiles_lack_one(const struct tiles *tiles, int count, int cells);

bool text_holds_board(struct span text, int least_cells);

/** Whether they hold a blank and each tile once, and could fill some rectangle. */
bool tiles_are_board(const struct tiles *tiles);
/** Whether the blank of such a board is written as the number of cells. */
bool tiles_count_from_one(const struct tiles *tiles);
/** The entries in each row, where the widest gaps end the rows; 0 if no rows are marked, and
 *  negative if they differ or are too many. */
int tiles_row_width(const struct tiles *tiles);
/** The shape that their rows give them, else the square that they fill, else no rows. */
struct shape tiles_shape(const struct tiles *tiles);

/** The cells that the next larger board adds: a row, if rows are marked, else up to a square. */
int tiles_to_next_board(const struct tiles *tiles);
/** Whether a text holds, outside `board`, all but one of the tiles that `more` cells would add. */
bool could_extend_board(struct span text, struct span board, int cells, int more, bool has_blank);

struct board_rules {
    struct shape shape; // no rows if the entries are to settle it
    bool positions;     // entry t is the cell of tile t
    bool zero_blank;    // the other boards show that the number of cells is not the blank
};

/** Refuses with the cause alone; the caller adds the place. */
bool tiles_to_board(const struct tiles *tiles, const struct board_rules *rules, struct shape *shape,
                    struct board *board, struct error *error);
