// Long work on one table by all the store's threads, which tells how far it has come and can stop.
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/error.h"
#include "tables/store.h"

enum { LONGEST_TASK = 160 };

struct labour {
    const struct table_store *store;
    char task[LONGEST_TASK];
    int threads;
    pthread_t caller; // alone talks to the store
    double from, to;  // the share of the whole that the present stage covers
    double next_report;
    atomic_bool stopped;
};

/** Nothing is reported for the first `quiet_seconds`. */
void labour_begin(struct labour *labour, const struct table_store *store, const char *doing,
                  const char *table, double quiet_seconds);
/** Starts the next stage, which covers `share` of the whole. */
void labour_stage(struct labour *labour, double share);
/** Any thread may call this, and should every few milliseconds. False once the work is to stop. */
bool labour_carry_on(struct labour *labour, double share_of_stage);
/** False, with FAULT_STOPPED, if the work was stopped. */
bool labour_went_on(struct labour *labour, struct error *error);

void store_notice(const struct table_store *store, const char *format, ...) PRINTF_LIKE(2);
