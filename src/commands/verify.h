// The two kinds of audit that `tilestar verify` makes. A finding sets `*found_fault` and is no
// failure, so that the other files are still looked at.
#pragma once

#include "commands/results_audit.h"
#include "job/job.h"

/** One of our own results files, or the journal of an unfinished run. */
bool verify_results(struct job *job, const struct request *request, const char *path,
                    const struct console *console, bool *found_fault, struct error *error);

/** The part of that which solves the boards again, after the audit has counted them. */
bool verify_resolve(struct job *job, const struct request *request, struct results_audit *audit,
                    struct error *error);

/** The lengths or moves beside the boards of the request's files. */
bool verify_claims(struct job *job, const struct request *request, const struct console *console,
                   bool *found_fault, struct error *error);
