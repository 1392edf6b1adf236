// Works out again what a results file derives from each answer, /split, /walk_length and /path, and
// compares. It shares no code with array_rows.h, which made them.
#pragma once

#include "puzzle/split.h"
#include "results/array_reader.h"
#include "solver/answer.h"

struct derived_rows {
    const struct description *description;
    struct splitter splitter;
    struct array_reader arrays[ARRAYS];
    uint64_t row;      // of the board whose path comes next
    uint64_t path_row; // where that begins
};

/** Borrows the file. */
void derived_rows_init(struct derived_rows *rows, const struct results_file *file);
void derived_rows_free(struct derived_rows *rows);

/** For an answer of the file, with legal moves. Quickest in order. Sets `fault` to a phrase such as
 *  "its split is not that of its board", or to NULL. */
bool derived_rows_compare(struct derived_rows *rows, const struct answer *answer,
                          const char **fault, struct error *error);
