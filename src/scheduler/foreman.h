// Shares lots among the members of a gang, so that rank 0 need not hear of every slice. Pure, like
// the scheduler. The scheduler's own tasks for members pass through it too.
#pragma once

#include "scheduler/messages.h"
#include "scheduler/topology.h"

struct foreman;

struct lot_reporter {
    void (*report)(void *context, struct cursor report);
    void *context;
};

/** Borrows `config`. NULL when memory runs out. */
struct foreman *foreman_create(const struct search_config *config, struct worker_range gang,
                               struct dispatch dispatch, struct lot_reporter reporter);
/** Takes NULL. */
void foreman_destroy(struct foreman *foreman);

// The scheduler's orders. It gives a member no task while the gang holds a lot.

void foreman_pass_task(struct foreman *foreman, int worker, struct cursor task);
void foreman_pass_cancel(struct foreman *foreman, int worker, uint64_t serial);
void foreman_take_lot(struct foreman *foreman, struct cursor encoded);
void foreman_cancel_lot(struct foreman *foreman, uint64_t serial);

/** The report on the member's oldest task. False if that was the scheduler's, which must get it. */
bool foreman_take_report(struct foreman *foreman, int worker, struct cursor report);
/** Call after a run of the others: gives members what waits. */
void foreman_deal(struct foreman *foreman);
