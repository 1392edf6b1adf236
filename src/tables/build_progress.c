#include "tables/build_progress.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/clock.h"

static const double SECONDS_BETWEEN_REPORTS = 0.1;

void labour_begin(struct labour *labour, const struct table_store *store, const char *doing,
                  const char *table, double quiet_seconds)
{
    *labour = (struct labour){.store = store,
                              .threads = store->threads > 1 ? store->threads : 1,
                              .caller = pthread_self(),
                              .next_report = clock_seconds() + quiet_seconds};
    snprintf(labour->task, sizeof labour->task, "%s table %s", doing, table);
}

void labour_stage(struct labour *labour, double share)
{
    labour->from = labour->to;
    labour->to += share;
}

bool labour_carry_on(struct labour *labour, double share_of_stage)
{
    const struct table_store *store = labour->store;
    if (store->stop && atomic_load(store->stop))
        labour->stopped = true;
    if (store->progress && pthread_equal(pthread_self(), labour->caller) && !labour->stopped &&
        clock_seconds() >= labour->next_report) {
        double share = labour->from + (labour->to - labour->from) * share_of_stage;
        store->progress(store->context, labour->task, share < 1 ? share : 1);
        labour->next_report = clock_seconds() + SECONDS_BETWEEN_REPORTS;
    }
    return !labour->stopped;
}

bool labour_went_on(struct labour *labour, struct error *error)
{
    return !labour->stopped || error_stopped(error);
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
