// Looks for damage in a whole results file. Each fails with FAULT_STOPPED once `stop` is set; that
// may be NULL.
#pragma once

#include <stdatomic.h>

#include "results/results_file.h"

/** That no chunk is missing. HDF5's index has no checksum, and it reads a missing chunk as zeros.
 *  A damaged key can also make one chunk stand in for another, which shows only where the first is
 *  then missing: so no row can be trusted before this. */
bool results_check_index(const struct results_file *file, const atomic_bool *stop,
                         struct error *error);

/** The metadata, and the arrays that describe the run: all but the boards. `history` has its ranks.
 */
bool results_check_run(const struct results_file *file, const struct history *history,
                       struct error *error);

/** That, and the checksum of every chunk, without inflating it. */
bool results_check_contents(const struct results_file *file, const struct history *history,
                            const atomic_bool *stop, struct error *error);
