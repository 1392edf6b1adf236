// What `verify` prints of anyone's answers: a row for each, and a summary of them all.
#pragma once

#include "input/verdicts.h"
#include "request/console.h"
#include "request/request.h"

/** Set the first three fields, and start the rest from zero. */
struct verdict_table {
    const struct request *request;
    const struct console *console;
    const struct puzzle *puzzle;

    uint64_t rows, faults, verdicts[VERDICTS];
    uint64_t fit_other_mover, fit_move_numbers;

    // Of the answers that reach the goal. Excesses are sums, in the user's units.
    uint64_t solutions, solutions_with_optimum;
    double known_excess, least_excess, most_excess;
};

void verdict_table_begin(const struct verdict_table *table);
void verdict_table_add(struct verdict_table *table, const char *name, const struct claimed *claimed,
                       const struct judgement *judged);
void verdict_table_summarise(const struct verdict_table *table);
