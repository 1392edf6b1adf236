// --dry-run: a forecast of what `solve` or `generate` would take. It needs no MPI, writes no output
// and builds no large table, so it suits a login node.
#pragma once

#include "job/output.h"

/** In the place of `output_fill`. `boards` is NULL for `generate --lengths`. */
bool dry_run(const struct request *request, const struct console *console,
             const struct method *method, struct description *description,
             const struct output *output, const struct board_source *boards, struct error *error);
