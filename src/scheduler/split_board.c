#include "scheduler/split_board.h"

#include <stdlib.h>
#include <string.h>

#include "solver/growth.h"

// Open iterations are known by their place in `iterations`.
enum { NO_PLACE = -1 };

static const struct work_list *list_at(const struct split_board *board, int place)
{
    return place ? &board->iterations[place].speculative : &board->search.work_list;
}

static struct work_list *list_to_change(struct split_board *board, int place)
{
    return place ? &board->iterations[place].speculative : &board->search.work_list;
}

static int place_of(const struct split_board *board, struct assigned_item assigned)
{
    for (int place = 0; place < board->iteration_count; place++)
        if (board->iterations[place].serial == assigned.iteration)
            return place;
    return NO_PLACE;
}

static void add_iteration(struct split_board *board, double root_seconds)
{
    board->iterations[board->iteration_count++] =
        (struct open_iteration){board->iterations_begun++, root_seconds, {0}};
}

static void add_own_iteration(struct split_board *board)
{
    add_iteration(board, likely_seconds(&board->search) / board->search.work_list.frontier_size);
}

static void keep_iterations(struct split_board *board, int count)
{
    while (board->iteration_count > count)
        work_list_free(&board->iterations[--board->iteration_count].speculative);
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
    board->has_unsaved_work = true;
    add_own_iteration(board);
    return board;
}

void split_board_destroy(struct split_board *board)
{
    if (!board)
        return;
    keep_iterations(board, 0);
    board_search_free(&board->search);
    free(board);
}

/** The likely bound of a further iteration, or COST_NONE if there should be none. */
static int64_t guess_next_bound(const struct split_board *board, const struct search_config *config)
{
    int last = board->iteration_count - 1;
    const struct work_list *list = list_at(board, last);
    struct deepening_log log = answer_deepening(&board->search.answer);
    if (board->iteration_count == MOST_OPEN_ITERATIONS ||
        board->search.subproblem != MAIN_PROBLEM || list->cost != COST_NONE)
        return COST_NONE;
    // A beam or the answer is likely to come next.
    if (config->rule.beams.widest)
        return COST_NONE;
    // A step that adapts is guessed to stay as it is.
    struct deepening_rule rule = rule_adapted(&config->rule, log.iterations, log.count);
    if (list->overflow <= list->bound) // a node was too deep, so no iteration will follow
        return COST_NONE;
    if (list->overflow != COST_NONE)
        return rule_next_bound(&rule, list->bound, list->overflow);
    if (!last && !log.count)
        return COST_NONE;
    int64_t before = last ? list_at(board, last - 1)->bound : log.iterations[log.count - 1].bound;
    return list->bound + (list->bound - before);
}

static int first_with_waiting(const struct split_board *board)
{
    for (int place = 0; place < board->iteration_count; place++)
        if (list_at(board, place)->first_waiting)
            return place;
    return NO_PLACE;
}

bool split_board_has_work(const struct split_board *board, const struct search_config *config)
{
    return !board->out_of_time && board->iteration_count &&
           (first_with_waiting(board) != NO_PLACE || guess_next_bound(board, config) != COST_NONE);
}

// Opens a speculative iteration. Its floor is that of the one before, since no more is proved yet.
static bool speculate(struct split_board *board, const struct search_config *config)
{
    int64_t bound = guess_next_bound(board, config);
    int last = board->iteration_count - 1;
    const struct work_list *before = list_at(board, last);
    add_iteration(board,
                  likely_growth(&board->search.answer) * board->iterations[last].root_seconds);
    return work_list_begin(list_to_change(board, last + 1), before->frontier_size, bound,
                           before->floor, &config->rule);
}

bool split_board_assign(struct split_board *board, const struct search_config *config,
                        struct workforce workforce, struct assigned_item *assigned,
                        struct task *task)
{
    if (first_with_waiting(board) == NO_PLACE && !speculate(board, config))
        return false;
    int place = first_with_waiting(board);
    struct open_iteration *iteration = &board->iterations[place];
    struct work_list *list = list_to_change(board, place);
    if (list->choice.state == CHOICE_MADE)
        iteration->root_seconds =
            list->choice.likely_nodes * seconds_per_node(&board->search) / list->frontier_size;
    double time_slice = size_time_slice(board->seconds, workforce);
    struct portion most =
        workforce.on_board == 1
            ? WHOLE_ITEM
            : size_subtrees(list->first_waiting, iteration->root_seconds, time_slice);
    *assigned = (struct assigned_item){iteration->serial, work_list_assign(list, most)};
    if (!assigned->item)
        return false;
    board->tasks_out++;
    *task = (struct task){TASK_SUBTREES, time_slice,
                          .assignment =
                              work_list_assignment(list, &board->search.query, assigned->item)};
    return true;
}

/** After the board's own iteration has ended: the next becomes its own if its bound was guessed
 *  right. Returns whether speculative iterations were dropped instead. */
static bool adopt_or_drop(struct split_board *board)
{
    struct board_search *search = &board->search;
    struct work_list *next = &board->iterations[1].speculative;
    bool has_guessed = board->iteration_count > 1, is_split = search->stage == BOARD_SPLIT;
    if (is_split && has_guessed && next->bound == search->work_list.bound) {
        next->floor = search->work_list.floor;
        work_list_free(&search->work_list);
        search->work_list = *next;
        *next = (struct work_list){0};
        memmove(board->iterations, board->iterations + 1,
                (size_t)--board->iteration_count * sizeof *board->iterations);
        return false;
    }
    keep_iterations(board, 0);
    if (is_split)
        add_own_iteration(board);
    return has_guessed;
}

bool split_board_complete(struct split_board *board, const struct search_config *config,
                          struct assigned_item assigned, const struct task_result *result,
                          bool *should_cancel, struct error *error)
{
    board->tasks_out--;
    board->has_unsaved_work = true;
    board->seconds += result->effort.seconds;
    int place = place_of(board, assigned);
    *should_cancel = false;
    if (place == NO_PLACE)
        return true;

    struct cutting cutting =
        size_leftovers(cursor_over(&assigned.item->subtrees), cursor_over(&result->before));
    if (!work_list_complete(list_to_change(board, place), assigned.item, result, cutting))
        return error_no_memory(error);
    if (result->cost != COST_NONE) {
        keep_iterations(board, place + 1);
        *should_cancel = true;
    }
    while (board->iteration_count && work_list_is_complete(&board->search.work_list)) {
        if (!board_search_end_iteration(&board->search, config, error))
            return false;
        *should_cancel |= adopt_or_drop(board);
    }
    return true;
}

bool split_board_needs(const struct split_board *board, struct assigned_item assigned)
{
    int place = place_of(board, assigned);
    return !board->out_of_time && place != NO_PLACE &&
           !work_list_is_needless(list_at(board, place), assigned.item);
}
