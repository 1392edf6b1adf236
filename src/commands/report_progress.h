// The parts of a report that tell how far an unfinished run has come.
#pragma once

#include "results/stored_set.h"

/** If the runs are shards of one job array: the progress of all its shards, also of those that lie
 *  beside them under like names. Reads no answers. */
bool report_shards(FILE *out, const struct stored_set *runs, struct error *error);

/** Once the runs have been visited: the bounds and iterations of the boards that were being
 *  searched. */
void report_open_boards(FILE *out, const struct stored_set *runs);
