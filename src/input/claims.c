#include "input/claims.h"

#include <math.h>

#define COST_TOLERANCE 1e-5 // labels of real costs are printed with five or six decimals

const char *const verdict_names[VERDICTS] = {"optimal",    "longer",          "illegal",
                                             "unreadable", "misses the goal", "wrong label"};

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
           span_mentions(last, "unsolvable|no solution|not solvable");
}

bool claims_read(const struct record *record, const struct board *goal,
                 const struct notation *notation, struct claimed *claimed, struct error *error)
{
    *claimed = (struct claimed){.length = NAN, .cost = NAN};
    for (const struct claim *claim = record->claims; claim < record->claims + record->claim_count;
         claim++) {
        // A reply without an answer is as unreadable as "?".
        struct span text = claim->lacks_answer ? span_of("?") : bare(reply_answer(claim->text));
        bool is_cost = claim->kind == CLAIM_COST || claim->kind == CLAIM_LABEL;
        double number, *label = is_cost ? &claimed->cost : &claimed->length;
        struct excerpt pointed = span_excerpt(text);
        if (claim_is_for_numbers(claim) && strchr(pointed.text, ','))
            *strchr(pointed.text, ',') = '.';
        // Where moves are the tiles that slide, one move looks like a length.
        struct replay done = moves_replay(text, record, goal, *notation);
        bool is_number = span_number(span_of(pointed.text), &number) &&
                         !(claim->kind == CLAIM_MOVES && done.end == REPLAY_GOAL);
        if (says_unsolvable(text))
            claimed->says_unsolvable = true;
        else if (!text.size || span_is_one_of(text, NO_VALUES))
            claimed->says_nothing = true;
        else if (!is_number && claim->kind == CLAIM_LABEL && record->claim_count > 1)
            continue; // such as "easy"
        else if (is_number ? !isnan(*label) : claimed->replay.end && done.end != REPLAY_UNREADABLE)
            return error_refuse(error,
                                "two fields could be the answer; choose one with --answer-column");
        else if (is_number)
            *label = number;
        else if (done.end == REPLAY_UNREADABLE)
            claimed->is_unreadable = true;
        else {
            struct notation other = *notation;
            other.of_tile = !other.of_tile;
            claimed->replay = done;
            claimed->fits_other_mover = done.end != REPLAY_GOAL &&
                                        moves_replay(text, record, goal, other).end == REPLAY_GOAL;
        }
    }
    return true;
}

static bool labels_agree(const struct claimed *claimed, const struct puzzle *puzzle, double optimum)
{
    if (fabs(claimed->cost - optimum) > COST_TOLERANCE)
        return false;
    if (claimed->replay.end != REPLAY_NONE)
        return isnan(claimed->length) || claimed->length == (double)claimed->replay.moves;
    // The cheapest solutions need not share a length, so a lone number must be the cost.
    bool is_telling = puzzle_has_unit_costs(puzzle) || isnan(claimed->cost);
    return !is_telling || !(fabs(claimed->length - optimum) > COST_TOLERANCE);
}

enum verdict claims_judge(const struct claimed *claimed, const struct puzzle *puzzle,
                          const struct answer *optimum, double *claimed_cost)
{
    double paid = 0, scale = (double)puzzle->cost_scale;
    for (int tile = 1; tile < shape_cells(puzzle->shape); tile++)
        paid += (double)claimed->replay.tile_moves[tile] * (double)puzzle->tile_cost[tile];
    bool prefers_cost =
        isnan(claimed->length) || (!puzzle_has_unit_costs(puzzle) && !isnan(claimed->cost));
    double label = prefers_cost ? claimed->cost : claimed->length;
    bool has_moves = claimed->replay.end == REPLAY_GOAL || claimed->replay.end == REPLAY_ELSEWHERE;
    bool is_withheld = claimed->is_unreadable || claimed->says_unsolvable ||
                       (claimed->says_nothing && optimum->cost > 0);
    *claimed_cost = is_withheld ? NAN : has_moves ? paid / scale : label;
    if (claimed->is_unreadable)
        return VERDICT_UNREADABLE;
    if (claimed->replay.end == REPLAY_ILLEGAL)
        return VERDICT_ILLEGAL;
    if (optimum->status == ANSWER_UNSOLVABLE)
        return claimed->replay.moves ? VERDICT_MISSES
               : isnan(label)        ? VERDICT_OPTIMAL
                                     : VERDICT_WRONG_LABEL;
    if (claimed->says_unsolvable)
        return VERDICT_WRONG_LABEL;
    if (claimed->replay.end == REPLAY_ELSEWHERE || (claimed->says_nothing && optimum->cost > 0))
        return VERDICT_MISSES;
    if (paid > (double)optimum->cost)
        return VERDICT_LONGER;
    return labels_agree(claimed, puzzle, (double)optimum->cost / scale) ? VERDICT_OPTIMAL
                                                                        : VERDICT_WRONG_LABEL;
}
