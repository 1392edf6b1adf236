// Where the answers of `solve` and `generate` go: the table on standard output or, by way of its
// store, the results file that -o names.
#pragma once

#include "job/job.h"

struct output;

/** Locks the results file, if there is to be one and this is no dry run, and looks at what an
 * earlier run left there. Borrows the request and the console. */
struct output *output_claim(const struct request *request, const struct console *console,
                            struct error *error);
/** Takes NULL. */
void output_release(struct output *output);

/** The run whose journal or results file is there, or NULL. */
const struct description *output_found(const struct output *output);

/** Refuses if another run's output is there, unless --force allows discarding it; changes nothing.
 *  If this run is finished already, says so and sets `finished`. */
bool output_check(struct output *output, const struct description *description, bool *finished,
                  struct error *error);

/** After `output_check`. Borrows both. */
struct planned_output output_plan(const struct output *output,
                                  const struct description *description);

/** After `output_check`, with the job prepared: solves those of the description's boards that are
 *  still open, and writes them all. Adds the tables in use to the description's facts. */
bool output_fill(struct output *output, struct job *job, struct description *description,
                 struct board_source source, struct error *error);
