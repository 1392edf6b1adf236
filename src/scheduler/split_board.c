#include "scheduler/split_board.h"

#include <stdlib.h>
#include <string.h>

enum { NO_ROUND = -1 };

// More than a worker has slices in an iteration, unless those are as long as slices get.
enum { MARKS_PER_WORKER = 512 };

static const struct work_list *work_list_of(const struct split_board *board, int round)
{
    return round ? &board->rounds[round].early : &board->search.work_list;
}

static struct work_list *work_list_to_change(struct split_board *board, int round)
{
    return round ? &board->rounds[round].early : &board->search.work_list;
}

static int round_of(const struct split_board *board, struct slice slice)
{
    for (int round = 0; round < board->round_count; round++)
        if (board->rounds[round].serial == slice.round)
            return round;
    return NO_ROUND;
}

static void add_round(struct split_board *board, double root_seconds)
{
    board->rounds[board->round_count++] = (struct round){board->rounds_begun++, root_seconds, {0}};
}

static void keep_rounds(struct split_board *board, int count)
{
    while (board->round_count > count)
        work_list_free(&board->rounds[--board->round_count].early);
}

struct split_board *split_board_create(struct cursor search, const struct search_config *config)
{
    struct split_board *board = calloc(1, sizeof *board);
    if (!board || !board_search_decode(search, config, &board->search)) {
        split_board_destroy(board);
        return NULL;
    }
    board->seconds =
        answer_effort(&board->search.answer).seconds + board->search.work_list.effort.seconds;
    board->growth = likely_growth(&board->search.answer);
    board->lacks_marks = board->search.work_list.effort.expanded > 0;
    add_round(board, expected_root_seconds(&board->search, board->growth));
    return board;
}

void split_board_destroy(struct split_board *board)
{
    if (!board)
        return;
    keep_rounds(board, 0);
    board_search_free(&board->search);
    bytes_free(&board->last_marks);
    bytes_free(&board->cuts);
    free(board);
}

/** The likely bound of a further round, or COST_NONE if there should be none. */
static int64_t guess_next_bound(const struct split_board *board, const struct search_config *config)
{
    int last = board->round_count - 1;
    const struct work_list *work_list = work_list_of(board, last);
    const struct answer *answer = &board->search.answer;
    size_t complete = answer_iteration_count(answer);
    if (board->round_count == MOST_ROUNDS || board->search.subproblem != MAIN_PROBLEM ||
        work_list->cost != COST_NONE)
        return COST_NONE;
    if (work_list->overflow != COST_NONE)
        return rule_next_bound(&config->rule, work_list->bound, work_list->overflow);
    if (!last && !complete)
        return COST_NONE;
    int64_t before =
        last ? work_list_of(board, last - 1)->bound : answer_iterations(answer)[complete - 1].bound;
    return work_list->bound + (work_list->bound - before);
}

static int first_round_waiting(const struct split_board *board)
{
    for (int round = 0; round < board->round_count; round++)
        if (work_list_has_waiting(work_list_of(board, round)))
            return round;
    return NO_ROUND;
}

bool split_board_can_lend(const struct split_board *board, const struct search_config *config)
{
    return !board->out_of_time && board->round_count &&
           (first_round_waiting(board) != NO_ROUND || guess_next_bound(board, config) != COST_NONE);
}

static struct slice_pace pace_of(const struct split_board *board,
                                 const struct search_config *config, int round,
                                 struct workforce workforce)
{
    return pace_slices(&(struct slice_outlook){
        work_list_of(board, round), board->rounds[round].root_seconds, board->seconds,
        guess_next_bound(board, config) != COST_NONE, workforce});
}

bool split_board_has_plenty(const struct split_board *board, const struct search_config *config,
                            struct workforce workforce)
{
    int round = first_round_waiting(board);
    return !board->out_of_time && round != NO_ROUND &&
           pace_of(board, config, round, workforce).has_plenty;
}

// The floor is that of the last round: all that is proved so far.
static bool begin_round(struct split_board *board, int64_t bound)
{
    const struct work_list *last = work_list_of(board, board->round_count - 1);
    add_round(board, board->growth * board->rounds[board->round_count - 1].root_seconds);
    return work_list_begin(work_list_to_change(board, board->round_count - 1), last->frontier_size,
                           bound, last->floor, last->branch_and_bound);
}

/** NO_ROUND when memory runs out. */
static int round_to_lend_from(struct split_board *board, const struct search_config *config)
{
    int round = first_round_waiting(board);
    if (round == NO_ROUND && begin_round(board, guess_next_bound(board, config)))
        return board->round_count - 1;
    return round;
}

/** For the work that waits first, by the latest iteration that has marks for `seconds` of it. Those
 *  of a round reach as far as it is searched without a gap. */
static struct forecast forecast_of(const struct split_board *board, int round, double seconds)
{
    const struct work_list *work_list = work_list_of(board, round);
    uint32_t root = work_list->first_waiting->first_root;
    struct mark reached = work_list_reached(work_list);
    double growth = board->growth;
    for (int earlier = round; earlier--; growth *= board->growth) {
        const struct work_item *front = work_list_of(board, earlier)->first;
        struct forecast forecast =
            forecast_from(root, marks_in(&front->marks), front->effort, reached, growth);
        if (forecast_covers(&forecast, seconds))
            return forecast;
    }
    return forecast_from(root, marks_in(&board->last_marks), board->last_effort, reached, growth);
}

static bool lend(struct split_board *board, int round, int crew, uint64_t roots,
                 bool shares_branches, struct slice *slice, struct assignment *assignment)
{
    struct work_list *work_list = work_list_to_change(board, round);
    marks_thin(&work_list->first->marks, (size_t)crew * MARKS_PER_WORKER);
    *slice = (struct slice){board->rounds[round].serial,
                            work_list_assign(work_list, roots, shares_branches)};
    if (!slice->item)
        return false;
    board->lent++;
    *assignment = work_list_assignment(work_list, &board->search.query, slice->item);
    return true;
}

bool split_board_lend(struct split_board *board, const struct search_config *config,
                      struct workforce workforce, struct slice *slice, struct task *task)
{
    int round = round_to_lend_from(board, config);
    if (round == NO_ROUND)
        return false;
    const struct work_item *item = work_list_of(board, round)->first_waiting;
    struct slice_pace pace = pace_of(board, config, round, workforce);
    struct forecast forecast = forecast_of(board, round, pace.aim);
    struct slice_plan plan = plan_slice(pace, item, plan_cut(pace, &forecast, item->first_root));
    *task = (struct task){TASK_SUBTREES, .time_slice = plan.time_slice};
    return lend(board, round, workforce.crew, plan.roots, plan.shares_branches, slice,
                &task->assignment);
}

bool split_board_lend_lot(struct split_board *board, const struct search_config *config,
                          struct workforce workforce, int members, struct slice *slice,
                          struct lot *lot, int *slices)
{
    int round = round_to_lend_from(board, config);
    if (round == NO_ROUND)
        return false;
    const struct work_list *work_list = work_list_of(board, round);
    struct slice_pace pace = pace_of(board, config, round, workforce);
    struct lot_plan plan =
        plan_lot(pace, work_list->first_waiting, members,
                 forecast_of(board, round, lot_seconds(pace, members)), &board->cuts);
    *slices = plan.slices;
    *lot = (struct lot){.floor = work_list->floor,
                        .branch_and_bound = work_list->branch_and_bound,
                        .pace = plan.pace,
                        .budget = plan.budget,
                        .cuts = cursor_over(&board->cuts)};
    return lend(board, round, workforce.crew, plan.roots, false, slice, &lot->assignment);
}

/** After the board search has ended an iteration. Returns whether rounds were dropped. */
static bool follow_search(struct split_board *board)
{
    struct board_search *search = &board->search;
    struct work_list *early = &board->rounds[1].early;
    bool has_guessed = board->round_count > 1, is_split = search->stage == BOARD_SPLIT;
    board->growth = likely_growth(&search->answer);
    if (is_split && has_guessed && early->bound == search->work_list.bound) {
        early->floor = search->work_list.floor;
        work_list_free(&search->work_list);
        search->work_list = *early;
        *early = (struct work_list){0};
        memmove(board->rounds, board->rounds + 1,
                (size_t)--board->round_count * sizeof(struct round));
        return false;
    }
    keep_rounds(board, 0);
    if (is_split)
        add_round(board, expected_root_seconds(search, board->growth));
    return has_guessed;
}

/** False when memory runs out. */
static bool settle(struct split_board *board, int round, struct work_item *item, struct haul haul,
                   struct task_result *result, bool *has_solution)
{
    struct work_list *work_list = work_list_to_change(board, round);
    for (struct work_item *next; item; item = next) {
        if (!task_result_next(&haul.result, result))
            return false;
        bool has_more = cursor_has_more(&haul.result);
        next = has_more ? work_list_extend_loan(work_list, item) : NULL;
        if ((has_more && !next) ||
            !work_list_complete(work_list, item, result, strain_after(haul.made)))
            return false;
        *has_solution |= result->cost != COST_NONE;
    }
    if (*has_solution) {
        keep_rounds(board, round + 1);
        for (; round >= 0; round--)
            work_list_to_change(board, round)->drops_marks = true;
    }
    return true;
}

// Counted as lying at the slice's end, the solution makes needless only what it would in its place.
bool split_board_foresee(struct split_board *board, struct slice slice, struct haul solution,
                         struct task_result *result, bool *outdates)
{
    int round = round_of(board, slice);
    *outdates = false;
    if (round == NO_ROUND)
        return true;
    struct work_item *end = work_list_extend_loan(work_list_to_change(board, round), slice.item);
    return end && settle(board, round, end, solution, result, outdates);
}

// Without a solution, a settled work list is one work item.
static void keep_marks(struct split_board *board)
{
    struct work_item *all = board->search.work_list.first;
    bytes_free(&board->last_marks);
    board->last_marks = all->marks;
    board->last_effort = all->effort;
    all->marks = (struct bytes){0};
    struct mark end = {board->search.work_list.frontier_size, (float)all->effort.expanded};
    if (board->last_marks.size)
        bytes_put(&board->last_marks, &end, sizeof end);
    if (!board->lacks_marks)
        marks_outline(marks_in(&board->last_marks), &board->search.outline);
    board->lacks_marks = false;
}

bool split_board_take_back(struct split_board *board, const struct search_config *config,
                           struct slice slice, struct haul haul, struct task_result *result,
                           bool *outdates, struct error *error)
{
    board->lent--;
    board->seconds += haul.made.seconds;
    int round = round_of(board, slice);
    *outdates = false;
    if (round == NO_ROUND)
        return true;
    note_root_seconds(&board->rounds[round].root_seconds, work_list_of(board, round), haul.made);
    if (!settle(board, round, slice.item, haul, result, outdates))
        return error_no_memory(error);
    while (board->round_count && work_list_is_complete(&board->search.work_list)) {
        keep_marks(board);
        if (!board_search_end_iteration(&board->search, config, error))
            return false;
        *outdates |= follow_search(board);
    }
    return true;
}

bool split_board_needs(const struct split_board *board, struct slice slice)
{
    int round = round_of(board, slice);
    return !board->out_of_time && round != NO_ROUND &&
           !work_list_is_needless(work_list_of(board, round), slice.item);
}
