// Chooses when gangs work as such, and on what.
#include "scheduler/scheduler_state.h"

struct gang_state *engaged_gang_of(const struct scheduler *scheduler, int worker)
{
    if (!scheduler->works_in_gangs && !scheduler->lot_count)
        return NULL;
    int gang = topology_gang_of(scheduler->topology,
                                topology_address_of(scheduler->topology, worker).rank);
    bool is_engaged =
        gang != NO_GANG && (scheduler->works_in_gangs || scheduler->gangs[gang].lot_count);
    return is_engaged ? &scheduler->gangs[gang] : NULL;
}

bool can_use_gangs(struct scheduler *scheduler, struct error *error)
{
    return scheduler->split_count && scheduler->split_count <= scheduler->topology->gang_count &&
           !has_board_to_expand(scheduler, error);
}

static void free_members(struct scheduler *scheduler, struct gang_state *gang)
{
    for (int worker = gang->members.first + gang->members.count; gang->benched;) {
        if (!scheduler->workers[--worker].is_benched)
            continue;
        scheduler->workers[worker].is_benched = false;
        scheduler->idle[scheduler->idle_count++] = worker;
        gang->benched--;
        scheduler->benched_count--;
    }
}

// More than a round of slices waits at the foreman, so that members never wait for rank 0.
static bool wants_lot(const struct gang_state *gang)
{
    return gang->lot_count < MOST_LOTS && gang->waiting_slices <= gang->members.count;
}

static struct gang_state *neediest_gang(const struct scheduler *scheduler)
{
    struct gang_state *found = NULL, *end = scheduler->gangs + scheduler->topology->gang_count;
    for (struct gang_state *gang = scheduler->gangs; gang < end; gang++)
        if (wants_lot(gang) && (!found || gang->lot_count < found->lot_count))
            found = gang;
    return found;
}

static bool deal_lot(struct scheduler *scheduler, struct gang_state *gang,
                     struct split_board *board, struct error *error)
{
    struct lot_loan lent = {.loan.board = board};
    struct lot lot;
    scheduler->attended_count += !board->lent;
    gang->familiar = board;
    if (!split_board_lend_lot(board, scheduler->config, workforce_of(scheduler),
                              gang->members.count, &lent.loan.slice, &lot, &lent.waiting_slices))
        return error_no_memory(error);
    while (gang->lots[lot.serial].loan.board)
        lot.serial++;
    scheduler->task.size = 0;
    lot_encode(&lot, scheduler->config->puzzle.shape, &scheduler->task);
    if (scheduler->task.failed)
        return error_no_memory(error);
    gang->lots[lot.serial] = lent;
    gang->waiting_slices += lent.waiting_slices;
    gang->expects_lots = true;
    gang->lot_count++;
    scheduler->lot_count++;
    scheduler->to_gangs.assign(scheduler->to_gangs.context, (int)(gang - scheduler->gangs),
                               cursor_over(&scheduler->task));
    return true;
}

static void say_none_is_left(struct scheduler *scheduler)
{
    for (int at = 0; at < scheduler->topology->gang_count; at++) {
        struct gang_state *gang = &scheduler->gangs[at];
        if (gang->expects_lots && gang->lot_count)
            scheduler->to_gangs.assign(scheduler->to_gangs.context, at, (struct cursor){0});
        gang->expects_lots = false;
    }
}

bool deal_to_gangs(struct scheduler *scheduler, struct error *error)
{
    if (!scheduler->works_in_gangs) {
        for (int gang = 0; scheduler->benched_count && gang < scheduler->topology->gang_count;
             gang++)
            if (!scheduler->gangs[gang].lot_count)
                free_members(scheduler, &scheduler->gangs[gang]);
        return true;
    }
    for (struct gang_state *gang; (gang = neediest_gang(scheduler));) {
        struct split_board *board = board_to_join(scheduler, gang->familiar);
        if (!board) {
            say_none_is_left(scheduler);
            break;
        }
        if (!deal_lot(scheduler, gang, board, error))
            return false;
    }
    return true;
}
