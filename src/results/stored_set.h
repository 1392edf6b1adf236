// A request's stored runs, read as one.
#pragma once

#include "request/console.h"
#include "request/request.h"
#include "results/stored.h"

struct stored_set {
    const struct request *request;
    struct description description; // the first run's, with the boards and the id width of all
    struct history history;         // of all
    struct stored current;
};

/** Refuses runs that differ in their puzzle or in what they hold, or that lack the iterations which
 *  the request asks for. Close it even if this fails. */
bool stored_set_open(struct stored_set *set, const struct request *request, struct error *error);
void stored_set_close(struct stored_set *set);

typedef bool answer_taker(void *context, const struct answer *answer, struct error *error);

/** Goes through all answers, once. `console`, which may be NULL, is told of unfinished runs, and
 *  can stop it. */
bool stored_set_visit(struct stored_set *set, const struct console *console, answer_taker *take,
                      void *context, struct error *error);
