#include "solver/board_search.h"

#include <inttypes.h>
#include <string.h>

#include "beam/construction.h"
#include "solver/beam_steps.h"
#include "solver/labels.h"

static void drop_unfinished_iteration(struct answer *answer)
{
    size_t count = answer_iteration_count(answer);
    if (count && !answer_iterations(answer)[count - 1].complete)
        answer->iterations.size -= sizeof(struct iteration);
}

// Without the solution that they found, they must be run again.
static void drop_beams(struct answer *answer)
{
    size_t size = answer_beam_count(answer) * sizeof(struct iteration);
    answer->iterations.size -= size;
    if (size)
        memmove(answer->iterations.data, answer->iterations.data + size, answer->iterations.size);
}

bool board_search_pose(struct board_search *search, const struct search_config *config,
                       int subproblem)
{
    if (subproblem != MAIN_PROBLEM)
        return labels_pose(search, &config->puzzle, subproblem);
    search->subproblem = MAIN_PROBLEM;
    search->query = (struct query){
        search->answer.board, .ceiling = COST_NONE, .most_nodes = config->board_nodes,
        .wants_estimate_only = beams_go_first(&config->rule.beams, &search->answer)};
    return true;
}

static void next_subproblem(struct board_search *search, const struct search_config *config)
{
    work_list_free(&search->work_list);
    search->stage = labels_pose_next(search, &config->puzzle) ? BOARD_TO_EXPAND : BOARD_DONE;
}

void board_search_begin(struct board_search *search, const struct search_config *config,
                        enum labelling labelling)
{
    struct answer *answer = &search->answer;
    work_list_free(&search->work_list);
    drop_unfinished_iteration(answer);
    if (!answer_has_solution(answer))
        drop_beams(answer);
    answer->is_cut_short = false;
    search->labelling = labelling;
    search->spent = 0;
    search->stage = BOARD_TO_EXPAND;
    board_search_pose(search, config, MAIN_PROBLEM);
    if (!board_reaches(config->puzzle.shape, &answer->board, &config->puzzle.goal)) {
        answer->status = ANSWER_UNSOLVABLE;
        answer->lower_bound = answer->estimate = COST_NONE;
        search->stage = BOARD_DONE;
    }
}

void board_search_free(struct board_search *search)
{
    answer_free(&search->answer);
    work_list_free(&search->work_list);
}

static bool report_defect(const struct board_search *search, const char *what, struct error *error)
{
    return error_fail(error,
                      "board %" PRIu64 ": %s, so it was not recorded; check the tables with "
                      "'tilestar tables verify'",
                      search->answer.number + 1, what);
}

/** Replays a solution of the present subproblem. The answer takes one of its own, if it is its
 *  cheapest yet. */
static bool take_solution(struct board_search *search, const struct search_config *config,
                          const uint8_t *moves, size_t length, struct error *error)
{
    struct answer *answer = &search->answer;
    int64_t cost = puzzle_replay(&config->puzzle, &search->query.board, moves, length);
    if (cost == COST_NONE)
        return report_defect(search, "a solution does not reach the goal", error);
    bool own = search->subproblem == MAIN_PROBLEM;
    if (cost < (own ? answer->lower_bound : search->query.ceiling))
        return report_defect(search, "a solution costs less than was proved possible", error);
    if (length > MAX_SOLUTION_LENGTH)
        return error_fail(error, "board %" PRIu64 ": its solution has over %d moves",
                          answer->number + 1, MAX_SOLUTION_LENGTH);
    if (own && cost < answer->cost) {
        answer->cost = cost;
        answer->status = ANSWER_BOUNDED;
        answer->moves.size = 0;
        bytes_put(&answer->moves, moves, length);
        labels_begin(search);
    } else if (!own && cost == search->query.ceiling) {
        labels_mark(search);
    }
    return !answer_failed(answer) || error_no_memory(error);
}

static void end_with_solution(struct board_search *search, const struct search_config *config)
{
    struct answer *answer = &search->answer;
    answer->status = answer->cost == answer->lower_bound ? ANSWER_SOLVED : ANSWER_BOUNDED;
    next_subproblem(search, config);
}

static bool accept_solution(struct board_search *search, const struct search_config *config,
                            const uint8_t *moves, size_t length, struct error *error)
{
    if (!take_solution(search, config, moves, length, error))
        return false;
    end_with_solution(search, config);
    return true;
}

static bool begin_iteration(struct board_search *search, const struct search_config *config,
                            uint32_t frontier_size, int64_t bound, int64_t floor,
                            struct error *error)
{
    search->stage = BOARD_SPLIT;
    return work_list_begin(&search->work_list, frontier_size, bound, floor, &config->rule) ||
           error_no_memory(error);
}

// The bound that follows the answer's last complete iteration.
static int64_t next_own_bound(const struct answer *answer, const struct deepening_rule *rule)
{
    struct deepening_log log = answer_deepening(answer);
    if (!log.count)
        return answer->lower_bound;
    struct deepening_rule adapted = rule_adapted(rule, log.iterations, log.count);
    return rule_next_bound(&adapted, log.iterations[log.count - 1].bound, answer->lower_bound);
}

static void log_iteration(struct board_search *search, const struct deepening_rule *rule,
                          bool complete)
{
    const struct work_list *work_list = &search->work_list;
    struct effort effort = work_list->effort;
    if (rule->sequential_counts && !work_list->branch_and_bound) {
        effort = work_list_effort_before_solution(work_list);
        effort.seconds = work_list->effort.seconds;
    }
    // The frontier expansion may have done the first part of it.
    struct answer *answer = &search->answer;
    size_t count = answer_iteration_count(answer);
    if (count && !answer_iterations(answer)[count - 1].complete)
        effort_add(&effort, answer_iterations(answer)[count - 1].effort);
    drop_unfinished_iteration(answer);
    answer_add_iteration(answer,
                         (struct iteration){work_list->bound, effort, .complete = complete});
}

static void log_beam(struct board_search *search, bool complete)
{
    const struct work_list *work_list = &search->work_list;
    answer_add_iteration(&search->answer, (struct iteration){search->answer.cost, work_list->effort,
                                                             complete, work_list->beam_width});
}

// Beams alone promise nothing, so their best solution stands. A board whose labels are unfinished
// counts as unfinished, so that a larger limit reopens it.
static void end_at_limit(struct board_search *search, const struct search_config *config)
{
    struct answer *answer = &search->answer;
    answer->limits = (struct board_limits){config->board_time, config->board_nodes};
    answer->is_cut_short = answer_has_solution(answer) && rule_has_only_beams(&config->rule);
    if (!answer->is_cut_short) {
        answer->status = ANSWER_LIMIT;
        answer->cost = COST_NONE;
        answer->moves.size = answer->path_first_moves.size = 0;
        answer->first_moves = 0;
    }
    work_list_free(&search->work_list);
    search->stage = BOARD_DONE;
}

/** Returns whether its complete iterations have used up its nodes, and it was ended for that. */
static bool end_if_out_of_nodes(struct board_search *search, const struct search_config *config)
{
    struct answer *answer = &search->answer;
    if (!iterations_reaching(answer_iterations(answer), answer_iteration_count(answer),
                             search->query.most_nodes))
        return false;
    drop_unfinished_iteration(answer);
    end_at_limit(search, config);
    return true;
}

static bool construct_first_solution(struct board_search *search,
                                     const struct search_config *config, struct error *error)
{
    struct bytes moves = {0};
    construct_solution(config->puzzle.shape, &search->answer.board, &config->puzzle.goal, &moves);
    bool taken = moves.failed ? error_no_memory(error)
                              : take_solution(search, config, moves.data, moves.size, error);
    bytes_free(&moves);
    return taken;
}

/** Ends the board, or begins its next beam or iteration. */
static bool go_on(struct board_search *search, const struct search_config *config,
                  uint32_t frontier_size, struct error *error)
{
    struct answer *answer = &search->answer;
    const struct beam_rule *beams = &config->rule.beams;
    int64_t bound = next_own_bound(answer, &config->rule);
    uint32_t width = 0;
    if (beams->widest) {
        if (!answer_has_solution(answer) && !construct_first_solution(search, config, error))
            return false;
        width = beams_next_width(beams, answer);
        if (beams_are_certified(beams, answer) || (!width && !beams->deepens)) {
            end_with_solution(search, config);
            return true;
        }
        if (bound > beams_last_bound(beams, answer))
            bound = beams_last_bound(beams, answer);
    }
    if (end_if_out_of_nodes(search, config))
        return true;
    if (!width && beams->go_first && search->frontier_hash == NO_FRONTIER) {
        work_list_free(&search->work_list);
        search->stage = BOARD_TO_EXPAND;
        return board_search_pose(search, config, MAIN_PROBLEM);
    }
    if (!width)
        return begin_iteration(search, config, frontier_size, bound, answer->lower_bound, error);
    search->stage = BOARD_SPLIT;
    return work_list_begin_beam(&search->work_list, frontier_size, answer->cost - 1,
                                answer->lower_bound, width) ||
           error_no_memory(error);
}

static bool end_beam(struct board_search *search, const struct search_config *config,
                     struct error *error)
{
    const struct work_list *work_list = &search->work_list;
    if (work_list->cost != COST_NONE &&
        !take_solution(search, config, work_list->moves.data, work_list->moves.size, error))
        return false;
    if (work_list->overflow == COST_NONE) // it left nothing out
        search->answer.lower_bound = search->answer.cost;
    log_beam(search, true);
    return go_on(search, config, work_list->frontier_size, error);
}

// Whether a node that was too deep for the engine could lead to a solution that matters.
static bool is_inconclusive(const struct work_list *work_list)
{
    if (work_list->cost == COST_NONE)
        return work_list->overflow <= work_list->bound;
    return work_list->branch_and_bound && work_list->cost > work_list->floor &&
           work_list->overflow < work_list->cost;
}

bool board_search_end_iteration(struct board_search *search, const struct search_config *config,
                                struct error *error)
{
    struct work_list *work_list = &search->work_list;
    struct answer *answer = &search->answer;
    bool own = search->subproblem == MAIN_PROBLEM;
    if (work_list->beam_width)
        return end_beam(search, config, error);
    if (is_inconclusive(work_list)) {
        board_search_give_up(search, config);
        return true;
    }
    if (own)
        log_iteration(search, &config->rule, work_list->cost == COST_NONE);
    if (work_list->cost != COST_NONE) {
        if (own && work_list->branch_and_bound)
            answer->lower_bound = work_list->cost;
        return accept_solution(search, config, work_list->moves.data, work_list->moves.size, error);
    }
    if (!own) {
        next_subproblem(search, config);
        return true;
    }
    if (work_list->overflow == COST_NONE)
        return report_defect(search, "an iteration gave no next bound", error);
    answer->lower_bound = work_list->overflow;
    return go_on(search, config, work_list->frontier_size, error);
}

static bool split_frontier(struct board_search *search, const struct search_config *config,
                           const struct expansion *expansion, struct error *error)
{
    const struct work_list *saved = &search->work_list;
    if ((saved->frontier_size == expansion->frontier_size || saved->choice.state != CHOICE_NONE) &&
        search->frontier_hash == expansion->frontier_hash && !saved->beam_width) {
        // The node limit may have been lowered since.
        if (end_if_out_of_nodes(search, config))
            return true;
        search->stage = BOARD_SPLIT;
        // A checkpoint is complete if all its assigned items were needless.
        return !work_list_is_complete(&search->work_list) ||
               board_search_end_iteration(search, config, error);
    }
    search->frontier_hash = expansion->frontier_hash;
    // No neighbour is cheaper than its ceiling, so one iteration there decides a label.
    if (search->subproblem != MAIN_PROBLEM)
        return begin_iteration(search, config, expansion->frontier_size, search->query.ceiling,
                               search->query.ceiling, error);
    bool has_proved_more = search->answer.lower_bound > expansion->lower_bound;
    if (has_proved_more)
        drop_unfinished_iteration(&search->answer);
    if (has_proved_more || config->rule.beams.widest)
        return go_on(search, config, expansion->frontier_size, error);
    return end_if_out_of_nodes(search, config) ||
           begin_iteration(search, config, expansion->frontier_size, expansion->next_bound,
                           expansion->lower_bound, error);
}

/** What the engine would have found, had it stopped at the node limit. */
static struct expansion cut_at_node_limit(struct expansion expansion, uint64_t most_nodes)
{
    size_t kept = iterations_reaching(expansion.iterations, expansion.iteration_count, most_nodes);
    if (!kept)
        return expansion;
    if (kept < expansion.iteration_count)
        expansion.lower_bound = expansion.iterations[kept].bound;
    expansion.iteration_count = kept;
    expansion.outcome = OUTCOME_NODE_LIMIT;
    return expansion;
}

bool board_search_expanded(struct board_search *search, const struct search_config *config,
                           const struct expansion *found, struct error *error)
{
    const struct expansion cut = cut_at_node_limit(*found, search->query.most_nodes);
    const struct expansion *expansion = &cut;
    struct answer *answer = &search->answer;
    bool proves_as_much = expansion->lower_bound >= answer->lower_bound;
    if (search->subproblem == MAIN_PROBLEM) {
        answer->estimate = expansion->estimate;
        if (proves_as_much)
            answer->lower_bound = expansion->lower_bound;
        if (proves_as_much || expansion->outcome == OUTCOME_SOLVED) {
            answer->iterations.size = answer_beam_count(answer) * sizeof(struct iteration);
            bytes_put(&answer->iterations, expansion->iterations,
                      expansion->iteration_count * sizeof *expansion->iterations);
        }
    }
    for (size_t i = 0; i < expansion->iteration_count; i++)
        search->spent += expansion->iterations[i].effort.seconds;
    switch (expansion->outcome) {
    case OUTCOME_SOLVED:
        return accept_solution(search, config, expansion->moves, expansion->length, error);
    case OUTCOME_ABOVE_CEILING:
        next_subproblem(search, config);
        return true;
    case OUTCOME_FRONTIER_LIMIT:
        return split_frontier(search, config, expansion, error);
    case OUTCOME_MEMORY_LIMIT:
    case OUTCOME_NODE_LIMIT:
        board_search_give_up(search, config);
        return true;
    default:
        return true;
    }
}

void board_search_give_up(struct board_search *search, const struct search_config *config)
{
    bool is_own = search->stage == BOARD_SPLIT && search->subproblem == MAIN_PROBLEM;
    if (is_own && !search->work_list.beam_width)
        log_iteration(search, &config->rule, false);
    else if (is_own && rule_has_only_beams(&config->rule)) // else it would not be the last row
        log_beam(search, false);
    end_at_limit(search, config);
}
