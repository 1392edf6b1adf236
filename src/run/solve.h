// `tilestar solve`.
#pragma once

#include "run/console.h"
#include "run/request.h"

/** Every rank calls this once; it starts and ends MPI. All ranks return the same fault, but only
 *  one has a message: the others' is empty. */
bool run_solve(const struct request *request, const struct console *console, struct error *error);
