// Receives reports, enforces time limits, and writes checkpoints.
#include <math.h>
#include <stdlib.h>

#include "scheduler/scheduler_state.h"
#include "solver/growth.h"

// A tick walks every split board, so a rank 0 that searches must not tick at every poll. One that
// only deals may: simulated on 1,024 ranks, that made no difference.
#define TICK_SECONDS 0.002

// Checkpoints come every second at first. So that a day's journal stays within 5 GB a board, they
// thin out as the board grows old or its work list long. One takes 1.1 MB with 1,024 workers, and
// 4.9 MB with 4,096.
#define SHORTEST_CHECKPOINT_GAP 1.0
#define LONGEST_CHECKPOINT_GAP 60.0
#define CHECKPOINT_GAP_PER_SECOND_SPENT 0.01
#define CHECKPOINT_BYTES_PER_SECOND 50e3

struct scheduler *scheduler_create(const struct search_config *config, bool engine_splits,
                                   int workers, struct dispatch dispatch)
{
    struct scheduler *scheduler = malloc(sizeof *scheduler);
    if (!scheduler)
        return NULL;
    *scheduler = (struct scheduler){config,
                                    engine_splits,
                                    dispatch,
                                    .workers = calloc((size_t)workers, sizeof *scheduler->workers),
                                    .idle = calloc((size_t)workers, sizeof *scheduler->idle),
                                    .worker_count = workers};
    if (!scheduler->workers || !scheduler->idle) {
        scheduler_destroy(scheduler);
        return NULL;
    }
    for (int worker = workers; worker--;)
        scheduler->idle[scheduler->idle_count++] = worker;
    return scheduler;
}

void scheduler_order_workers(struct scheduler *scheduler, const int *workers)
{
    for (int place = 0; place < scheduler->worker_count; place++)
        scheduler->idle[scheduler->worker_count - 1 - place] = workers[place];
}

static bool is_stopping(const struct scheduler *scheduler)
{
    return scheduler->outcome.fault != FAULT_NONE;
}

static void remove_board(struct scheduler *scheduler, struct split_board *board)
{
    struct split_board **link = &scheduler->split_boards;
    while (*link != board)
        link = &(*link)->next;
    *link = board->next;
    scheduler->split_count--;
    for (int worker = 0; worker < scheduler->worker_count; worker++)
        if (scheduler->workers[worker].last_board == board)
            scheduler->workers[worker].last_board = NULL;
    split_board_destroy(board);
}

static void clear_batch(struct scheduler *scheduler)
{
    while (scheduler->split_boards)
        remove_board(scheduler, scheduler->split_boards);
    bytes_free(&scheduler->returned);
    scheduler->returned_start = scheduler->returned_count = 0;
    scheduler->boards_with_tasks = 0;
}

void scheduler_destroy(struct scheduler *scheduler)
{
    if (!scheduler)
        return;
    clear_batch(scheduler);
    board_search_free(&scheduler->supplied);
    task_result_free(&scheduler->result);
    bytes_free(&scheduler->block);
    bytes_free(&scheduler->task);
    bytes_free(&scheduler->scratch);
    free(scheduler->workers);
    free(scheduler->idle);
    free(scheduler);
}

void scheduler_begin(struct scheduler *scheduler, const struct work_source *source, double now)
{
    clear_batch(scheduler);
    scheduler->source = source;
    scheduler->outcome.fault = FAULT_NONE;
    scheduler->supply = SUPPLY_READY;
    scheduler->board_cost = (struct board_cost){0};
    scheduler->answered_seconds = scheduler->answered_boards = 0;
    scheduler->last_tick = now;
}

static bool is_unwanted(const struct scheduler *scheduler, const struct held_task *task)
{
    return is_stopping(scheduler) ||
           (task->board && !split_board_needs(task->board, task->assigned));
}

static void cancel_unwanted_tasks(struct scheduler *scheduler)
{
    for (int worker = 0; worker < scheduler->worker_count; worker++) {
        struct worker_state *state = &scheduler->workers[worker];
        for (uint64_t serial = state->reported; serial < state->assigned; serial++) {
            struct held_task *task = &state->tasks[serial % TASKS_PER_WORKER];
            if (!task->cancelled && is_unwanted(scheduler, task)) {
                task->cancelled = true;
                scheduler->dispatch.cancel(scheduler->dispatch.context, worker, serial);
            }
        }
    }
}

void scheduler_stop(struct scheduler *scheduler, const struct error *reason)
{
    // A failure while stopping matters more than the stop.
    if (!is_stopping(scheduler) ||
        (scheduler->outcome.fault == FAULT_STOPPED && reason->fault != FAULT_STOPPED)) {
        scheduler->outcome = *reason;
        cancel_unwanted_tasks(scheduler);
    }
}

static bool checkpoint(struct scheduler *scheduler, struct split_board *board, double now,
                       struct error *error)
{
    struct bytes *encoded = &scheduler->scratch;
    encoded->size = 0;
    board_search_encode(&board->search, scheduler->config, encoded);
    if (encoded->failed)
        return error_no_memory(error);
    double by_age =
        fmin(board->search.spent * CHECKPOINT_GAP_PER_SECOND_SPENT, LONGEST_CHECKPOINT_GAP);
    double by_size = (double)encoded->size / CHECKPOINT_BYTES_PER_SECOND;
    board->checkpoint_due = now + fmax(SHORTEST_CHECKPOINT_GAP, fmax(by_age, by_size));
    board->has_unsaved_work = false;
    return scheduler->source->checkpoint(scheduler->source->context, board->search.answer.number,
                                         cursor_over(encoded), error);
}

static bool deliver_answer(struct scheduler *scheduler, const struct answer *answer,
                           struct error *error)
{
    scheduler->scratch.size = 0;
    answer_encode(answer, scheduler->config->puzzle.shape, &scheduler->scratch);
    if (scheduler->scratch.failed || answer_failed(answer))
        return error_no_memory(error);
    return scheduler->source->answered(scheduler->source->context, cursor_over(&scheduler->scratch),
                                       error);
}

// A split board with no task out may be answered, out of time, or at its next subproblem.
static bool advance_idle_board(struct scheduler *scheduler, struct split_board *board, double now,
                               struct error *error)
{
    struct board_search *search = &board->search;
    if (board->out_of_time && search->stage != BOARD_DONE)
        board_search_give_up(search, scheduler->config);
    bool succeeded = true;
    if (search->stage != BOARD_SPLIT)
        scheduler->answered_seconds += board->seconds;
    scheduler->answered_boards += search->stage == BOARD_DONE;
    if (search->stage == BOARD_DONE)
        succeeded = deliver_answer(scheduler, &search->answer, error);
    else if (search->stage == BOARD_TO_EXPAND || is_stopping(scheduler))
        succeeded = checkpoint(scheduler, board, now, error);
    if (search->stage == BOARD_TO_EXPAND) {
        board_search_list_put(&scheduler->returned, search, scheduler->config, &scheduler->scratch);
        scheduler->returned_count++;
    }
    if (search->stage != BOARD_SPLIT || is_stopping(scheduler))
        remove_board(scheduler, board);
    return succeeded && (!scheduler->returned.failed || error_no_memory(error));
}

static bool add_split_board(struct scheduler *scheduler, int worker, struct cursor encoded,
                            double now, struct error *error)
{
    struct split_board *board = split_board_create(encoded, scheduler->config);
    if (!board)
        return error_no_memory(error);
    struct split_board **link = &scheduler->split_boards;
    while (*link)
        link = &(*link)->next;
    *link = board;
    scheduler->split_count++;
    board->checkpoint_due = now + SHORTEST_CHECKPOINT_GAP;
    scheduler->workers[worker].last_board = board;
    return true;
}

static bool receive_block(struct scheduler *scheduler, int worker, struct report *report,
                          double now, struct error *error)
{
    scheduler->workers[worker].tally.boards += report->answer_count;
    board_cost_note(&scheduler->board_cost, report->busy_seconds, report->answer_count);
    scheduler->answered_seconds += report->busy_seconds;
    scheduler->answered_boards += (double)report->answer_count;
    if ((report->answers.size || report->answers.failed) &&
        !scheduler->source->answered(scheduler->source->context, report->answers, error))
        return false;
    bytes_put(&scheduler->returned, report->to_expand.data, report->to_expand.size);
    for (; cursor_has_more(&report->to_expand); cursor_sized(&report->to_expand))
        scheduler->returned_count++;
    while (cursor_has_more(&report->split))
        if (!add_split_board(scheduler, worker, cursor_sized(&report->split), now, error))
            return false;
    return !scheduler->returned.failed || error_no_memory(error);
}

static bool receive_subtrees(struct scheduler *scheduler, int worker, struct held_task task,
                             const struct report *report, double now, struct error *error)
{
    struct split_board *board = task.board;
    struct tally *tally = &scheduler->workers[worker].tally;
    bool should_cancel;
    if (!task_result_decode(report->result, &scheduler->result))
        return error_no_memory(error);
    scheduler->boards_with_tasks -= board->tasks_out == 1;
    if (!split_board_complete(board, scheduler->config, task.assigned, &scheduler->result,
                              &should_cancel, error))
        return false;
    if (should_cancel)
        cancel_unwanted_tasks(scheduler);
    tally->subtree_tasks += report->generated > 0;
    if (board->tasks_out)
        return true;
    tally->boards += board->search.stage == BOARD_DONE || board->out_of_time;
    return advance_idle_board(scheduler, board, now, error);
}

static bool receive_report(struct scheduler *scheduler, int worker, struct cursor message,
                           double now, struct error *error)
{
    struct worker_state *state = &scheduler->workers[worker];
    struct held_task task = state->tasks[state->reported++ % TASKS_PER_WORKER];
    if (state->reported == state->assigned)
        scheduler->idle[scheduler->idle_count++] = worker;
    struct report report;
    if (!report_decode(message, &report))
        return error_no_memory(error);
    if (report.failure.size)
        return error_fail(error, "%.*s", (int)report.failure.size,
                          (const char *)report.failure.data);
    state->tally.generated += report.generated;
    state->tally.busy_seconds += report.busy_seconds;
    if (report.receipt.size &&
        !scheduler->source->take_receipt(scheduler->source->context, report.receipt, error))
        return false;
    if (task.is_pack)
        return true;
    return task.board ? receive_subtrees(scheduler, worker, task, &report, now, error)
                      : receive_block(scheduler, worker, &report, now, error);
}

static bool check_time_limits_and_checkpoints(struct scheduler *scheduler, double now,
                                              struct error *error)
{
    double passed = now - scheduler->last_tick;
    if (passed < TICK_SECONDS && !is_stopping(scheduler))
        return true;
    scheduler->last_tick = now;
    for (struct split_board *board = scheduler->split_boards, *next; board; board = next) {
        next = board->next;
        struct board_search *search = &board->search;
        if (board->tasks_out)
            search->spent += passed;
        if (!board->out_of_time && search->spent >= scheduler->config->board_time) {
            board->out_of_time = true;
            cancel_unwanted_tasks(scheduler);
        }
        if (board->has_unsaved_work && now >= board->checkpoint_due &&
            search->stage == BOARD_SPLIT && !is_stopping(scheduler) &&
            !checkpoint(scheduler, board, now, error))
            return false;
        if (!board->tasks_out && !advance_idle_board(scheduler, board, now, error))
            return false;
    }
    return true;
}

static bool deal_out(struct scheduler *scheduler, struct error *error)
{
    return is_stopping(scheduler) || deal_to_idle_workers(scheduler, error);
}

void scheduler_tick(struct scheduler *scheduler, double now)
{
    struct error error;
    if (!check_time_limits_and_checkpoints(scheduler, now, &error) || !deal_out(scheduler, &error))
        scheduler_stop(scheduler, &error);
}

void scheduler_report(struct scheduler *scheduler, int worker, struct cursor report, double now)
{
    struct error error;
    if (!receive_report(scheduler, worker, report, now, &error) || !deal_out(scheduler, &error) ||
        (!is_stopping(scheduler) && !deal_ahead(scheduler, worker, &error)))
        scheduler_stop(scheduler, &error);
}

void scheduler_receipt(struct scheduler *scheduler, struct cursor receipt)
{
    struct error error;
    if (!scheduler->source->take_receipt(scheduler->source->context, receipt, &error))
        scheduler_stop(scheduler, &error);
}

bool scheduler_is_over(const struct scheduler *scheduler)
{
    if (scheduler->idle_count < scheduler->worker_count)
        return false;
    if (scheduler->outcome.fault == FAULT_STOPPED)
        return !scheduler->split_count;
    return is_stopping(scheduler) || (scheduler->supply == SUPPLY_ENDED &&
                                      !scheduler->returned_count && !scheduler->split_count);
}

const struct error *scheduler_outcome(const struct scheduler *scheduler)
{
    return &scheduler->outcome;
}

struct tally scheduler_tally(const struct scheduler *scheduler, int worker)
{
    return scheduler->workers[worker].tally;
}

struct longest_board scheduler_longest_board(const struct scheduler *scheduler)
{
    const struct board_search *longest = NULL;
    for (const struct split_board *board = scheduler->split_boards; board; board = board->next)
        if (board->search.stage == BOARD_SPLIT &&
            (!longest || board->search.spent > longest->spent))
            longest = &board->search;
    return (struct longest_board){longest, longest ? share_done(longest) : 0,
                                  scheduler->split_count};
}
