// Chooses the boards of `generate --lengths`. With -o the trials have a journal of their own, from
// which a resumed run chooses the same boards again.
#pragma once

#include "commands/generator.h"
#include "dataset/quotas.h"

/** Prepares the job, and fills the quotas. Sets `inherits` if the first sampler began the trials.
 */
bool length_trials_run(const struct generator *generator, struct quotas *quotas, bool *inherits,
                       struct error *error);
/** Once the output is finished. */
bool length_trials_remove(const struct request *request, struct error *error);
