// Long work on one table by all the store's threads, which tells how far it has come and can stop.
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/error.h"
#include "tables/store.h"

enum { LONGEST_TASK = 160 };

struct build_progress {
    const struct table_store *store;
    char task[LONGEST_TASK];
    int threads;
    pthread_t caller; // alone talks to the store
    double from, to;  // the share of the whole that the present stage covers
    double next_report;
    atomic_bool stopped;
};

/** Nothing is reported for the first `quiet_seconds`. */
void build_progress_begin(struct build_progress *progress, const struct table_store *store,
                          const char *doing, const char *table, double quiet_seconds);
/** Starts the next stage, which covers `share` of the whole. */
void build_progress_stage(struct build_progress *progress, double share);
/** Any thread may call this, and should every few milliseconds. False once the work is to stop. */
bool build_progress_update(struct build_progress *progress, double share_of_stage);
/** False, with FAULT_STOPPED, if the work was stopped. */
bool build_progress_check(struct build_progress *progress, struct error *error);

void store_notice(const struct table_store *store, const char *format, ...) PRINTF_LIKE(2);
