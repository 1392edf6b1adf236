// Takes in reports and the passing of time.
#include <math.h>
#include <stdlib.h>

#include "farm/schedule_state.h"

#define TICK_SECONDS 0.002

// Checkpoints come every second at first. They thin out as a board grows old or its ledger long, so
// that a day's journal stays small while a kill still costs a hundredth of the work at most.
#define SHORTEST_CHECKPOINT_GAP 1.0
#define LONGEST_CHECKPOINT_GAP 60.0
#define CHECKPOINT_GAP_PER_SECOND_SPENT 0.01
#define CHECKPOINT_BYTES_PER_SECOND 50e3

struct schedule *schedule_create(const struct terms *terms, bool engine_splits, int workers,
                                 struct dispatch dispatch)
{
    struct schedule *schedule = malloc(sizeof *schedule);
    if (!schedule)
        return NULL;
    *schedule = (struct schedule){.terms = terms,
                                  .engine_splits = engine_splits,
                                  .dispatch = dispatch,
                                  .worker_count = workers,
                                  .workers = calloc((size_t)workers, sizeof *schedule->workers),
                                  .idle = calloc((size_t)workers, sizeof *schedule->idle)};
    if (!schedule->workers || !schedule->idle) {
        schedule_destroy(schedule);
        return NULL;
    }
    for (int worker = workers; worker--;)
        schedule->idle[schedule->idle_count++] = worker;
    return schedule;
}

static void remove_board(struct schedule *schedule, struct split_board *board)
{
    struct split_board **link = &schedule->split_boards;
    while (*link != board)
        link = &(*link)->next;
    *link = board->next;
    schedule->split_count--;
    for (int worker = 0; worker < schedule->worker_count; worker++)
        if (schedule->workers[worker].familiar == board)
            schedule->workers[worker].familiar = NULL;
    split_board_destroy(board);
}

static void forget_batch(struct schedule *schedule)
{
    while (schedule->split_boards)
        remove_board(schedule, schedule->split_boards);
    bytes_free(&schedule->returned);
    schedule->returned_start = schedule->returned_count = 0;
    schedule->attended_count = 0;
}

void schedule_destroy(struct schedule *schedule)
{
    if (!schedule)
        return;
    forget_batch(schedule);
    pursuit_free(&schedule->supplied);
    findings_free(&schedule->findings);
    bytes_free(&schedule->block);
    bytes_free(&schedule->task);
    bytes_free(&schedule->scratch);
    free(schedule->workers);
    free(schedule->idle);
    free(schedule);
}

void schedule_begin(struct schedule *schedule, const struct clerk *clerk, double now)
{
    forget_batch(schedule);
    schedule->clerk = clerk;
    schedule->outcome.fault = FAULT_NONE;
    schedule->supply = SUPPLY_READY;
    schedule->pace = (struct board_pace){0};
    schedule->began = schedule->last_tick = now;
}

static bool is_unwanted(const struct schedule *schedule, const struct loan *loan)
{
    return schedule_is_stopping(schedule) ||
           (loan->board && !split_board_needs(loan->board, loan->slice));
}

static void cancel_unwanted_tasks(struct schedule *schedule)
{
    for (int worker = 0; worker < schedule->worker_count; worker++) {
        struct worker_state *state = &schedule->workers[worker];
        for (uint64_t serial = state->reported; serial < state->assigned; serial++) {
            struct loan *loan = &state->loans[serial % TASKS_PER_WORKER];
            if (!loan->cancelled && is_unwanted(schedule, loan)) {
                loan->cancelled = true;
                schedule->dispatch.cancel(schedule->dispatch.context, worker, serial);
            }
        }
    }
}

void schedule_stop(struct schedule *schedule, const struct error *reason)
{
    // A failure while stopping matters more than the stop.
    if (!schedule_is_stopping(schedule) ||
        (schedule->outcome.fault == FAULT_STOPPED && reason->fault != FAULT_STOPPED)) {
        schedule->outcome = *reason;
        cancel_unwanted_tasks(schedule);
    }
}

static bool checkpoint(struct schedule *schedule, struct split_board *board, double now,
                       struct error *error)
{
    struct bytes *encoded = &schedule->scratch;
    encoded->size = 0;
    pursuit_encode(&board->pursuit, schedule->terms, encoded);
    if (encoded->failed)
        return error_no_memory(error);
    double by_age =
        fmin(board->pursuit.spent * CHECKPOINT_GAP_PER_SECOND_SPENT, LONGEST_CHECKPOINT_GAP);
    double by_size = (double)encoded->size / CHECKPOINT_BYTES_PER_SECOND;
    board->checkpoint_due = now + fmax(SHORTEST_CHECKPOINT_GAP, fmax(by_age, by_size));
    return schedule->clerk->checkpoint(schedule->clerk->context, board->pursuit.answer.number,
                                       cursor_over(encoded), error);
}

static bool hand_in_answer(struct schedule *schedule, const struct answer *answer,
                           struct error *error)
{
    schedule->scratch.size = 0;
    answer_encode(answer, schedule->terms->puzzle.shape, &schedule->scratch);
    if (schedule->scratch.failed || answer_failed(answer))
        return error_no_memory(error);
    return schedule->clerk->answered(schedule->clerk->context, cursor_over(&schedule->scratch),
                                     error);
}

// Sees to a board that has nothing lent: it may be answered, out of time, or at its next question.
static bool review_board(struct schedule *schedule, struct split_board *board, double now,
                         struct error *error)
{
    struct pursuit *pursuit = &board->pursuit;
    if (board->out_of_time && pursuit->stage != PURSUIT_DONE)
        pursuit_give_up(pursuit, schedule->terms);
    bool succeeded = true;
    if (pursuit->stage == PURSUIT_DONE)
        succeeded = hand_in_answer(schedule, &pursuit->answer, error);
    else if (pursuit->stage == PURSUIT_TO_OPEN || schedule_is_stopping(schedule))
        succeeded = checkpoint(schedule, board, now, error);
    if (pursuit->stage == PURSUIT_TO_OPEN) {
        pursuit_list_put(&schedule->returned, pursuit, schedule->terms, &schedule->scratch);
        schedule->returned_count++;
    }
    if (pursuit->stage != PURSUIT_SPLIT || schedule_is_stopping(schedule))
        remove_board(schedule, board);
    return succeeded && (!schedule->returned.failed || error_no_memory(error));
}

static bool add_split_board(struct schedule *schedule, int worker, struct cursor encoded,
                            double now, struct error *error)
{
    struct split_board *board = split_board_create(encoded, schedule->terms);
    if (!board)
        return error_no_memory(error);
    struct split_board **link = &schedule->split_boards;
    while (*link)
        link = &(*link)->next;
    *link = board;
    schedule->split_count++;
    board->checkpoint_due = now + SHORTEST_CHECKPOINT_GAP;
    schedule->workers[worker].familiar = board;
    return true;
}

static bool take_in_block(struct schedule *schedule, int worker, struct report *report, double now,
                          struct error *error)
{
    schedule->workers[worker].tally.boards += report->answer_count;
    board_pace_note(&schedule->pace, report->busy_seconds, report->answer_count);
    if (report->answer_count &&
        !schedule->clerk->answered(schedule->clerk->context, report->answers, error))
        return false;
    bytes_put(&schedule->returned, report->to_open.data, report->to_open.size);
    for (; cursor_has_more(&report->to_open); cursor_sized(&report->to_open))
        schedule->returned_count++;
    while (cursor_has_more(&report->split))
        if (!add_split_board(schedule, worker, cursor_sized(&report->split), now, error))
            return false;
    return !schedule->returned.failed || error_no_memory(error);
}

static bool take_in_slice(struct schedule *schedule, int worker, struct loan loan,
                          const struct report *report, double now, struct error *error)
{
    struct split_board *board = loan.board;
    struct findings *findings = &schedule->findings;
    if (!findings_decode(report->findings, findings))
        return error_no_memory(error);
    bool outdates;
    schedule->attended_count -= board->lent == 1;
    if (!split_board_take_back(board, schedule->terms, loan.slice, findings, &outdates, error))
        return false;
    if (outdates)
        cancel_unwanted_tasks(schedule);
    struct tally *tally = &schedule->workers[worker].tally;
    tally->slices += findings->effort.generated > 0;
    tally->boards += !board->lent && (board->pursuit.stage == PURSUIT_DONE || board->out_of_time);
    return board->lent || review_board(schedule, board, now, error);
}

static bool take_in_report(struct schedule *schedule, int worker, struct cursor message, double now,
                           struct error *error)
{
    struct worker_state *state = &schedule->workers[worker];
    struct loan loan = state->loans[state->reported++ % TASKS_PER_WORKER];
    if (state->reported == state->assigned)
        schedule->idle[schedule->idle_count++] = worker;
    struct report report;
    if (!report_decode(message, &report))
        return error_no_memory(error);
    if (report.failure.size)
        return error_fail(error, "%.*s", (int)report.failure.size,
                          (const char *)report.failure.data);
    state->tally.generated += report.generated;
    state->tally.busy_seconds += report.busy_seconds;
    return loan.board ? take_in_slice(schedule, worker, loan, &report, now, error)
                      : take_in_block(schedule, worker, &report, now, error);
}

static bool keep_time(struct schedule *schedule, double now, struct error *error)
{
    double passed = now - schedule->last_tick;
    if (passed < TICK_SECONDS && !schedule_is_stopping(schedule))
        return true;
    schedule->last_tick = now;
    for (struct split_board *board = schedule->split_boards, *next; board; board = next) {
        next = board->next;
        struct pursuit *pursuit = &board->pursuit;
        if (board->lent)
            pursuit->spent += passed;
        if (!board->out_of_time && pursuit->spent >= schedule->terms->board_time) {
            board->out_of_time = true;
            cancel_unwanted_tasks(schedule);
        }
        if (!board->lent) {
            if (!review_board(schedule, board, now, error))
                return false;
        } else if (now >= board->checkpoint_due && pursuit->stage == PURSUIT_SPLIT &&
                   !schedule_is_stopping(schedule) && !checkpoint(schedule, board, now, error)) {
            return false;
        }
    }
    return true;
}

static bool deal_out(struct schedule *schedule, struct error *error)
{
    return schedule_is_stopping(schedule) || deal_to_idle_workers(schedule, error);
}

void schedule_tick(struct schedule *schedule, double now)
{
    struct error error;
    if (!keep_time(schedule, now, &error) || !deal_out(schedule, &error))
        schedule_stop(schedule, &error);
}

void schedule_report(struct schedule *schedule, int worker, struct cursor report, double now)
{
    struct error error;
    if (!take_in_report(schedule, worker, report, now, &error) || !deal_out(schedule, &error) ||
        (!schedule_is_stopping(schedule) && !deal_ahead(schedule, worker, &error)))
        schedule_stop(schedule, &error);
}

bool schedule_is_over(const struct schedule *schedule)
{
    if (schedule->idle_count < schedule->worker_count)
        return false;
    if (schedule->outcome.fault == FAULT_STOPPED)
        return !schedule->split_count;
    return schedule_is_stopping(schedule) || (schedule->supply == SUPPLY_ENDED &&
                                              !schedule->returned_count && !schedule->split_count);
}

const struct error *schedule_outcome(const struct schedule *schedule)
{
    return &schedule->outcome;
}

struct tally schedule_tally(const struct schedule *schedule, int worker)
{
    return schedule->workers[worker].tally;
}

struct longest_board schedule_longest_board(const struct schedule *schedule)
{
    const struct pursuit *longest = NULL;
    for (const struct split_board *board = schedule->split_boards; board; board = board->next)
        if (board->pursuit.stage == PURSUIT_SPLIT &&
            (!longest || board->pursuit.spent > longest->spent))
            longest = &board->pursuit;
    return (struct longest_board){longest, longest ? ledger_share_done(&longest->ledger) : 0};
}
