// Outputs of `generate --lengths` that the first release began. Its sampler gave other boards.
#pragma once

#include "dataset/quotas.h"
#include "store/journal.h"

/** Descriptions have this option, with the sampler's number, unless they are of the first. */
#define SAMPLER_OPTION "sampler"
#define PRESENT_SAMPLER "2"
#define BOTH_SAMPLERS "1,2" // the present one has topped up the first one's trials

bool is_of_first_sampler(const struct description *description);
bool is_of_both_samplers(const struct description *description);

/** Sets the quotas to the methods and the numbers of boards that a description has recorded. */
void first_sampler_adopt_quotas(struct quotas *quotas, const struct description *description);

/** Reads the journal's trials below `end`, and adds the boards that the first sampler took from
 *  them. With adopted quotas and all trials, these are the very boards that it chose. */
bool first_sampler_keep_trials(struct quotas *quotas, struct journal *trials, uint64_t end,
                               const atomic_bool *stop, struct error *error);

/** For adopted quotas that hold other boards: puts those that the unfinished output has stored in
 *  their rows, and keeps each length's boards distinct. */
bool first_sampler_keep_rows(struct quotas *quotas, const char *output, struct error *error);

/** Refuses two shards of which only one is of the first sampler. */
bool first_sampler_check_mix(const char *path, const struct description *shard,
                             const char *other_path, const struct description *other,
                             struct error *error);
/** Refuses shards that hold a board twice, as they may by chance where one got new boards. */
bool first_sampler_check_distinct(char *const *paths, int count, struct error *error);
