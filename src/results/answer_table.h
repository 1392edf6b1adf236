// Answers, and their iterations, as rows of text.
#pragma once

#include "dataset/seeded.h"
#include "puzzle/notation.h"
#include "solver/answer.h"

#include <stdio.h>

enum table_syntax { SYNTAX_TSV, SYNTAX_CSV, SYNTAX_JSONL };

/** Failures show in ferror(out). */
struct answer_table {
    FILE *out;
    enum table_syntax syntax;
    const struct puzzle *puzzle;
    const struct notation *notation;
    bool with_first_moves, with_tiles, with_split; // columns after the usual ten
    bool with_cut_short, with_widths;              // the last column of answers, and of iterations
    bool lacks_moves, lacks_effort;                // no column of moves; empty ones of effort
    bool of_iterations;                            // and not of answers
    bool with_walk_length;
    struct seeded_boards seeded; // that column is empty unless they are walks
};

void answer_table_header(const struct answer_table *table);
/** `split` is the board's part, if the table has that column. */
void answer_table_row(const struct answer_table *table, const struct answer *answer, int split);
void iteration_table_rows(const struct answer_table *table, const struct answer *answer);
