// Chooses each worker's next task.
#include <math.h>

#include "scheduler/scheduler_state.h"

static bool assign(struct schedule *schedule, int worker, const struct task *task, struct loan loan,
                   struct error *error)
{
    schedule->task.size = 0;
    task_encode(task, schedule->terms->puzzle.shape, &schedule->task);
    if (schedule->task.failed)
        return error_no_memory(error);
    struct worker_state *state = &schedule->workers[worker];
    state->loans[state->assigned++ % TASKS_PER_WORKER] = loan;
    schedule->to_workers.assign(schedule->to_workers.context, worker, cursor_over(&schedule->task));
    return true;
}

static struct block_plan next_block(const struct schedule *schedule)
{
    const struct clerk *clerk = schedule->clerk;
    uint64_t left = schedule->supply == SUPPLY_ENDED ? 0 : clerk->boards_left(clerk->context);
    if (left < UINT64_MAX - schedule->returned_count)
        left += schedule->returned_count;
    return plan_block(&schedule->pace, left, schedule->roster->workers);
}

static void take_returned_board(struct schedule *schedule)
{
    struct cursor queue = cursor_over(&schedule->returned);
    const uint8_t *start = queue.data + schedule->returned_start;
    cursor_take(&queue, schedule->returned_start);
    cursor_sized(&queue);
    bytes_put(&schedule->block, start, (size_t)(queue.data - start));
    schedule->returned_start = schedule->returned.size - queue.size;
    if (--schedule->returned_count == 0)
        schedule->returned.size = schedule->returned_start = 0;
}

/** Returns whether a board was added to `list`. */
static bool ask_clerk(struct schedule *schedule, struct bytes *list, struct error *error)
{
    schedule->supply =
        schedule->clerk->supply(schedule->clerk->context, &schedule->supplied, error);
    if (schedule->supply == SUPPLY_READY)
        pursuit_list_put(list, &schedule->supplied, schedule->terms, &schedule->scratch);
    return schedule->supply == SUPPLY_READY;
}

static bool add_board_to_block(struct schedule *schedule, struct error *error)
{
    if (schedule->returned_count) {
        take_returned_board(schedule);
        return true;
    }
    return schedule->supply != SUPPLY_ENDED && ask_clerk(schedule, &schedule->block, error);
}

// Deals nothing, and succeeds, if no board is to be had.
static bool deal_block(struct schedule *schedule, int worker, struct block_plan plan,
                       struct error *error)
{
    schedule->block.size = 0;
    for (size_t boards = 0; boards < plan.boards && add_board_to_block(schedule, error);)
        boards++;
    if (schedule->supply == SUPPLY_FAILED)
        return false;
    struct task task = {TASK_BOARDS, plan.allowance, .pursuits = cursor_over(&schedule->block)};
    return (!schedule->block.size && !schedule->block.failed) ||
           assign(schedule, worker, &task, (struct loan){0}, error);
}

static bool has_whole_boards(const struct schedule *schedule)
{
    return schedule->returned_count || schedule->supply == SUPPLY_READY;
}

bool has_board_to_open(struct schedule *schedule, struct error *error)
{
    if (!schedule->returned_count && schedule->supply != SUPPLY_ENDED &&
        ask_clerk(schedule, &schedule->returned, error))
        schedule->returned_count++;
    return has_whole_boards(schedule);
}

// While there are whole boards to deal, a split board keeps to one worker, which wastes nothing.
struct workforce workforce_of(const struct schedule *schedule)
{
    const struct roster *roster = schedule->roster;
    int all = roster->workers, boards = schedule->split_count;
    return (struct workforce){has_whole_boards(schedule) ? 1 : (all + boards - 1) / boards,
                              all - schedule->idle_count, all,
                              schedule->works_in_gangs ? roster->largest_gang : 0,
                              schedule->last_tick - schedule->began};
}

static bool deal_slice(struct schedule *schedule, int worker, struct split_board *board,
                       struct error *error)
{
    struct loan loan = {.board = board};
    struct task task;
    schedule->attended_count += !board->lent;
    schedule->workers[worker].familiar = board;
    if (!split_board_lend(board, schedule->terms, workforce_of(schedule), &loan.slice, &task))
        return error_no_memory(error);
    return assign(schedule, worker, &task, loan, error);
}

static bool is_unattended(const struct split_board *board)
{
    return !board->lent && !board->out_of_time;
}

// A split board that nobody is on: the worker's own if that is one, else the oldest.
static struct split_board *unattended_board(const struct schedule *schedule,
                                            struct split_board *own)
{
    if (own && is_unattended(own))
        return own;
    struct split_board *board =
        schedule->attended_count < schedule->split_count ? schedule->split_boards : NULL;
    while (board && !is_unattended(board))
        board = board->next;
    return board;
}

// The board with the most work for each helper; but a worker stays where it knows the frontier.
static struct split_board *board_to_help(const struct schedule *schedule, struct split_board *own)
{
    struct split_board *found = NULL;
    if (own && split_board_can_lend(own, schedule->terms))
        return own;
    double greatest_need = -INFINITY;
    for (struct split_board *board = schedule->split_boards; board; board = board->next) {
        if (!split_board_can_lend(board, schedule->terms))
            continue;
        double need = board->seconds / (double)(board->lent + 1);
        if (need > greatest_need) {
            greatest_need = need;
            found = board;
        }
    }
    return found;
}

struct split_board *board_to_join(const struct schedule *schedule, struct split_board *familiar)
{
    struct split_board *board = unattended_board(schedule, familiar);
    return board ? board : board_to_help(schedule, familiar);
}

static uint64_t tasks_held(const struct schedule *schedule, int worker)
{
    return schedule->workers[worker].assigned - schedule->workers[worker].reported;
}

static bool deal(struct schedule *schedule, int worker, struct error *error)
{
    struct split_board *familiar = schedule->workers[worker].familiar;
    struct split_board *board = unattended_board(schedule, familiar);
    if (board)
        return deal_slice(schedule, worker, board, error);
    if (!deal_block(schedule, worker, next_block(schedule), error))
        return false;
    board = tasks_held(schedule, worker) ? NULL : board_to_help(schedule, familiar);
    return !board || deal_slice(schedule, worker, board, error);
}

bool deal_ahead(struct schedule *schedule, int worker, struct error *error)
{
    if (!schedule->engine_splits || schedule->idle_count || tasks_held(schedule, worker) != 1 ||
        engaged_gang_of(schedule, worker))
        return true;
    const struct worker_state *state = &schedule->workers[worker];
    struct split_board *board = state->loans[state->reported % TASKS_PER_WORKER].board;
    if (board && split_board_has_plenty(board, schedule->terms, workforce_of(schedule)))
        return deal_slice(schedule, worker, board, error);
    // After a slice, or a block of one slow board, the worker is likely to go on with that board.
    struct block_plan plan = next_block(schedule);
    if (board || plan.boards == 1)
        return true;
    board = unattended_board(schedule, state->familiar);
    return board ? deal_slice(schedule, worker, board, error)
                 : deal_block(schedule, worker, plan, error);
}

bool deal_to_idle_workers(struct schedule *schedule, struct error *error)
{
    int were_idle = schedule->idle_count;
    while (schedule->idle_count) {
        int worker = schedule->idle[schedule->idle_count - 1];
        struct gang_state *gang = engaged_gang_of(schedule, worker);
        if (gang) {
            schedule->workers[worker].is_benched = true;
            gang->benched++;
            schedule->benched_count++;
        } else if (!deal(schedule, worker, error)) {
            return false;
        } else if (!tasks_held(schedule, worker)) {
            return true;
        }
        schedule->idle_count--;
    }
    for (int place = 0; place < were_idle; place++)
        if (!deal_ahead(schedule, schedule->idle[place], error))
            return false;
    return true;
}
