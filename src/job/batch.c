#include "job/batch.h"

#include "base/clock.h"
#include "job/reorder_buffer.h"

#include <inttypes.h>
#include <math.h>

#define PROGRESS_SECONDS 0.1
#define SYNC_SECONDS 1.0
#define RECORD_GAP_PER_SECOND 0.05 // records of the attempt thin out as it grows old

struct running_batch {
    struct reorder_buffer buffer; // first, so that the work source's context leads back here
    const struct scheduling *scheduling;
    const struct console *console;
    double began, progress_due, sync_due, record_due;
};

static void show_progress(const struct running_batch *run, double now)
{
    const struct reorder_buffer *buffer = &run->buffer;
    uint64_t count = buffer->batch->count;
    if (!reorder_buffer_has_read_journal(buffer) && buffer->done == buffer->done_before &&
        count != BATCH_UNCOUNTED && !master_longest_board(run->scheduling->master).search &&
        now - run->began > SYNC_SECONDS) {
        run->console->task_progress(run->console->context, "reading the journal",
                                    (double)buffer->done / (double)count);
        return;
    }
    struct progress progress = {.done = buffer->done,
                                .total = count == BATCH_UNCOUNTED ? 0 : count,
                                .done_before = buffer->done_before,
                                .done_ahead = reorder_buffer_done_ahead(buffer),
                                .seconds = now - run->began};
    struct longest_board longest = master_longest_board(run->scheduling->master);
    char id[ANSWER_NAME_SIZE];
    if (longest.search) {
        const struct board_search *search = longest.search;
        progress.long_id = answer_name(&search->answer, id);
        progress.long_bound = puzzle_user_cost(&buffer->config->puzzle, search->work_list.bound);
        progress.long_share_done = longest.share_done;
        progress.long_seconds = search->spent;
        if (buffer->batch->sink.glimpse)
            buffer->batch->sink.glimpse(buffer->batch->sink.context, &search->answer);
    }
    run->console->progress(run->console->context, &progress);
}

static bool record_attempt(const struct running_batch *run, double now, struct error *error)
{
    const struct batch *batch = run->buffer.batch;
    if (!batch->history)
        return true;
    size_t index = batch->history->count - 1;
    struct attempt *attempt = &batch->history->attempts[index];
    double wall_seconds = now - run->scheduling->began;
    for (size_t rank = 0; rank < attempt->rank_count; rank++) {
        struct tally tally = master_tally(run->scheduling->master, (int)rank);
        double idle = wall_seconds * run->scheduling->plan.threads[rank] - tally.busy_seconds;
        attempt->ranks[rank] = (struct rank_work){
            tally.boards, tally.subtree_tasks, tally.generated, tally.busy_seconds, fmax(idle, 0)};
    }
    if (json_object_set_new(attempt->facts, "wall_seconds", json_real(wall_seconds)) != 0)
        return error_no_memory(error);
    return !batch->journal || journal_add_attempt(batch->journal, index, attempt, error);
}

static bool keep_records(struct running_batch *run, double now, struct error *error)
{
    if (now >= run->record_due) {
        run->record_due = now + RECORD_GAP_PER_SECOND * (now - run->began);
        if (!record_attempt(run, now, error))
            return false;
    }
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
        if (!keep_records(run, now, error))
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
    if (!record_attempt(run, clock_seconds(), error))
        return false;
    if (!solved && journal && !journal_sync(journal, error))
        return false;
    // What a journal keeps need not be delivered before a stop.
    for (bool more = solved || !journal; more;)
        if (!reorder_buffer_deliver(&run->buffer, &more, error))
            return false;
    if (!solved && !reorder_buffer_has_read_journal(&run->buffer))
        error_set(error, FAULT_STOPPED,
                  "stopped early, before all of the journal was read; run the same command to go "
                  "on, with more time");
    else if (!solved)
        error_set(error, FAULT_STOPPED, "stopped early with %" PRIu64 " boards done; %s",
                  run->buffer.done,
                  journal ? "run the same command to go on"
                          : "only a run with -o can go on where it stopped");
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
