// Fills the quotas that enumeration has left, from trial boards that the caller solves.
//
// Trial n is made from the seed, n and the lengths of trials well before n. How far before depends
// on those lengths alone, so the boards are the same whenever the answers come in.
#pragma once

#include "dataset/quotas.h"
#include "scheduler/scheduler.h"

struct length_sampler;

/** Borrows the quotas, and adds boards to them. */
struct length_sampler *length_sampler_create(struct quotas *quotas, struct error *error);
/** Takes NULL. */
void length_sampler_free(struct length_sampler *sampler);

/** Makes the board of a trial, for the caller to solve. Numbers come in order, from 0. After
 *  SUPPLY_LATER, record more lengths and ask for the same number again. SUPPLY_ENDED says that all
 *  quotas are closed, and SUPPLY_FAILED that memory ran out. */
enum supply length_sampler_next(struct length_sampler *sampler, uint64_t number,
                                struct board *board, struct error *error);
/** Takes the optimal length of the earliest trial that has none yet. */
void length_sampler_record(struct length_sampler *sampler, int length);

/** How the earliest trial that has no length yet was made, and for which length. */
enum quota_method length_sampler_pending_aim(const struct length_sampler *sampler, int *length);
