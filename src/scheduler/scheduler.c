// Takes in reports and the passing of time.
#include <math.h>
#include <stdlib.h>

#include "scheduler/scheduler_state.h"

#define TICK_SECONDS 0.002

// Checkpoints come every second at first. They thin out as a board grows old or its ledger long, so
// that a day's journal stays small while a kill still costs a hundredth of the work at most.
#define SHORTEST_CHECKPOINT_GAP 1.0
#define LONGEST_CHECKPOINT_GAP 60.0
#define CHECKPOINT_GAP_PER_SECOND_SPENT 0.01
#define CHECKPOINT_BYTES_PER_SECOND 50e3

struct schedule *schedule_create(const struct terms *terms, bool engine_splits,
                                 const struct roster *roster, struct dispatch to_workers,
                                 struct dispatch to_gangs)
{
    struct schedule *schedule = malloc(sizeof *schedule);
    if (!schedule)
        return NULL;
    *schedule = (struct schedule){
        terms,
        engine_splits,
        roster,
        to_workers,
        to_gangs,
        .workers = calloc((size_t)roster->workers, sizeof *schedule->workers),
        .tallies = calloc((size_t)roster->workers, sizeof *schedule->tallies),
        .idle = calloc((size_t)roster->workers, sizeof *schedule->idle),
        .gangs = calloc((size_t)roster->gang_count + 1, sizeof *schedule->gangs),
        .lots = calloc((size_t)roster->gang_count * MOST_LOTS + 1, sizeof *schedule->lots)};
    if (!schedule->workers || !schedule->tallies || !schedule->idle || !schedule->gangs ||
        !schedule->lots) {
        schedule_destroy(schedule);
        return NULL;
    }
    for (int worker = roster->workers; worker--;)
        schedule->idle[schedule->idle_count++] = worker;
    for (int gang = 0; gang < roster->gang_count; gang++)
        schedule->gangs[gang] = (struct gang_state){roster_gang(roster, gang),
                                                    .lots = schedule->lots + gang * MOST_LOTS};
    return schedule;
}

static void remove_board(struct schedule *schedule, struct split_board *board)
{
    struct split_board **link = &schedule->split_boards;
    while (*link != board)
        link = &(*link)->next;
    *link = board->next;
    schedule->split_count--;
    for (int worker = 0; worker < schedule->roster->workers; worker++)
        if (schedule->workers[worker].familiar == board)
            schedule->workers[worker].familiar = NULL;
    for (int gang = 0; gang < schedule->roster->gang_count; gang++)
        if (schedule->gangs[gang].familiar == board)
            schedule->gangs[gang].familiar = NULL;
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
    free(schedule->tallies);
    free(schedule->idle);
    free(schedule->gangs);
    free(schedule->lots);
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

static void cancel(struct loan *loan, struct dispatch dispatch, int receiver, uint64_t serial)
{
    if (!loan->cancelled)
        dispatch.cancel(dispatch.context, receiver, serial);
    loan->cancelled = true;
}

static void cancel_unwanted_lots(struct schedule *schedule)
{
    for (int gang = 0; gang < schedule->roster->gang_count; gang++)
        for (uint64_t serial = 0; serial < MOST_LOTS; serial++) {
            struct loan *loan = &schedule->gangs[gang].lots[serial].loan;
            if (loan->board && (!schedule->works_in_gangs || is_unwanted(schedule, loan)))
                cancel(loan, schedule->to_gangs, gang, serial);
        }
}

static void cancel_unwanted_tasks(struct schedule *schedule)
{
    cancel_unwanted_lots(schedule);
    for (int worker = 0; worker < schedule->roster->workers; worker++) {
        struct worker_state *state = &schedule->workers[worker];
        for (uint64_t serial = state->reported; serial < state->assigned; serial++) {
            struct loan *loan = &state->loans[serial % TASKS_PER_WORKER];
            if (is_unwanted(schedule, loan))
                cancel(loan, schedule->to_workers, worker, serial);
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
    schedule->tallies[worker].boards += report->answer_count;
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

/** `worker` gets the credit if this ends the board. */
static bool take_in_haul(struct schedule *schedule, int worker, struct loan loan, struct haul haul,
                         double now, struct error *error)
{
    struct split_board *board = loan.board;
    bool outdates;
    schedule->attended_count -= board->lent == 1;
    if (!split_board_take_back(board, schedule->terms, loan.slice, haul, &schedule->findings,
                               &outdates, error))
        return false;
    if (outdates)
        cancel_unwanted_tasks(schedule);
    schedule->tallies[worker].boards +=
        !board->lent && (board->pursuit.stage == PURSUIT_DONE || board->out_of_time);
    return board->lent || review_board(schedule, board, now, error);
}

static bool pass_on_failure(struct cursor message, struct error *error)
{
    return error_fail(error, "%.*s", (int)message.size, (const char *)message.data);
}

static void credit(struct schedule *schedule, struct share share, bool is_slice)
{
    struct tally *tally = &schedule->tallies[share.worker];
    tally->slices += is_slice && share.generated > 0;
    tally->generated += share.generated;
    tally->busy_seconds += share.busy_seconds;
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
        return pass_on_failure(report.failure, error);
    credit(schedule, (struct share){worker, report.generated, report.busy_seconds}, loan.board);
    return loan.board ? take_in_haul(schedule, worker, loan, report.haul, now, error)
                      : take_in_block(schedule, worker, &report, now, error);
}

static bool take_in_solution(struct schedule *schedule, struct loan loan, struct haul solution,
                             struct error *error)
{
    bool outdates;
    if (!split_board_foresee(loan.board, loan.slice, solution, &schedule->findings, &outdates))
        return error_no_memory(error);
    if (outdates)
        cancel_unwanted_tasks(schedule);
    return true;
}

static bool take_in_lot_report(struct schedule *schedule, struct gang_state *gang,
                               struct cursor message, double now, struct error *error)
{
    struct lot_report report;
    if (!lot_report_decode(message, &report))
        return error_no_memory(error);
    struct lot_loan *lent = &gang->lots[report.serial];
    struct loan loan = lent->loan;
    if (report.stage == LOT_SOLVED)
        return take_in_solution(schedule, loan, report.haul, error);
    gang->waiting_slices -= lent->waiting_slices;
    lent->waiting_slices = 0;
    if (report.stage == LOT_DEALT_OUT)
        return true;
    lent->loan.board = NULL;
    gang->lot_count--;
    schedule->lot_count--;
    if (report.failure.size)
        return pass_on_failure(report.failure, error);
    while (cursor_has_more(&report.shares))
        credit(schedule, share_next(&report.shares), true);
    return take_in_haul(schedule, gang->members.first, loan, report.haul, now, error);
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
    if (schedule_is_stopping(schedule))
        return true;
    bool worked_in_gangs = schedule->works_in_gangs;
    schedule->works_in_gangs = can_use_gangs(schedule, error);
    if (schedule->supply == SUPPLY_FAILED)
        return false;
    if (worked_in_gangs && !schedule->works_in_gangs)
        cancel_unwanted_lots(schedule);
    return deal_to_gangs(schedule, error) && deal_to_idle_workers(schedule, error);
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

void schedule_lot_report(struct schedule *schedule, int gang, struct cursor report, double now)
{
    struct error error;
    if (!take_in_lot_report(schedule, &schedule->gangs[gang], report, now, &error) ||
        !deal_out(schedule, &error))
        schedule_stop(schedule, &error);
}

bool schedule_is_over(const struct schedule *schedule)
{
    if (schedule->lot_count ||
        schedule->idle_count + schedule->benched_count < schedule->roster->workers)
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
    return schedule->tallies[worker];
}

struct longest_board schedule_longest_board(const struct schedule *schedule)
{
    const struct pursuit *longest = NULL;
    for (const struct split_board *board = schedule->split_boards; board; board = board->next)
        if (board->pursuit.stage == PURSUIT_SPLIT &&
            (!longest || board->pursuit.spent > longest->spent))
            longest = &board->pursuit;
    double share = longest ? ledger_share_done(&longest->ledger, marks_in(&longest->outline)) : 0;
    return (struct longest_board){longest, share};
}
