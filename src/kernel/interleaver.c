#include "kernel/interleaver.h"

bool fail_without_way_to_goal(const char *tables, struct error *error)
{
    return error_fail(error,
                      "the table %s gives no way to the goal; check it with "
                      "`tilestar tables verify`",
                      tables);
}

// Time spent in the feed is charged to no board.
static void give(struct interleaver *interleaver, const struct query *query,
                 const struct expansion *expansion)
{
    interleaver->feed->give(interleaver->feed->context, query, expansion);
    interleaver->now = poller_clock(interleaver->poller);
}

static void take_boards(struct interleaver *interleaver)
{
    interleaver->taken = interleaver->begun = 0;
    while (interleaver->taken < interleaver->placed_together && !interleaver->feed_is_empty) {
        const struct query *query = interleaver->feed->take(interleaver->feed->context);
        interleaver->feed_is_empty = !query;
        if (query)
            interleaver->queries[interleaver->taken++] = query;
    }
    interleaver->now = poller_clock(interleaver->poller);
    if (interleaver->taken > 0 && !interleaver->place(interleaver->context, interleaver->queries,
                                                      interleaver->taken, interleaver->estimates)) {
        interleaver->failed = !fail_without_way_to_goal(interleaver->tables, interleaver->error);
        for (int i = 0; i < interleaver->taken; i++)
            interleaver->estimates[i] = 0;
    }
}

/** Gives back the next waiting board with no more than its estimate. */
static void give_unsearched(struct interleaver *interleaver, enum outcome outcome)
{
    static const struct iteration met_the_goal = {0};
    int64_t estimate = interleaver->estimates[interleaver->begun];
    struct expansion expansion = {.outcome = outcome,
                                  .estimate = estimate,
                                  .lower_bound = estimate,
                                  .iterations = &met_the_goal,
                                  .iteration_count = outcome == OUTCOME_SOLVED};
    give(interleaver, interleaver->queries[interleaver->begun++], &expansion);
}

int interleaver_assign(struct interleaver *interleaver, int context)
{
    while (!interleaver->failed) {
        if (interleaver->begun == interleaver->taken)
            take_boards(interleaver);
        if (interleaver->begun == interleaver->taken || interleaver->failed)
            break;
        uint32_t estimate = interleaver->estimates[interleaver->begun];
        if (estimate > interleaver->queries[interleaver->begun]->ceiling) {
            give_unsearched(interleaver, OUTCOME_ABOVE_CEILING);
        } else if (estimate == 0) {
            give_unsearched(interleaver, OUTCOME_SOLVED);
        } else {
            struct board_record *record = &interleaver->records[context];
            record->query = interleaver->queries[interleaver->begun];
            record->estimate = estimate;
            record->iteration_count = 0;
            record->began = interleaver->share;
            interleaver->busy++;
            return interleaver->begun++;
        }
    }
    return NO_BOARD;
}

void interleaver_log(struct interleaver *interleaver, int context, struct iteration iteration)
{
    struct board_record *record = &interleaver->records[context];
    double now = poller_clock(interleaver->poller);
    interleaver->share += (now - interleaver->now) / interleaver->busy;
    interleaver->now = now;
    iteration.effort.seconds = interleaver->share - record->began;
    record->iterations[record->iteration_count++] = iteration;
    record->began = interleaver->share;
}

static void finish(struct interleaver *interleaver, int context, struct expansion expansion)
{
    struct board_record *record = &interleaver->records[context];
    expansion.estimate = record->estimate;
    expansion.iterations = record->iterations;
    expansion.iteration_count = record->iteration_count;
    give(interleaver, record->query, &expansion);
    record->query = NULL;
    interleaver->busy--;
}

bool interleaver_goes_on(struct interleaver *interleaver, int context)
{
    const struct board_record *record = &interleaver->records[context];
    int64_t bound = record->iterations[record->iteration_count - 1].bound,
            next = bound + BOUND_STEP;
    if (next > record->query->ceiling) {
        finish(interleaver, context,
               (struct expansion){.outcome = OUTCOME_ABOVE_CEILING, .lower_bound = next});
    } else if (next > interleaver->longest) {
        interleaver->failed = !fail_without_way_to_goal(interleaver->tables, interleaver->error);
        finish(interleaver, context,
               (struct expansion){.outcome = OUTCOME_STOPPED, .lower_bound = bound});
    }
    return record->query;
}

void interleaver_solved(struct interleaver *interleaver, int context, const uint8_t *moves,
                        size_t length)
{
    finish(interleaver, context,
           (struct expansion){.outcome = OUTCOME_SOLVED,
                              .lower_bound = (int64_t)length,
                              .moves = moves,
                              .length = length});
}

void interleaver_at_limit(struct interleaver *interleaver, int context, int64_t next_bound,
                          uint32_t frontier_size, uint64_t frontier_hash)
{
    finish(interleaver, context,
           (struct expansion){.outcome = OUTCOME_FRONTIER_LIMIT,
                              .lower_bound = next_bound,
                              .next_bound = next_bound,
                              .frontier_size = frontier_size,
                              .frontier_hash = frontier_hash});
}

void interleaver_stopped(struct interleaver *interleaver, int context, struct iteration iteration)
{
    interleaver_log(interleaver, context, iteration);
    finish(interleaver, context,
           (struct expansion){.outcome = OUTCOME_STOPPED, .lower_bound = iteration.bound});
}

bool interleaver_end(struct interleaver *interleaver)
{
    while (interleaver->begun < interleaver->taken)
        give_unsearched(interleaver, OUTCOME_STOPPED);
    return !interleaver->failed;
}
