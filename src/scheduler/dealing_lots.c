// Chooses when gangs work as such, and on what.
#include "scheduler/scheduler_state.h"

struct gang_state *engaged_gang_of(const struct schedule *schedule, int worker)
{
    if (!schedule->works_in_gangs && !schedule->lot_count)
        return NULL;
    int gang = roster_gang_of(schedule->roster, roster_address_of(schedule->roster, worker).rank);
    bool is_engaged =
        gang != NO_GANG && (schedule->works_in_gangs || schedule->gangs[gang].lot_count);
    return is_engaged ? &schedule->gangs[gang] : NULL;
}

bool can_use_gangs(struct schedule *schedule, struct error *error)
{
    return schedule->split_count && schedule->split_count <= schedule->roster->gang_count &&
           !has_board_to_open(schedule, error);
}

static void free_members(struct schedule *schedule, struct gang_state *gang)
{
    for (int worker = gang->members.first + gang->members.count; gang->benched;) {
        if (!schedule->workers[--worker].is_benched)
            continue;
        schedule->workers[worker].is_benched = false;
        schedule->idle[schedule->idle_count++] = worker;
        gang->benched--;
        schedule->benched_count--;
    }
}

// More than a round of slices waits at the foreman, so that members never wait for rank 0.
static bool wants_lot(const struct gang_state *gang)
{
    return gang->lot_count < MOST_LOTS && gang->waiting_slices <= gang->members.count;
}

static struct gang_state *neediest_gang(const struct schedule *schedule)
{
    struct gang_state *found = NULL, *end = schedule->gangs + schedule->roster->gang_count;
    for (struct gang_state *gang = schedule->gangs; gang < end; gang++)
        if (wants_lot(gang) && (!found || gang->lot_count < found->lot_count))
            found = gang;
    return found;
}

static bool deal_lot(struct schedule *schedule, struct gang_state *gang, struct split_board *board,
                     struct error *error)
{
    struct lot_loan lent = {.loan.board = board};
    struct lot lot;
    schedule->attended_count += !board->lent;
    gang->familiar = board;
    if (!split_board_lend_lot(board, schedule->terms, workforce_of(schedule), gang->members.count,
                              &lent.loan.slice, &lot, &lent.waiting_slices))
        return error_no_memory(error);
    while (gang->lots[lot.serial].loan.board)
        lot.serial++;
    schedule->task.size = 0;
    lot_encode(&lot, schedule->terms->puzzle.shape, &schedule->task);
    if (schedule->task.failed)
        return error_no_memory(error);
    gang->lots[lot.serial] = lent;
    gang->waiting_slices += lent.waiting_slices;
    gang->expects_lots = true;
    gang->lot_count++;
    schedule->lot_count++;
    schedule->to_gangs.assign(schedule->to_gangs.context, (int)(gang - schedule->gangs),
                              cursor_over(&schedule->task));
    return true;
}

static void say_none_is_left(struct schedule *schedule)
{
    for (int at = 0; at < schedule->roster->gang_count; at++) {
        struct gang_state *gang = &schedule->gangs[at];
        if (gang->expects_lots && gang->lot_count)
            schedule->to_gangs.assign(schedule->to_gangs.context, at, (struct cursor){0});
        gang->expects_lots = false;
    }
}

bool deal_to_gangs(struct schedule *schedule, struct error *error)
{
    if (!schedule->works_in_gangs) {
        for (int gang = 0; schedule->benched_count && gang < schedule->roster->gang_count; gang++)
            if (!schedule->gangs[gang].lot_count)
                free_members(schedule, &schedule->gangs[gang]);
        return true;
    }
    for (struct gang_state *gang; (gang = neediest_gang(schedule));) {
        struct split_board *board = board_to_join(schedule, gang->familiar);
        if (!board) {
            say_none_is_left(schedule);
            break;
        }
        if (!deal_lot(schedule, gang, board, error))
            return false;
    }
    return true;
}
