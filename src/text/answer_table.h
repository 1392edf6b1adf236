// The table of answers that goes to standard output.
#pragma once

#include <stdio.h>

#include "puzzle/notation.h"
#include "solver/answer.h"

// Failures show in ferror(out).
void answer_table_header(FILE *out, bool with_first_moves);
void answer_table_row(FILE *out, const struct puzzle *puzzle, const struct notation *notation,
                      bool with_first_moves, const struct answer *answer);
