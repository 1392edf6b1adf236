// Turns answers into rows of the arrays of a results file, in the user's convention.
#pragma once

#include "puzzle/split.h"
#include "results/layout.h"
#include "solver/answer.h"
#include "store/history.h"

/** The rows of one array that have yet to be written, in this machine's byte order. */
struct pending_rows {
    struct layout layout;
    struct bytes bytes;
    size_t columns;  // of the array; for /moves, the longest solution so far
    size_t row_size; // in `bytes`; for /moves, padded to whole chunks
};

struct array_rows {
    const struct description *description;
    struct pending_rows arrays[ARRAYS];
    uint64_t boards, iterations;                              // so far
    uint8_t move_numbers[MOVE_COUNT], masks[1 << MOVE_COUNT]; // the user's, for each of ours
    struct splitter splitter;
    struct seeded_boards seeded; // the description's, unless that stands for several runs
};

/** Borrows `description`. */
void rows_init(struct array_rows *rows, const struct description *description);
/** Forgets all rows, to go on after so many boards and iterations. */
void rows_restart(struct array_rows *rows, uint64_t boards, uint64_t iterations);
void rows_free(struct array_rows *rows);

/** Adds to every array that describes boards. */
void rows_add_answer(struct array_rows *rows, const struct answer *answer);
/** Adds to those that describe the run: /ranks and /quotas. */
void rows_add_run(struct array_rows *rows, const struct history *history);

/** Makes /moves hold a solution of this length. False when memory runs out. */
bool pending_rows_widen(struct pending_rows *moves, size_t length);
/** Replaces the rows with so many of zeros. False when memory runs out. */
bool pending_rows_set_zeros(struct pending_rows *pending, size_t count);
/** Forgets the first `count` rows. */
void pending_rows_drop(struct pending_rows *pending, size_t count);
