#include "scheduler/split_board.h"

#include <stdlib.h>
#include <string.h>

enum { NO_ROUND = -1 };

// More than a worker has slices in an iteration, unless those are as long as slices get.
enum { MARKS_PER_WORKER = 512 };

static const struct ledger *ledger_of(const struct split_board *board, int round)
{
    return round ? &board->rounds[round].early : &board->pursuit.ledger;
}

static struct ledger *ledger_to_change(struct split_board *board, int round)
{
    return round ? &board->rounds[round].early : &board->pursuit.ledger;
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
    board->growth = likely_growth(&board->pursuit.answer);
    board->lacks_marks = board->pursuit.ledger.effort.expanded > 0;
    add_round(board, expected_root_seconds(&board->pursuit, board->growth));
    return board;
}

void split_board_destroy(struct split_board *board)
{
    if (!board)
        return;
    keep_rounds(board, 0);
    pursuit_free(&board->pursuit);
    bytes_free(&board->last_marks);
    bytes_free(&board->cuts);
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

static struct slice_pace pace_of(const struct split_board *board, const struct terms *terms,
                                 int round, struct workforce workforce)
{
    return pace_slices(&(struct slice_outlook){
        ledger_of(board, round), board->rounds[round].root_seconds, board->seconds,
        guess_next_bound(board, terms) != COST_NONE, workforce});
}

bool split_board_has_plenty(const struct split_board *board, const struct terms *terms,
                            struct workforce workforce)
{
    int round = first_round_waiting(board);
    return !board->out_of_time && round != NO_ROUND &&
           pace_of(board, terms, round, workforce).has_plenty;
}

// The floor is that of the last round: all that is proved so far.
static bool begin_round(struct split_board *board, int64_t bound)
{
    const struct ledger *last = ledger_of(board, board->round_count - 1);
    add_round(board, board->growth * board->rounds[board->round_count - 1].root_seconds);
    return ledger_begin(ledger_to_change(board, board->round_count - 1), last->frontier_size, bound,
                        last->floor, last->branch_and_bound);
}

/** NO_ROUND when memory runs out. */
static int round_to_lend_from(struct split_board *board, const struct terms *terms)
{
    int round = first_round_waiting(board);
    if (round == NO_ROUND && begin_round(board, guess_next_bound(board, terms)))
        return board->round_count - 1;
    return round;
}

/** For the work that waits first, by the latest iteration that has marks for `seconds` of it. Those
 *  of a round reach as far as it is searched without a gap. */
static struct forecast forecast_of(const struct split_board *board, int round, double seconds)
{
    const struct ledger *ledger = ledger_of(board, round);
    uint32_t root = ledger->first_waiting->first_root;
    struct mark reached = ledger_reached(ledger);
    double growth = board->growth;
    for (int earlier = round; earlier--; growth *= board->growth) {
        const struct piece *front = ledger_of(board, earlier)->first;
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
    struct ledger *ledger = ledger_to_change(board, round);
    marks_thin(&ledger->first->marks, (size_t)crew * MARKS_PER_WORKER);
    *slice =
        (struct slice){board->rounds[round].serial, ledger_lend(ledger, roots, shares_branches)};
    if (!slice->piece)
        return false;
    board->lent++;
    *assignment = ledger_assignment(ledger, &board->pursuit.query, slice->piece);
    return true;
}

bool split_board_lend(struct split_board *board, const struct terms *terms,
                      struct workforce workforce, struct slice *slice, struct task *task)
{
    int round = round_to_lend_from(board, terms);
    if (round == NO_ROUND)
        return false;
    const struct piece *piece = ledger_of(board, round)->first_waiting;
    struct slice_pace pace = pace_of(board, terms, round, workforce);
    struct forecast forecast = forecast_of(board, round, pace.aim);
    struct slice_plan plan = plan_slice(pace, piece, plan_cut(pace, &forecast, piece->first_root));
    *task = (struct task){TASK_SUBTREES, .allowance = plan.allowance};
    return lend(board, round, workforce.crew, plan.roots, plan.shares_branches, slice,
                &task->assignment);
}

bool split_board_lend_lot(struct split_board *board, const struct terms *terms,
                          struct workforce workforce, int members, struct slice *slice,
                          struct lot *lot, int *slices)
{
    int round = round_to_lend_from(board, terms);
    if (round == NO_ROUND)
        return false;
    const struct ledger *ledger = ledger_of(board, round);
    struct slice_pace pace = pace_of(board, terms, round, workforce);
    struct lot_plan plan =
        plan_lot(pace, ledger->first_waiting, members,
                 forecast_of(board, round, lot_seconds(pace, members)), &board->cuts);
    *slices = plan.slices;
    *lot = (struct lot){.floor = ledger->floor,
                        .branch_and_bound = ledger->branch_and_bound,
                        .pace = plan.pace,
                        .budget = plan.budget,
                        .cuts = cursor_over(&board->cuts)};
    return lend(board, round, workforce.crew, plan.roots, false, slice, &lot->assignment);
}

/** After the pursuit has ended an iteration. Returns whether rounds were dropped. */
static bool follow_pursuit(struct split_board *board)
{
    struct pursuit *pursuit = &board->pursuit;
    struct ledger *early = &board->rounds[1].early;
    bool has_guessed = board->round_count > 1, is_split = pursuit->stage == PURSUIT_SPLIT;
    board->growth = likely_growth(&pursuit->answer);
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
        add_round(board, expected_root_seconds(pursuit, board->growth));
    return has_guessed;
}

/** False when memory runs out. */
static bool settle(struct split_board *board, int round, struct piece *piece, struct haul haul,
                   struct findings *findings, bool *has_solution)
{
    struct ledger *ledger = ledger_to_change(board, round);
    for (struct piece *next; piece; piece = next) {
        if (!findings_next(&haul.findings, findings))
            return false;
        bool has_more = cursor_has_more(&haul.findings);
        next = has_more ? ledger_extend_loan(ledger, piece) : NULL;
        if ((has_more && !next) || !ledger_settle(ledger, piece, findings, strain_after(haul.made)))
            return false;
        *has_solution |= findings->cost != COST_NONE;
    }
    if (*has_solution) {
        keep_rounds(board, round + 1);
        for (; round >= 0; round--)
            ledger_to_change(board, round)->drops_marks = true;
    }
    return true;
}

// Counted as lying at the slice's end, the solution makes needless only what it would in its place.
bool split_board_foresee(struct split_board *board, struct slice slice, struct haul solution,
                         struct findings *findings, bool *outdates)
{
    int round = round_of(board, slice);
    *outdates = false;
    if (round == NO_ROUND)
        return true;
    struct piece *end = ledger_extend_loan(ledger_to_change(board, round), slice.piece);
    return end && settle(board, round, end, solution, findings, outdates);
}

// Without a solution, a settled ledger is one piece.
static void keep_marks(struct split_board *board)
{
    struct piece *all = board->pursuit.ledger.first;
    bytes_free(&board->last_marks);
    board->last_marks = all->marks;
    board->last_effort = all->effort;
    all->marks = (struct bytes){0};
    struct mark end = {board->pursuit.ledger.frontier_size, (float)all->effort.expanded};
    if (board->last_marks.size)
        bytes_put(&board->last_marks, &end, sizeof end);
    if (!board->lacks_marks)
        marks_outline(marks_in(&board->last_marks), &board->pursuit.outline);
    board->lacks_marks = false;
}

bool split_board_take_back(struct split_board *board, const struct terms *terms, struct slice slice,
                           struct haul haul, struct findings *findings, bool *outdates,
                           struct error *error)
{
    board->lent--;
    board->seconds += haul.made.seconds;
    int round = round_of(board, slice);
    *outdates = false;
    if (round == NO_ROUND)
        return true;
    note_root_seconds(&board->rounds[round].root_seconds, ledger_of(board, round), haul.made);
    if (!settle(board, round, slice.piece, haul, findings, outdates))
        return error_no_memory(error);
    while (board->round_count && ledger_is_settled(&board->pursuit.ledger)) {
        keep_marks(board);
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
