// Chooses each worker's next task.
#include <math.h>

#include "scheduler/scheduler_state.h"

// With a store, answers may come in any order, so a board that has taken far longer than others
// waits until they are done. Of 100,000 random 15-puzzles, one took over a hundred times the mean.
// The least time spares sets so easy that any split board would count: with the default tables,
// the hardest 15-puzzle that we have timed takes 0.4 s. Each board that waits keeps a work list on
// rank 0, and is looked at in every tick.
#define OVERDUE_SECONDS 2.0
#define OVERDUE_MEANS 100
enum { MOST_WAITING_BOARDS = 1024 };

static bool assign(struct scheduler *scheduler, int worker, const struct task *task,
                   struct held_task held, struct error *error)
{
    scheduler->task.size = 0;
    task_encode(task, scheduler->config->puzzle.shape, &scheduler->task);
    if (scheduler->task.failed)
        return error_no_memory(error);
    struct worker_state *state = &scheduler->workers[worker];
    state->tasks[state->assigned++ % TASKS_PER_WORKER] = held;
    scheduler->dispatch.assign(scheduler->dispatch.context, worker, cursor_over(&scheduler->task));
    return true;
}

static struct block_size next_block(const struct scheduler *scheduler)
{
    const struct work_source *source = scheduler->source;
    uint64_t left = scheduler->supply == SUPPLY_ENDED ? 0 : source->boards_left(source->context);
    if (left < UINT64_MAX - scheduler->returned_count)
        left += scheduler->returned_count;
    return size_block(&scheduler->board_cost, left, scheduler->worker_count);
}

static void take_returned_board(struct scheduler *scheduler)
{
    struct cursor queue = cursor_over(&scheduler->returned);
    const uint8_t *start = queue.data + scheduler->returned_start;
    cursor_take(&queue, scheduler->returned_start);
    cursor_sized(&queue);
    bytes_put(&scheduler->block, start, (size_t)(queue.data - start));
    scheduler->returned_start = scheduler->returned.size - queue.size;
    if (--scheduler->returned_count == 0)
        scheduler->returned.size = scheduler->returned_start = 0;
}

/** Returns whether a board was added to `list`. */
static bool ask_source(struct scheduler *scheduler, struct bytes *list, struct error *error)
{
    scheduler->supply =
        scheduler->source->supply(scheduler->source->context, &scheduler->supplied, error);
    if (scheduler->supply == SUPPLY_READY)
        board_search_list_put(list, &scheduler->supplied, scheduler->config, &scheduler->scratch);
    return scheduler->supply == SUPPLY_READY;
}

static bool add_board_to_block(struct scheduler *scheduler, struct error *error)
{
    if (scheduler->returned_count) {
        take_returned_board(scheduler);
        return true;
    }
    return scheduler->supply != SUPPLY_ENDED && ask_source(scheduler, &scheduler->block, error);
}

// Deals nothing, and succeeds, if no board is to be had.
static bool deal_block(struct scheduler *scheduler, int worker, struct block_size size,
                       struct error *error)
{
    const struct work_source *source = scheduler->source;
    if (source->supply_range &&
        scheduler->split_count - scheduler->worker_count >= MOST_WAITING_BOARDS)
        return true;
    scheduler->block.size = 0;
    for (size_t boards = 0; boards < size.boards && add_board_to_block(scheduler, error);)
        boards++;
    if (scheduler->supply == SUPPLY_FAILED)
        return false;
    struct task task = {TASK_BOARDS, size.time_slice, .searches = cursor_over(&scheduler->block)};
    if (!scheduler->block.size && source->supply_range) {
        if (!source->supply_range(source->context, size.boards, &scheduler->block, error))
            return false;
        task = (struct task){TASK_RANGE, size.time_slice, .order = cursor_over(&scheduler->block)};
        scheduler->supply = task.order.size ? SUPPLY_READY : scheduler->supply;
    }
    return (!scheduler->block.size && !scheduler->block.failed) ||
           assign(scheduler, worker, &task, (struct held_task){0}, error);
}

// Deals nothing, and succeeds, if no segment is ready to pack.
static bool deal_pack(struct scheduler *scheduler, int worker, struct error *error)
{
    const struct work_source *source = scheduler->source;
    scheduler->block.size = 0;
    if (source->supply_pack && !source->supply_pack(source->context, &scheduler->block, error))
        return false;
    struct task task = {TASK_PACK, .order = cursor_over(&scheduler->block)};
    return !task.order.size ||
           assign(scheduler, worker, &task, (struct held_task){.is_pack = true}, error);
}

static bool has_whole_boards(const struct scheduler *scheduler)
{
    return scheduler->returned_count || scheduler->supply == SUPPLY_READY;
}

// While there are whole boards to deal, a split board has one worker, so that nothing beyond its
// solution is searched.
static struct workforce workforce_of(const struct scheduler *scheduler)
{
    int all = scheduler->worker_count, boards = scheduler->split_count;
    return (struct workforce){has_whole_boards(scheduler) ? 1 : (all + boards - 1) / boards, all,
                              scheduler->idle_count ? scheduler->idle_count - 1 : 0};
}

static bool deal_subtrees(struct scheduler *scheduler, int worker, struct split_board *board,
                          struct error *error)
{
    struct held_task held = {.board = board};
    struct task task;
    scheduler->boards_with_tasks += !board->tasks_out;
    scheduler->workers[worker].last_board = board;
    if (!split_board_assign(board, scheduler->config, workforce_of(scheduler), &held.assigned,
                            &task))
        return error_no_memory(error);
    return assign(scheduler, worker, &task, held, error);
}

static bool has_no_worker(const struct split_board *board)
{
    return !board->tasks_out && !board->out_of_time;
}

static bool is_next_in_line(const struct scheduler *scheduler, const struct split_board *board)
{
    double mean = scheduler->answered_seconds / fmax(scheduler->answered_boards, 1);
    return has_no_worker(board) && (!scheduler->source->supply_range ||
                                    board->seconds < OVERDUE_SECONDS + OVERDUE_MEANS * mean);
}

// A split board that nobody is on and that is not overdue: the worker's own if that is one, else
// the oldest.
static struct split_board *board_without_worker(const struct scheduler *scheduler,
                                                struct split_board *own)
{
    if (own && is_next_in_line(scheduler, own))
        return own;
    struct split_board *board =
        scheduler->boards_with_tasks < scheduler->split_count ? scheduler->split_boards : NULL;
    while (board && !is_next_in_line(scheduler, board))
        board = board->next;
    return board;
}

// Overdue boards take turns, so that a hopeless one cannot hold up one that is merely hard. A turn
// lasts until the board has had twice the time of another.
static struct split_board *overdue_board(const struct scheduler *scheduler, struct split_board *own)
{
    struct split_board *least = NULL;
    if (scheduler->boards_with_tasks == scheduler->split_count)
        return NULL;
    for (struct split_board *board = scheduler->split_boards; board; board = board->next)
        if (has_no_worker(board) && (!least || board->seconds < least->seconds))
            least = board;
    return least && own && has_no_worker(own) && own->seconds < 2 * least->seconds ? own : least;
}

// The board that has taken the most time for each worker on it. But a worker stays with its last
// board, since for another it would have to expand the frontier again.
static struct split_board *board_to_help(const struct scheduler *scheduler, struct split_board *own)
{
    struct split_board *found = NULL;
    if (own && split_board_has_work(own, scheduler->config))
        return own;
    double greatest_need = -INFINITY;
    for (struct split_board *board = scheduler->split_boards; board; board = board->next) {
        if (!split_board_has_work(board, scheduler->config))
            continue;
        double need = board->seconds / (double)(board->tasks_out + 1);
        if (need > greatest_need) {
            greatest_need = need;
            found = board;
        }
    }
    return found;
}

static uint64_t tasks_held(const struct scheduler *scheduler, int worker)
{
    return scheduler->workers[worker].assigned - scheduler->workers[worker].reported;
}

// In order of preference: packing, since it frees disk and feeds the output; a split board that
// has no worker; a block; an overdue board; a share of a board that others are on.
static bool deal(struct scheduler *scheduler, int worker, struct error *error)
{
    if (!deal_pack(scheduler, worker, error))
        return false;
    if (tasks_held(scheduler, worker))
        return true;
    struct split_board *last_board = scheduler->workers[worker].last_board;
    struct split_board *board = board_without_worker(scheduler, last_board);
    if (board)
        return deal_subtrees(scheduler, worker, board, error);
    if (!deal_block(scheduler, worker, next_block(scheduler), error))
        return false;
    if (tasks_held(scheduler, worker))
        return true;
    board = overdue_board(scheduler, last_board);
    board = board ? board : board_to_help(scheduler, last_board);
    return !board || deal_subtrees(scheduler, worker, board, error);
}

// Shared subtrees are never dealt ahead: they would wait while other workers search what comes
// later.
bool deal_ahead(struct scheduler *scheduler, int worker, struct error *error)
{
    const struct worker_state *state = &scheduler->workers[worker];
    if (!scheduler->engine_splits || scheduler->idle_count || tasks_held(scheduler, worker) != 1 ||
        state->tasks[state->reported % TASKS_PER_WORKER].board)
        return true;
    if (!deal_pack(scheduler, worker, error))
        return false;
    // A block of one board means that boards are slow. The worker's present board will then likely
    // be split, and it should be free to go on with that.
    struct block_size size = next_block(scheduler);
    if (size.boards == 1 || tasks_held(scheduler, worker) > 1)
        return true;
    struct split_board *board = board_without_worker(scheduler, state->last_board);
    return board ? deal_subtrees(scheduler, worker, board, error)
                 : deal_block(scheduler, worker, size, error);
}

bool deal_to_idle_workers(struct scheduler *scheduler, struct error *error)
{
    int were_idle = scheduler->idle_count;
    for (; scheduler->idle_count; scheduler->idle_count--) {
        int worker = scheduler->idle[scheduler->idle_count - 1];
        if (!deal(scheduler, worker, error))
            return false;
        if (!tasks_held(scheduler, worker))
            return true;
    }
    for (int place = 0; place < were_idle; place++)
        if (!deal_ahead(scheduler, scheduler->idle[place], error))
            return false;
    return true;
}
