// The work of each command.
#pragma once

#include "request/console.h"
#include "request/request.h"

typedef bool command_work(const struct request *request, const struct console *console,
                          struct error *error);

/** Every rank calls one of these once; it starts and ends MPI. All return the same fault with an
 *  empty message, as the console has had it. A dry run is for one process. */
command_work run_solve, run_generate, run_verify, run_merge, run_tables;

/** For one process. */
command_work run_report, run_export;
