// Takes in reports and the passing of time.
#include <math.h>
#include <stdlib.h>

#include "scheduler/scheduler_state.h"

#define TICK_SECONDS 0.002

// Checkpoints come every second at first. They thin out as a board grows old or its work list long,
// so that a day's journal stays small while a kill still costs a hundredth of the work at most.
#define SHORTEST_CHECKPOINT_GAP 1.0
#define LONGEST_CHECKPOINT_GAP 60.0
#define CHECKPOINT_GAP_PER_SECOND_SPENT 0.01
#define CHECKPOINT_BYTES_PER_SECOND 50e3

struct scheduler *scheduler_create(const struct search_config *config, bool engine_splits,
                                   const struct topology *topology, struct dispatch to_workers,
                                   struct dispatch to_gangs)
{
    struct scheduler *scheduler = malloc(sizeof *scheduler);
    if (!scheduler)
        return NULL;
    *scheduler = (struct scheduler){
        config,
        engine_splits,
        topology,
        to_workers,
        to_gangs,
        .workers = calloc((size_t)topology->workers, sizeof *scheduler->workers),
        .tallies = calloc((size_t)topology->workers, sizeof *scheduler->tallies),
        .idle = calloc((size_t)topology->workers, sizeof *scheduler->idle),
        .gangs = calloc((size_t)topology->gang_count + 1, sizeof *scheduler->gangs),
        .lots = calloc((size_t)topology->gang_count * MOST_LOTS + 1, sizeof *scheduler->lots)};
    if (!scheduler->workers || !scheduler->tallies || !scheduler->idle || !scheduler->gangs ||
        !scheduler->lots) {
        scheduler_destroy(scheduler);
        return NULL;
    }
    for (int worker = topology->workers; worker--;)
        scheduler->idle[scheduler->idle_count++] = worker;
    for (int gang = 0; gang < topology->gang_count; gang++)
        scheduler->gangs[gang] = (struct gang_state){topology_gang(topology, gang),
                                                     .lots = scheduler->lots + gang * MOST_LOTS};
    return scheduler;
}

static void remove_board(struct scheduler *scheduler, struct split_board *board)
{
    struct split_board **link = &scheduler->split_boards;
    while (*link != board)
        link = &(*link)->next;
    *link = board->next;
    scheduler->split_count--;
    for (int worker = 0; worker < scheduler->topology->workers; worker++)
        if (scheduler->workers[worker].familiar == board)
            scheduler->workers[worker].familiar = NULL;
    for (int gang = 0; gang < scheduler->topology->gang_count; gang++)
        if (scheduler->gangs[gang].familiar == board)
            scheduler->gangs[gang].familiar = NULL;
    split_board_destroy(board);
}

static void forget_batch(struct scheduler *scheduler)
{
    while (scheduler->split_boards)
        remove_board(scheduler, scheduler->split_boards);
    bytes_free(&scheduler->returned);
    scheduler->returned_start = scheduler->returned_count = 0;
    scheduler->attended_count = 0;
}

void scheduler_destroy(struct scheduler *scheduler)
{
    if (!scheduler)
        return;
    forget_batch(scheduler);
    board_search_free(&scheduler->supplied);
    task_result_free(&scheduler->result);
    bytes_free(&scheduler->block);
    bytes_free(&scheduler->task);
    bytes_free(&scheduler->scratch);
    free(scheduler->workers);
    free(scheduler->tallies);
    free(scheduler->idle);
    free(scheduler->gangs);
    free(scheduler->lots);
    free(scheduler);
}

void scheduler_begin(struct scheduler *scheduler, const struct work_source *source, double now)
{
    forget_batch(scheduler);
    scheduler->source = source;
    scheduler->outcome.fault = FAULT_NONE;
    scheduler->supply = SUPPLY_READY;
    scheduler->pace = (struct board_pace){0};
    scheduler->began = scheduler->last_tick = now;
}

static bool is_unwanted(const struct scheduler *scheduler, const struct loan *loan)
{
    return scheduler_is_stopping(scheduler) ||
           (loan->board && !split_board_needs(loan->board, loan->slice));
}

static void cancel(struct loan *loan, struct dispatch dispatch, int receiver, uint64_t serial)
{
    if (!loan->cancelled)
        dispatch.cancel(dispatch.context, receiver, serial);
    loan->cancelled = true;
}

static void cancel_unwanted_lots(struct scheduler *scheduler)
{
    for (int gang = 0; gang < scheduler->topology->gang_count; gang++)
        for (uint64_t serial = 0; serial < MOST_LOTS; serial++) {
            struct loan *loan = &scheduler->gangs[gang].lots[serial].loan;
            if (loan->board && (!scheduler->works_in_gangs || is_unwanted(scheduler, loan)))
                cancel(loan, scheduler->to_gangs, gang, serial);
        }
}

static void cancel_unwanted_tasks(struct scheduler *scheduler)
{
    cancel_unwanted_lots(scheduler);
    for (int worker = 0; worker < scheduler->topology->workers; worker++) {
        struct worker_state *state = &scheduler->workers[worker];
        for (uint64_t serial = state->reported; serial < state->assigned; serial++) {
            struct loan *loan = &state->loans[serial % TASKS_PER_WORKER];
            if (is_unwanted(scheduler, loan))
                cancel(loan, scheduler->to_workers, worker, serial);
        }
    }
}

void scheduler_stop(struct scheduler *scheduler, const struct error *reason)
{
    // A failure while stopping matters more than the stop.
    if (!scheduler_is_stopping(scheduler) ||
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
    return scheduler->source->checkpoint(scheduler->source->context, board->search.answer.number,
                                         cursor_over(encoded), error);
}

static bool hand_in_answer(struct scheduler *scheduler, const struct answer *answer,
                           struct error *error)
{
    scheduler->scratch.size = 0;
    answer_encode(answer, scheduler->config->puzzle.shape, &scheduler->scratch);
    if (scheduler->scratch.failed || answer_failed(answer))
        return error_no_memory(error);
    return scheduler->source->answered(scheduler->source->context, cursor_over(&scheduler->scratch),
                                       error);
}

// Sees to a board that has nothing lent: it may be answered, out of time, or at its next
// subproblem.
static bool review_board(struct scheduler *scheduler, struct split_board *board, double now,
                         struct error *error)
{
    struct board_search *search = &board->search;
    if (board->out_of_time && search->stage != BOARD_DONE)
        board_search_give_up(search, scheduler->config);
    bool succeeded = true;
    if (search->stage == BOARD_DONE)
        succeeded = hand_in_answer(scheduler, &search->answer, error);
    else if (search->stage == BOARD_TO_EXPAND || scheduler_is_stopping(scheduler))
        succeeded = checkpoint(scheduler, board, now, error);
    if (search->stage == BOARD_TO_EXPAND) {
        board_search_list_put(&scheduler->returned, search, scheduler->config, &scheduler->scratch);
        scheduler->returned_count++;
    }
    if (search->stage != BOARD_SPLIT || scheduler_is_stopping(scheduler))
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
    scheduler->workers[worker].familiar = board;
    return true;
}

static bool take_in_block(struct scheduler *scheduler, int worker, struct report *report,
                          double now, struct error *error)
{
    scheduler->tallies[worker].boards += report->answer_count;
    board_pace_note(&scheduler->pace, report->busy_seconds, report->answer_count);
    if (report->answer_count &&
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

/** `worker` gets the credit if this ends the board. */
static bool take_in_haul(struct scheduler *scheduler, int worker, struct loan loan,
                         struct haul haul, double now, struct error *error)
{
    struct split_board *board = loan.board;
    bool outdates;
    scheduler->attended_count -= board->lent == 1;
    if (!split_board_take_back(board, scheduler->config, loan.slice, haul, &scheduler->result,
                               &outdates, error))
        return false;
    if (outdates)
        cancel_unwanted_tasks(scheduler);
    scheduler->tallies[worker].boards +=
        !board->lent && (board->search.stage == BOARD_DONE || board->out_of_time);
    return board->lent || review_board(scheduler, board, now, error);
}

static bool pass_on_failure(struct cursor message, struct error *error)
{
    return error_fail(error, "%.*s", (int)message.size, (const char *)message.data);
}

static void credit(struct scheduler *scheduler, struct share share, bool is_slice)
{
    struct tally *tally = &scheduler->tallies[share.worker];
    tally->slices += is_slice && share.generated > 0;
    tally->generated += share.generated;
    tally->busy_seconds += share.busy_seconds;
}

static bool take_in_report(struct scheduler *scheduler, int worker, struct cursor message,
                           double now, struct error *error)
{
    struct worker_state *state = &scheduler->workers[worker];
    struct loan loan = state->loans[state->reported++ % TASKS_PER_WORKER];
    if (state->reported == state->assigned)
        scheduler->idle[scheduler->idle_count++] = worker;
    struct report report;
    if (!report_decode(message, &report))
        return error_no_memory(error);
    if (report.failure.size)
        return pass_on_failure(report.failure, error);
    credit(scheduler, (struct share){worker, report.generated, report.busy_seconds}, loan.board);
    return loan.board ? take_in_haul(scheduler, worker, loan, report.haul, now, error)
                      : take_in_block(scheduler, worker, &report, now, error);
}

static bool take_in_solution(struct scheduler *scheduler, struct loan loan, struct haul solution,
                             struct error *error)
{
    bool outdates;
    if (!split_board_foresee(loan.board, loan.slice, solution, &scheduler->result, &outdates))
        return error_no_memory(error);
    if (outdates)
        cancel_unwanted_tasks(scheduler);
    return true;
}

static bool take_in_lot_report(struct scheduler *scheduler, struct gang_state *gang,
                               struct cursor message, double now, struct error *error)
{
    struct lot_report report;
    if (!lot_report_decode(message, &report))
        return error_no_memory(error);
    struct lot_loan *lent = &gang->lots[report.serial];
    struct loan loan = lent->loan;
    if (report.stage == LOT_SOLVED)
        return take_in_solution(scheduler, loan, report.haul, error);
    gang->waiting_slices -= lent->waiting_slices;
    lent->waiting_slices = 0;
    if (report.stage == LOT_DEALT_OUT)
        return true;
    lent->loan.board = NULL;
    gang->lot_count--;
    scheduler->lot_count--;
    if (report.failure.size)
        return pass_on_failure(report.failure, error);
    while (cursor_has_more(&report.shares))
        credit(scheduler, share_next(&report.shares), true);
    return take_in_haul(scheduler, gang->members.first, loan, report.haul, now, error);
}

static bool keep_time(struct scheduler *scheduler, double now, struct error *error)
{
    double passed = now - scheduler->last_tick;
    if (passed < TICK_SECONDS && !scheduler_is_stopping(scheduler))
        return true;
    scheduler->last_tick = now;
    for (struct split_board *board = scheduler->split_boards, *next; board; board = next) {
        next = board->next;
        struct board_search *search = &board->search;
        if (board->lent)
            search->spent += passed;
        if (!board->out_of_time && search->spent >= scheduler->config->board_time) {
            board->out_of_time = true;
            cancel_unwanted_tasks(scheduler);
        }
        if (!board->lent) {
            if (!review_board(scheduler, board, now, error))
                return false;
        } else if (now >= board->checkpoint_due && search->stage == BOARD_SPLIT &&
                   !scheduler_is_stopping(scheduler) && !checkpoint(scheduler, board, now, error)) {
            return false;
        }
    }
    return true;
}

static bool deal_out(struct scheduler *scheduler, struct error *error)
{
    if (scheduler_is_stopping(scheduler))
        return true;
    bool worked_in_gangs = scheduler->works_in_gangs;
    scheduler->works_in_gangs = can_use_gangs(scheduler, error);
    if (scheduler->supply == SUPPLY_FAILED)
        return false;
    if (worked_in_gangs && !scheduler->works_in_gangs)
        cancel_unwanted_lots(scheduler);
    return deal_to_gangs(scheduler, error) && deal_to_idle_workers(scheduler, error);
}

void scheduler_tick(struct scheduler *scheduler, double now)
{
    struct error error;
    if (!keep_time(scheduler, now, &error) || !deal_out(scheduler, &error))
        scheduler_stop(scheduler, &error);
}

void scheduler_report(struct scheduler *scheduler, int worker, struct cursor report, double now)
{
    struct error error;
    if (!take_in_report(scheduler, worker, report, now, &error) || !deal_out(scheduler, &error) ||
        (!scheduler_is_stopping(scheduler) && !deal_ahead(scheduler, worker, &error)))
        scheduler_stop(scheduler, &error);
}

void scheduler_lot_report(struct scheduler *scheduler, int gang, struct cursor report, double now)
{
    struct error error;
    if (!take_in_lot_report(scheduler, &scheduler->gangs[gang], report, now, &error) ||
        !deal_out(scheduler, &error))
        scheduler_stop(scheduler, &error);
}

bool scheduler_is_over(const struct scheduler *scheduler)
{
    if (scheduler->lot_count ||
        scheduler->idle_count + scheduler->benched_count < scheduler->topology->workers)
        return false;
    if (scheduler->outcome.fault == FAULT_STOPPED)
        return !scheduler->split_count;
    return scheduler_is_stopping(scheduler) ||
           (scheduler->supply == SUPPLY_ENDED && !scheduler->returned_count &&
            !scheduler->split_count);
}

const struct error *scheduler_outcome(const struct scheduler *scheduler)
{
    return &scheduler->outcome;
}

struct tally scheduler_tally(const struct scheduler *scheduler, int worker)
{
    return scheduler->tallies[worker];
}

struct longest_board scheduler_longest_board(const struct scheduler *scheduler)
{
    const struct board_search *longest = NULL;
    for (const struct split_board *board = scheduler->split_boards; board; board = board->next)
        if (board->search.stage == BOARD_SPLIT &&
            (!longest || board->search.spent > longest->spent))
            longest = &board->search;
    double share =
        longest ? work_list_share_done(&longest->work_list, marks_in(&longest->outline)) : 0;
    return (struct longest_board){longest, share};
}
