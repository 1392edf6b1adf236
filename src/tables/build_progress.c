#include "tables/build_progress.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/clock.h"

static const double SECONDS_BETWEEN_REPORTS = 0.1;

void build_progress_begin(struct build_progress *progress, const struct table_store *store,
                          const char *doing, const char *table, double quiet_seconds)
{
    *progress = (struct build_progress){.store = store,
                                        .threads = store->threads > 1 ? store->threads : 1,
                                        .caller = pthread_self(),
                                        .next_report = clock_seconds() + quiet_seconds};
    snprintf(progress->task, sizeof progress->task, "%s table %s", doing, table);
}

void build_progress_stage(struct build_progress *progress, double share)
{
    progress->from = progress->to;
    progress->to += share;
}

bool build_progress_update(struct build_progress *progress, double share_of_stage)
{
    const struct table_store *store = progress->store;
    if (store->stop && atomic_load(store->stop))
        progress->stopped = true;
    if (store->progress && pthread_equal(pthread_self(), progress->caller) && !progress->stopped &&
        clock_seconds() >= progress->next_report) {
        double share = progress->from + (progress->to - progress->from) * share_of_stage;
        store->progress(store->context, progress->task, share < 1 ? share : 1);
        progress->next_report = clock_seconds() + SECONDS_BETWEEN_REPORTS;
    }
    return !progress->stopped;
}

bool build_progress_check(struct build_progress *progress, struct error *error)
{
    return !progress->stopped || error_stopped(error);
}

void store_notice(const struct table_store *store, const char *format, ...)
{
    char text[2 * sizeof(struct error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (store->notice)
        store->notice(store->context, text);
}
