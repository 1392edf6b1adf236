// Answers, their iterations and their paths, as rows of text.
#pragma once

#include "dataset/seeded.h"
#include "puzzle/notation.h"
#include "puzzle/split.h"
#include "solver/answer.h"

#include <stdio.h>

enum table_syntax { SYNTAX_TSV, SYNTAX_CSV, SYNTAX_JSONL };

enum table_rows { ROWS_OF_BOARDS, ROWS_OF_ITERATIONS, ROWS_OF_PATHS };

/** Failures show in ferror(out). */
struct answer_table {
    FILE *out;
    enum table_syntax syntax;
    const struct puzzle *puzzle;
    const struct notation *notation;
    enum table_rows rows;
    bool with_first_moves, with_tiles; // columns after the usual ten
    bool with_cut_short, with_widths;  // the last column of answers, and of iterations
    bool lacks_moves, lacks_effort;    // no column of moves; empty ones of effort
    bool with_walk_length;
    struct seeded_boards seeded;     // that column is empty unless they are walks
    const struct splitter *splitter; // NULL for no column of parts
    const int *split;                // its percentages
};

void answer_table_header(const struct answer_table *table);
void answer_table_row(const struct answer_table *table, const struct answer *answer);
void iteration_table_rows(const struct answer_table *table, const struct answer *answer);
/** `source` is the board's row, as in /path/source. */
void path_table_rows(const struct answer_table *table, const struct answer *answer,
                     uint64_t source);
