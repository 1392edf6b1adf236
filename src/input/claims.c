#include "input/claims.h"

#include "input/moves_text.h"

#include <math.h>

#define COST_TOLERANCE 1e-5 // labels of real costs are printed with five or six decimals

const char *const verdict_names[VERDICTS] = {"optimal",    "longer",          "illegal",
                                             "unreadable", "misses the goal", "wrong label"};

static int move_of_tile(struct shape shape, const struct board *board, int tile)
{
    int blank = board_blank(board), move = 0;
    for (int cell; move < MOVE_COUNT; move++)
        if ((cell = shape_neighbour(shape, blank, move)) != NO_CELL && board->tiles[cell] == tile)
            break;
    return move;
}

/** Reads on after an illegal move, since text that only starts like moves is unreadable. */
static void replay(struct span text, const struct record *record, const struct board *goal,
                   struct notation notation, struct claimed *claimed)
{
    struct board board = record->board;
    struct move_scan scan = moves_scan(text);
    bool legal = true;
    for (struct written_move written; moves_next(&scan, &written);) {
        int move = written.letter ? notation_move(&notation, written.letter)
                                  : move_of_tile(record->shape, &board, written.number);
        for (int times = written.letter ? written.number : 1; legal && times > 0; times--) {
            int tile = move < MOVE_COUNT ? board_move(record->shape, &board, move) : BLANK;
            claimed->tile_moves[tile]++;
            claimed->moves++;
            legal = tile != BLANK;
        }
    }
    claimed->end = scan.is_unreadable           ? REPLAY_UNREADABLE
                   : !legal                     ? REPLAY_ILLEGAL
                   : board_equals(&board, goal) ? REPLAY_GOAL
                                                : REPLAY_ELSEWHERE;
}

static enum replay_end end_of(struct span text, const struct record *record,
                              const struct board *goal, struct notation notation)
{
    struct claimed trial = {0};
    replay(text, record, goal, notation, &trial);
    return trial.end;
}

/** False if the record has had its moves already. */
static bool read_moves(struct span text, const struct record *record, const struct board *goal,
                       struct notation notation, struct claimed *claimed)
{
    if (claimed->end != REPLAY_NONE) {
        bool is_unreadable = end_of(text, record, goal, notation) == REPLAY_UNREADABLE;
        claimed->is_unreadable |= is_unreadable;
        return is_unreadable || claimed->end == REPLAY_UNREADABLE;
    }
    replay(text, record, goal, notation, claimed);
    claimed->is_unreadable |= claimed->end == REPLAY_UNREADABLE;
    notation.of_tile = !notation.of_tile;
    claimed->fits_other_mover =
        claimed->end != REPLAY_GOAL && end_of(text, record, goal, notation) == REPLAY_GOAL;
    return true;
}

static bool read_label(const struct claim *claim, struct span text, double *number)
{
    struct excerpt pointed = span_excerpt(text);
    char *comma = strchr(pointed.text, ',');
    if (comma && claim_is_for_numbers(claim))
        *comma = '.';
    return span_number(span_of(pointed.text), number);
}

/** Drops white space, emphasis, and the end of a list that the whole row is, as in ["123456708",
 * 1]. */
static struct span bare(struct span text)
{
    while (text.size && strchr(" \t\r\n*$", *text.at))
        text = span_between(text.at + 1, span_end(text));
    const char *ends = text.size && strchr("[({", *text.at) ? " \t\r\n*$" : " \t\r\n*$])";
    while (text.size && strchr(ends, span_end(text)[-1]))
        text.size--;
    return span_trim(text);
}

/** Only the last sentence counts, as a reply may weigh that and go on to give moves. */
static bool says_unsolvable(struct span text)
{
    struct span last = text;
    for (const char *at = text.at; at + 1 < span_end(text); at++)
        if (strchr(".?!:\n", *at) && (*at == '\n' || at[1] == ' '))
            last = span_between(at + 1, span_end(text));
    return span_is_one_of(text, "-1 -1.0 impossible inf false") ||
           span_mentions(last, "unsolvable") || span_mentions(last, "no solution") ||
           span_mentions(last, "not solvable");
}

bool claims_read(const struct record *record, const struct board *goal,
                 const struct notation *notation, struct claimed *claimed, struct error *error)
{
    *claimed = (struct claimed){.length = NAN, .cost = NAN};
    for (const struct claim *claim = record->claims; claim < record->claims + record->claim_count;
         claim++) {
        struct span text = bare(reply_answer(claim->text));
        bool is_cost = claim->kind == CLAIM_COST || claim->kind == CLAIM_LABEL;
        double number, *label = is_cost ? &claimed->cost : &claimed->length;
        // Where moves are the tiles that slide, one move looks like a length.
        bool is_number =
            read_label(claim, text, &number) &&
            !(claim->kind == CLAIM_MOVES && end_of(text, record, goal, *notation) == REPLAY_GOAL);
        if (claim->lacks_answer)
            claimed->is_unreadable = true;
        else if (says_unsolvable(text))
            claimed->says_unsolvable = true;
        else if (!text.size || span_is_one_of(text, "none null nan n/a na -"))
            claimed->says_nothing = true;
        else if (!is_number && claim->kind == CLAIM_LABEL && record->claim_count > 1)
            continue; // such as "easy"
        else if (is_number ? !isnan(*label) : !read_moves(text, record, goal, *notation, claimed))
            return error_refuse(error,
                                "two fields could be the answer; choose one with --answer-column");
        else if (is_number)
            *label = number;
    }
    return true;
}

static bool labels_agree(const struct claimed *claimed, const struct puzzle *puzzle, double optimum)
{
    if (fabs(claimed->cost - optimum) > COST_TOLERANCE)
        return false;
    if (claimed->end != REPLAY_NONE)
        return isnan(claimed->length) || claimed->length == (double)claimed->moves;
    // The cheapest solutions need not share a length, so a lone number must be the cost.
    bool is_telling = puzzle_has_unit_costs(puzzle) || isnan(claimed->cost);
    return !is_telling || !(fabs(claimed->length - optimum) > COST_TOLERANCE);
}

enum verdict claims_judge(const struct claimed *claimed, const struct puzzle *puzzle,
                          const struct answer *optimum, double *claimed_cost)
{
    double paid = 0, scale = (double)puzzle->cost_scale;
    for (int tile = 1; tile < shape_cells(puzzle->shape); tile++)
        paid += (double)claimed->tile_moves[tile] * (double)puzzle->tile_cost[tile];
    bool prefers_cost =
        isnan(claimed->length) || (!puzzle_has_unit_costs(puzzle) && !isnan(claimed->cost));
    double label = prefers_cost ? claimed->cost : claimed->length;
    bool has_moves = claimed->end == REPLAY_GOAL || claimed->end == REPLAY_ELSEWHERE;
    bool is_withheld = claimed->is_unreadable || claimed->says_unsolvable ||
                       (claimed->says_nothing && optimum->cost > 0);
    *claimed_cost = is_withheld ? NAN : has_moves ? paid / scale : label;
    if (claimed->is_unreadable)
        return VERDICT_UNREADABLE;
    if (claimed->end == REPLAY_ILLEGAL)
        return VERDICT_ILLEGAL;
    if (optimum->status == ANSWER_UNSOLVABLE)
        return claimed->moves ? VERDICT_MISSES
               : isnan(label) ? VERDICT_OPTIMAL
                              : VERDICT_WRONG_LABEL;
    if (claimed->says_unsolvable)
        return VERDICT_WRONG_LABEL;
    if (claimed->end == REPLAY_ELSEWHERE || (claimed->says_nothing && optimum->cost > 0))
        return VERDICT_MISSES;
    if (paid > (double)optimum->cost)
        return VERDICT_LONGER;
    return labels_agree(claimed, puzzle, (double)optimum->cost / scale) ? VERDICT_OPTIMAL
                                                                        : VERDICT_WRONG_LABEL;
}
