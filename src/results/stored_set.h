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
};

/** Refuses runs that differ in their puzzle or in what they hold, or that lack the iterations which
 *  the request asks for. Close it even if this fails. */
bool stored_set_open(struct stored_set *set, const struct request *request, struct error *error);
void stored_set_close(struct stored_set *set);

/** Goes through all answers, once, on the request's threads. `console` is told of unfinished runs,
 *  and can stop it. */
bool stored_set_visit(struct stored_set *set, const struct console *console,
                      const struct visitor *visitor, struct error *error);
