// A request's stored runs, read as one.
#pragma once

#include "request/console.h"
#include "request/request.h"
#include "results/stored_scan.h"

struct stored_set {
    const struct request *request;
    struct description description; // the first run's, with the boards and the id width of all
    struct history history;         // of all
    struct bytes checkpoints;       // as `stored_checkpoints` gives them, of the runs visited
    struct stored current;
    uint64_t rows_before; // of the runs before it, once they are finished
};

/** Refuses runs that differ in their puzzle or in what they hold, or that lack the iterations or
 *  the path rows which the request asks for. Close it even if this fails. */
bool stored_set_open(struct stored_set *set, const struct request *request, struct error *error);
void stored_set_close(struct stored_set *set);

/** The row that a board of the run being visited has among all, once they are finished. */
static inline uint64_t stored_set_row(const struct stored_set *set, const struct answer *answer)
{
    return set->rows_before + answer->number - set->current.description.first_board;
}

/** Goes through all answers, once, on the request's threads. `console` is told of unfinished runs,
 *  and can stop it. */
bool stored_set_visit(struct stored_set *set, const struct console *console,
                      const struct visitor *visitor, struct error *error);
