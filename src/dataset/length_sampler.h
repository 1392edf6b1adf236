// Fills the quotas that enumeration has left, by making boards and solving them.
//
// Trial n is made from the seed, n and the lengths of trials well before n. How far before depends
// on those lengths alone, so the boards are the same whenever the answers come in.
#pragma once

#include "dataset/quotas.h"
#include "job/job.h"

/** The job is prepared. `journal` may be NULL. */
bool sample_lengths(struct quotas *quotas, struct job *job, struct journal *journal,
                    struct error *error);
