// Takes each answer to its verdict: by replay and linear conflicts where they settle it, and only
// otherwise by a search.
#pragma once

#include "commands/verdict_table.h"
#include "input/spool.h"
#include "job/job.h"

struct claimed_boards {
    uint64_t count;
    struct board_source boards; // gives any board by its number
    struct spool *claims;       // a `struct claimed` for each
};

/** Fills the table in input order, as its request asks. Opens the method's engine only if some
 *  answer needs a search. */
bool judge_answers(struct job *job, const struct method *method, struct claimed_boards input,
                   struct verdict_table *table, struct error *error);
