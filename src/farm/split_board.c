#include "farm/split_board.h"

#include <stdlib.h>
#include <string.h>

enum { NO_ROUND = -1 };

static const struct ledger *ledger_of(const struct split_board *board, int round)
{
    return round ? &board->rounds[round].early : &board->pursuit.ledger;
}

static struct ledger *ledger_to_change(struct split_board *board, int round)
{
    return (struct ledger *)ledger_of(board, round);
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
        ledger_free(&board->rounds[--board->round_count].early);
}

struct split_board *split_board_create(struct cursor pursuit, const struct terms *terms)
{
    struct split_board *board = calloc(1, sizeof *board);
    if (!board || !pursuit_decode(pursuit, terms, &board->pursuit)) {
        split_board_destroy(board);
        return NULL;
    }
    board->seconds =
        answer_effort(&board->pursuit.answer).seconds + board->pursuit.ledger.effort.seconds;
    add_round(board, expected_root_seconds(&board->pursuit));
    return board;
}

void split_board_destroy(struct split_board *board)
{
    if (!board)
        return;
    keep_rounds(board, 0);
    pursuit_free(&board->pursuit);
    free(board);
}

/** The likely bound of a further round, or COST_NONE if there should be none. */
static int64_t guess_next_bound(const struct split_board *board, const struct terms *terms)
{
    int last = board->round_count - 1;
    const struct ledger *ledger = ledger_of(board, last);
    const struct answer *answer = &board->pursuit.answer;
    size_t complete = answer_iteration_count(answer);
    if (board->round_count == MOST_ROUNDS || board->pursuit.question != OWN_QUESTION ||
        ledger->cost != COST_NONE)
        return COST_NONE;
    if (ledger->overflow != COST_NONE)
        return rule_next_bound(&terms->rule, ledger->bound, ledger->overflow);
    if (!last && !complete)
        return COST_NONE;
    int64_t before =
        last ? ledger_of(board, last - 1)->bound : answer_iterations(answer)[complete - 1].bound;
    return ledger->bound + (ledger->bound - before);
}

static int first_round_waiting(const struct split_board *board)
{
    for (int round = 0; round < board->round_count; round++)
        if (ledger_has_waiting(ledger_of(board, round)))
            return round;
    return NO_ROUND;
}

bool split_board_can_lend(const struct split_board *board, const struct terms *terms)
{
    return !board->out_of_time && board->round_count &&
           (first_round_waiting(board) != NO_ROUND || guess_next_bound(board, terms) != COST_NONE);
}

static struct slice_plan plan_for(const struct split_board *board, const struct terms *terms,
                                  int round, struct workforce workforce)
{
    return plan_slice(&(struct slice_outlook){
        ledger_of(board, round), board->rounds[round].root_seconds, board->seconds,
        guess_next_bound(board, terms) != COST_NONE, workforce});
}

bool split_board_has_plenty(const struct split_board *board, const struct terms *terms,
                            struct workforce workforce)
{
    int round = first_round_waiting(board);
    return !board->out_of_time && round != NO_ROUND &&
           plan_for(board, terms, round, workforce).plenty;
}

// The floor is that of the last round: all that is proved so far.
static bool begin_round(struct split_board *board, int64_t bound)
{
    const struct ledger *last = ledger_of(board, board->round_count - 1);
    add_round(board, USUAL_GROWTH * board->rounds[board->round_count - 1].root_seconds);
    return ledger_begin(ledger_to_change(board, board->round_count - 1), last->frontier_size, bound,
                        last->floor, last->branch_and_bound);
}

bool split_board_lend(struct split_board *board, const struct terms *terms,
                      struct workforce workforce, struct slice *slice, struct task *task)
{
    int round = first_round_waiting(board);
    if (round == NO_ROUND) {
        round = board->round_count;
        if (!begin_round(board, guess_next_bound(board, terms)))
            return false;
    }
    struct ledger *ledger = ledger_to_change(board, round);
    struct slice_plan plan = plan_for(board, terms, round, workforce);
    struct piece *piece = ledger_lend(ledger, plan.roots, plan.shares_branches);
    if (!piece)
        return false;
    board->lent++;
    *slice = (struct slice){board->rounds[round].serial, piece};
    *task = (struct task){TASK_SUBTREES, plan.allowance,
                          .assignment = {board->pursuit.query, ledger_bound_for(ledger, piece),
                                         cursor_over(&piece->subtrees)}};
    return true;
}

/** After the pursuit has ended an iteration. Returns whether rounds were dropped. */
static bool follow_pursuit(struct split_board *board)
{
    struct pursuit *pursuit = &board->pursuit;
    struct ledger *early = &board->rounds[1].early;
    bool has_guessed = board->round_count > 1, is_split = pursuit->stage == PURSUIT_SPLIT;
    if (is_split && has_guessed && early->bound == pursuit->ledger.bound) {
        early->floor = pursuit->ledger.floor;
        ledger_free(&pursuit->ledger);
        pursuit->ledger = *early;
        *early = (struct ledger){0};
        memmove(board->rounds, board->rounds + 1,
                (size_t)--board->round_count * sizeof(struct round));
        return false;
    }
    keep_rounds(board, 0);
    if (is_split)
        add_round(board, expected_root_seconds(pursuit));
    return has_guessed;
}

bool split_board_take_back(struct split_board *board, const struct terms *terms, struct slice slice,
                           const struct findings *findings, bool *outdates, struct error *error)
{
    board->lent--;
    board->seconds += findings->effort.seconds;
    int round = round_of(board, slice);
    *outdates = round != NO_ROUND && findings->cost != COST_NONE;
    if (round == NO_ROUND)
        return true;
    struct ledger *ledger = ledger_to_change(board, round);
    note_root_seconds(&board->rounds[round].root_seconds, ledger, slice.piece, findings);
    if (!ledger_settle(ledger, slice.piece, findings))
        return error_no_memory(error);
    if (*outdates)
        keep_rounds(board, round + 1);
    while (board->round_count && ledger_is_settled(&board->pursuit.ledger)) {
        if (!pursuit_end_iteration(&board->pursuit, terms, error))
            return false;
        *outdates |= follow_pursuit(board);
    }
    return true;
}

bool split_board_needs(const struct split_board *board, struct slice slice)
{
    int round = round_of(board, slice);
    return !board->out_of_time && round != NO_ROUND &&
           !ledger_is_needless(ledger_of(board, round), slice.piece);
}
