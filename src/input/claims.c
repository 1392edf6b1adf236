#include "input/claims.h"

#include <math.h>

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

/** Notes which other option would have taken failed moves to the goal. */
static void try_other_styles(struct span text, const struct record *record,
                             const struct board *goal, struct move_style style,
                             struct claimed *claimed)
{
    struct move_style other_mover = style, numbered = {style.notation, true};
    other_mover.notation.of_tile = !style.notation.of_tile;
    claimed->fits_other_mover = moves_replay(text, record, goal, other_mover).end == REPLAY_GOAL;
    claimed->fits_move_numbers = !style.numbers_are_moves && !claimed->fits_other_mover &&
                                 moves_replay(text, record, goal, numbered).end == REPLAY_GOAL;
}

bool claims_read(const struct record *record, const struct board *goal, struct move_style style,
                 struct claimed *claimed, struct error *error)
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
        // Where moves are tiles or move numbers, one move looks like a length.
        struct replay done = moves_replay(text, record, goal, style);
        bool is_moves = style.numbers_are_moves
                            ? !claim_is_for_numbers(claim)
                            : claim->kind == CLAIM_MOVES && done.end == REPLAY_GOAL;
        bool is_number = span_number(span_of(pointed.text), &number) && !is_moves;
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
            claimed->replay = done;
            if (done.end != REPLAY_GOAL)
                try_other_styles(text, record, goal, style, claimed);
        }
    }
    return true;
}
