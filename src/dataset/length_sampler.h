// Fills the quotas that enumeration has left, from trial boards that the caller solves.
//
// Each length takes the first distinct boards that have it in one stream of trials. A stream's
// boards depend on the puzzle, the seed and the lengths of its own earlier boards, so not on what
// else is asked for. How the streams take turns depends on the quotas alone, not on when answers
// come in, so a run that starts again makes the same trials.
#pragma once

#include "dataset/quotas.h"
#include "scheduler/scheduler.h"

/** Uniform boards, the highest climbs, and the pilot. Other streams are numbered by the length that
 *  they aim at. */
enum { STREAM_UNIFORM = LONGEST_QUOTA_LENGTH + 1, STREAM_TOP, STREAM_PILOT, STREAMS };

struct length_sampler;

/** Borrows the quotas, after `enumerate_small_layers`, and adds boards to them. */
struct length_sampler *length_sampler_create(struct quotas *quotas, struct error *error);
/** Takes NULL. */
void length_sampler_free(struct length_sampler *sampler);

/** Makes the board of the next trial, for the caller to solve. After SUPPLY_LATER, record more
 *  lengths and ask again. SUPPLY_ENDED says that all quotas are closed, and SUPPLY_FAILED that
 *  memory ran out. */
enum supply length_sampler_next(struct length_sampler *sampler, struct board *board,
                                struct error *error);
/** Takes the optimal length of the earliest trial that has none yet, and returns its stream. */
int length_sampler_record(struct length_sampler *sampler, int length);
/** For showing progress: about how many boards the trials have found, and are to find. */
void length_sampler_count(const struct length_sampler *sampler, uint64_t *found, uint64_t *sought);
