#include "job/batch.h"

#include "base/clock.h"
#include "job/reorder_buffer.h"
#include "store/log_writer.h"

#include <inttypes.h>

struct running_batch {
    struct reorder_buffer buffer; // first, so that the work source's context leads back here
    const struct scheduling *scheduling;
    const struct console *console;
    double began, progress_due, sync_due;
};

static struct progress progress_of(const struct running_batch *run, double now)
{
    const struct reorder_buffer *buffer = &run->buffer;
    const struct batch *batch = buffer->batch;
    struct progress progress = {buffer->done, batch->count == BATCH_UNCOUNTED ? 0 : batch->count,
                                buffer->done_before, .seconds = now - run->began};
    if (batch->recount)
        batch->recount(batch->sink.context, &progress);
    return progress;
}

static void show_progress(const struct running_batch *run, double now)
{
    const struct reorder_buffer *buffer = &run->buffer;
    const struct batch *batch = buffer->batch;
    const struct board_search *longest = master_longest_board(run->scheduling->master).search;
    if (longest && batch->sink.glimpse)
        batch->sink.glimpse(batch->sink.context, &longest->answer);
    scheduling_show(run->scheduling, progress_of(run, now), reorder_buffer_is_full(buffer),
                    run->console);
}

static bool sync_answers(struct running_batch *run, struct error *error)
{
    struct journal *journal = run->buffer.batch->journal;
    if (journal)
        return journal_sync(journal, error);
    fflush(run->console->out); // a log or a pipe sees results as they come
    return true;
}

static bool record_and_deliver(void *context, bool *more, struct error *error)
{
    struct running_batch *run = context;
    double now = clock_seconds();
    if (now >= run->progress_due) {
        run->progress_due = now + PROGRESS_SECONDS;
        show_progress(run, now);
    }
    if (now >= run->sync_due) {
        if (!sync_answers(run, error))
            return false;
        run->sync_due = clock_seconds() + SYNC_SECONDS;
    }
    return reorder_buffer_deliver(&run->buffer, more, error);
}

static bool solve_and_deliver(struct running_batch *run, struct error *error)
{
    struct work_source source = reorder_buffer_source(&run->buffer);
    struct error outcome = {0};
    bool solved = master_run(run->scheduling->master, &source, record_and_deliver, &outcome);
    struct journal *journal = run->buffer.batch->journal;
    if (outcome.fault == FAULT_FAILED || outcome.fault == FAULT_REFUSED) {
        if (journal)
            journal_sync(journal, error); // the first failure is the one to report
        *error = outcome;
        return false;
    }
    if (!solved && journal && !journal_sync(journal, error))
        return false;
    // What a journal keeps need not be delivered before a stop.
    for (bool more = solved || !journal; more;)
        if (!reorder_buffer_deliver(&run->buffer, &more, error))
            return false;
    const struct reorder_buffer *buffer = &run->buffer;
    uint64_t done = progress_of(run, clock_seconds()).done;
    if (!solved && journal)
        error_set_resumable(error, done,
                            buffer->done > buffer->done_before ||
                                scheduling_has_searched_subtrees(run->scheduling));
    else if (!solved)
        error_set(error, FAULT_STOPPED,
                  "stopped early with %" PRIu64
                  " boards done; only a run with -o can go on where it stopped",
                  done);
    return solved;
}

bool batch_run(const struct batch *batch, const struct scheduling *scheduling,
               const struct console *console, struct error *error)
{
    double now = clock_seconds();
    struct running_batch run = {
        .scheduling = scheduling, .console = console, .began = now, .sync_due = now + SYNC_SECONDS};
    bool done = reorder_buffer_init(&run.buffer, batch, scheduling->plan.config,
                                    master_workers(scheduling->master), error) &&
                solve_and_deliver(&run, error);
    reorder_buffer_free(&run.buffer);
    return done;
}
