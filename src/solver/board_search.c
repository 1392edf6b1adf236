#include "solver/board_search.h"

#include <inttypes.h>

static void drop_unfinished_iteration(struct answer *answer)
{
    size_t count = answer_iteration_count(answer);
    if (count && !answer_iterations(answer)[count - 1].complete)
        answer->iterations.size -= sizeof(struct iteration);
}

// A first move is optimal if the rest can be done for what it leaves of the optimal cost.
// False if the move is off the board or too dear by itself.
static bool pose(struct pursuit *pursuit, const struct puzzle *puzzle, int question)
{
    pursuit->question = question;
    pursuit->query = (struct query){pursuit->answer.board, COST_NONE};
    if (question == OWN_QUESTION)
        return true;
    int tile = board_move(puzzle->shape, &pursuit->query.board, question);
    pursuit->query.ceiling = pursuit->answer.cost - puzzle->tile_cost[tile];
    return tile != BLANK && pursuit->query.ceiling >= 0;
}

static void pose_next_question(struct pursuit *pursuit, const struct puzzle *puzzle)
{
    ledger_free(&pursuit->ledger);
    pursuit->stage = PURSUIT_DONE;
    if (!pursuit->wants_first_moves)
        return;
    int first = pursuit->question == OWN_QUESTION ? 0 : pursuit->question + 1;
    for (int move = first; move < MOVE_COUNT; move++)
        if (!(pursuit->answer.first_moves >> move & 1) && pose(pursuit, puzzle, move)) {
            pursuit->stage = PURSUIT_TO_OPEN;
            return;
        }
}

void pursuit_begin(struct pursuit *pursuit, const struct terms *terms, bool wants_first_moves)
{
    struct answer *answer = &pursuit->answer;
    ledger_free(&pursuit->ledger);
    drop_unfinished_iteration(answer);
    pursuit->wants_first_moves = wants_first_moves;
    pursuit->spent = 0;
    pursuit->stage = PURSUIT_TO_OPEN;
    pose(pursuit, &terms->puzzle, OWN_QUESTION);
    if (!board_reaches(terms->puzzle.shape, &answer->board, &terms->puzzle.goal)) {
        answer->status = ANSWER_UNSOLVABLE;
        answer->lower_bound = answer->estimate = COST_NONE;
        pursuit->stage = PURSUIT_DONE;
    }
}

void pursuit_free(struct pursuit *pursuit)
{
    answer_free(&pursuit->answer);
    bytes_free(&pursuit->outline);
    ledger_free(&pursuit->ledger);
}

static bool report_defect(const struct pursuit *pursuit, const char *what, struct error *error)
{
    return error_fail(error,
                      "board %" PRIu64 ": %s, so it was not recorded; check the tables with "
                      "'tilestar tables verify'",
                      pursuit->answer.number + 1, what);
}

static bool accept_solution(struct pursuit *pursuit, const struct puzzle *puzzle,
                            const uint8_t *moves, size_t length, struct error *error)
{
    struct answer *answer = &pursuit->answer;
    int64_t cost = puzzle_replay(puzzle, &pursuit->query.board, moves, length);
    if (cost == COST_NONE)
        return report_defect(pursuit, "a solution does not reach the goal", error);
    bool own = pursuit->question == OWN_QUESTION;
    if (cost < (own ? answer->lower_bound : pursuit->query.ceiling))
        return report_defect(pursuit, "a solution costs less than was proved possible", error);
    if (length > MAX_SOLUTION_LENGTH)
        return error_fail(error, "board %" PRIu64 ": its solution has over %d moves",
                          answer->number + 1, MAX_SOLUTION_LENGTH);
    if (own) {
        answer->cost = cost;
        answer->status = cost == answer->lower_bound ? ANSWER_SOLVED : ANSWER_BOUNDED;
        bytes_put(&answer->moves, moves, length);
        if (pursuit->wants_first_moves && length)
            answer->first_moves = (uint8_t)(1 << moves[0]);
    } else if (cost == pursuit->query.ceiling) {
        answer->first_moves |= 1 << pursuit->question;
    }
    pose_next_question(pursuit, puzzle);
    return !answer_failed(answer) || error_no_memory(error);
}

static bool begin_iteration(struct pursuit *pursuit, const struct terms *terms,
                            uint32_t frontier_size, int64_t bound, int64_t floor,
                            struct error *error)
{
    pursuit->stage = PURSUIT_SPLIT;
    return ledger_begin(&pursuit->ledger, frontier_size, bound, floor,
                        terms->rule.branch_and_bound) ||
           error_no_memory(error);
}

// The bound that follows the answer's last complete iteration.
static int64_t next_own_bound(const struct answer *answer, const struct deepening_rule *rule)
{
    size_t count = answer_iteration_count(answer);
    if (!count)
        return answer->lower_bound;
    return rule_next_bound(rule, answer_iterations(answer)[count - 1].bound, answer->lower_bound);
}

static void log_iteration(struct pursuit *pursuit, const struct deepening_rule *rule, bool complete)
{
    const struct ledger *ledger = &pursuit->ledger;
    struct effort effort = ledger->effort;
    if (rule->sequential_counts && !ledger->branch_and_bound) {
        effort = ledger_effort_before_solution(ledger);
        effort.seconds = ledger->effort.seconds;
    }
    answer_add_iteration(&pursuit->answer, (struct iteration){ledger->bound, effort, complete});
}

bool pursuit_end_iteration(struct pursuit *pursuit, const struct terms *terms, struct error *error)
{
    struct ledger *ledger = &pursuit->ledger;
    struct answer *answer = &pursuit->answer;
    bool own = pursuit->question == OWN_QUESTION;
    if (own)
        log_iteration(pursuit, &terms->rule, ledger->cost == COST_NONE);
    if (ledger->cost != COST_NONE) {
        if (own && ledger->branch_and_bound)
            answer->lower_bound = ledger->cost;
        return accept_solution(pursuit, &terms->puzzle, ledger->moves.data, ledger->moves.size,
                               error);
    }
    if (!own) {
        pose_next_question(pursuit, &terms->puzzle);
        return true;
    }
    if (ledger->overflow == COST_NONE || ledger->overflow <= ledger->bound)
        return report_defect(pursuit, "an iteration gave no next bound", error);
    answer->lower_bound = ledger->overflow;
    int64_t bound = rule_next_bound(&terms->rule, ledger->bound, ledger->overflow);
    return begin_iteration(pursuit, terms, ledger->frontier_size, bound, ledger->overflow, error);
}

static bool go_on_frozen(struct pursuit *pursuit, const struct terms *terms,
                         const struct opening *opening, struct error *error)
{
    if (pursuit->ledger.frontier_size == opening->frontier_size &&
        pursuit->frontier_hash == opening->frontier_hash) {
        pursuit->stage = PURSUIT_SPLIT;
        // A checkpoint is settled if all that it had lent was needless.
        return !ledger_is_settled(&pursuit->ledger) || pursuit_end_iteration(pursuit, terms, error);
    }
    pursuit->frontier_hash = opening->frontier_hash;
    pursuit->outline.size = 0;
    // No neighbour is cheaper than its ceiling, so one iteration there settles a label.
    int64_t bound = pursuit->query.ceiling, floor = pursuit->query.ceiling;
    if (pursuit->question == OWN_QUESTION) {
        floor = pursuit->answer.lower_bound;
        bound = floor > opening->lower_bound ? next_own_bound(&pursuit->answer, &terms->rule)
                                             : opening->next_bound;
    }
    return begin_iteration(pursuit, terms, opening->frontier_size, bound, floor, error);
}

bool pursuit_opened(struct pursuit *pursuit, const struct terms *terms,
                    const struct opening *opening, struct error *error)
{
    struct answer *answer = &pursuit->answer;
    bool proves_as_much = opening->lower_bound >= answer->lower_bound;
    if (pursuit->question == OWN_QUESTION) {
        answer->estimate = opening->estimate;
        if (proves_as_much)
            answer->lower_bound = opening->lower_bound;
        if (proves_as_much || opening->outcome == OUTCOME_SOLVED) {
            answer->iterations.size = 0;
            bytes_put(&answer->iterations, opening->iterations,
                      opening->iteration_count * sizeof *opening->iterations);
        }
    }
    for (size_t i = 0; i < opening->iteration_count; i++)
        pursuit->spent += opening->iterations[i].effort.seconds;
    switch (opening->outcome) {
    case OUTCOME_SOLVED:
        return accept_solution(pursuit, &terms->puzzle, opening->moves, opening->length, error);
    case OUTCOME_ABOVE_CEILING:
        pose_next_question(pursuit, &terms->puzzle);
        return true;
    case OUTCOME_FROZEN:
        return go_on_frozen(pursuit, terms, opening, error);
    default:
        return true;
    }
}

// A board whose labels are unfinished counts as unfinished, so that a larger limit reopens it.
void pursuit_give_up(struct pursuit *pursuit, const struct terms *terms)
{
    struct answer *answer = &pursuit->answer;
    if (pursuit->stage == PURSUIT_SPLIT && pursuit->question == OWN_QUESTION)
        log_iteration(pursuit, &terms->rule, false);
    answer->status = ANSWER_LIMIT;
    answer->time_limit = terms->board_time;
    answer->cost = COST_NONE;
    answer->moves.size = 0;
    answer->first_moves = 0;
    ledger_free(&pursuit->ledger);
    pursuit->stage = PURSUIT_DONE;
}

enum { OUTLINE_FOLLOWS = 0 }; // no ledger begins so, since a frontier is never empty

static void put_outline(const struct pursuit *pursuit, struct bytes *bytes)
{
    if (!pursuit->outline.size)
        return;
    bytes_put_count(bytes, OUTLINE_FOLLOWS);
    marks_encode(marks_in(&pursuit->outline), bytes);
}

static void take_outline(struct cursor *encoded, struct pursuit *pursuit)
{
    struct cursor ahead = *encoded;
    pursuit->outline.size = 0;
    if (cursor_count(&ahead) != OUTLINE_FOLLOWS)
        return;
    marks_decode(&ahead, &pursuit->outline);
    *encoded = ahead;
}

void pursuit_encode(const struct pursuit *pursuit, const struct terms *terms, struct bytes *bytes)
{
    answer_encode(&pursuit->answer, terms->puzzle.shape, bytes);
    bytes_put_count(bytes, pursuit->stage);
    bytes_put_count(bytes, pursuit->wants_first_moves);
    bytes_put_count(bytes, (uint64_t)pursuit->question);
    bytes_put_real(bytes, pursuit->spent);
    if (pursuit->ledger.frontier_size) {
        bytes_put_count(bytes, pursuit->frontier_hash);
        put_outline(pursuit, bytes);
        ledger_encode(&pursuit->ledger, bytes);
    }
}

bool pursuit_decode(struct cursor encoded, const struct terms *terms, struct pursuit *pursuit)
{
    if (!answer_decode(&encoded, terms->puzzle.shape, &pursuit->answer))
        return false;
    pursuit->stage = (enum pursuit_stage)cursor_count_up_to(&encoded, PURSUIT_SPLIT);
    pursuit->wants_first_moves = cursor_count_up_to(&encoded, true);
    int question = (int)cursor_count_up_to(&encoded, OWN_QUESTION);
    pursuit->spent = cursor_real(&encoded);
    ledger_free(&pursuit->ledger);
    if (cursor_has_more(&encoded)) {
        pursuit->frontier_hash = cursor_count(&encoded);
        take_outline(&encoded, pursuit);
        if (!ledger_decode(&encoded, &pursuit->ledger))
            return false;
    }
    return !encoded.failed && answer_has_solution(&pursuit->answer) == (question != OWN_QUESTION) &&
           (pursuit->stage == PURSUIT_TO_OPEN || pursuit->ledger.frontier_size) &&
           pose(pursuit, &terms->puzzle, question);
}
