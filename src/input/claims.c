#include "input/claims.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define COST_TOLERANCE 1e-5 // labels of real costs are printed with five or six decimals

const char *const verdict_names[VERDICTS] = {"optimal", "longer", "illegal", "misses the goal",
                                             "wrong label"};

struct player {
    struct shape shape;
    struct board board;
    struct notation notation;
    struct claimed *claimed;
};

static bool play(struct player *player, int move)
{
    int tile = move < MOVE_COUNT ? board_move(player->shape, &player->board, move) : BLANK;
    player->claimed->tile_moves[tile]++;
    player->claimed->moves++;
    return tile != BLANK;
}

static bool play_tile(struct player *player, int tile)
{
    int blank = board_blank(&player->board), move = 0;
    for (int cell; move < MOVE_COUNT; move++)
        if ((cell = shape_neighbour(player->shape, blank, move)) != NO_CELL &&
            player->board.tiles[cell] == tile)
            break;
    return play(player, move);
}

/** Of a dash or an arrow between moves. */
static bool is_joint(char letter)
{
    return letter == '-' || letter == '>' || !is_ascii(letter);
}

static bool play_tiles(struct player *player, struct span word)
{
    for (const char *at = word.at, *end = span_end(word); at < end; at += at < end) {
        const char *start = at;
        while (at < end && !is_joint(*at))
            at++;
        if (at > start && !play_tile(player, tile_value(span_between(start, at))))
            return false;
    }
    return true;
}

static bool play_directions(struct player *player, struct span word)
{
    bool legal = true;
    for (const char *at = word.at, *end = span_end(word); legal && at < end;) {
        if (is_joint(*at) || *at == '.') {
            at++;
            continue;
        }
        const char *after = at + 1;
        for (const char *longer = after; longer <= end && longer <= at + strlen("right"); longer++)
            if (span_is_one_of(span_between(at, longer), "up down left right"))
                after = longer;
        int move = notation_move(&player->notation, (char)toupper((unsigned char)*at));
        int times = after < end && is_digit(*after) ? *after++ - '0' : 1;
        for (legal = times > 0; legal && times > 0; times--)
            legal = play(player, move);
        at = after;
    }
    return legal;
}

static void replay(struct span text, const struct record *record, const struct board *goal,
                   struct notation notation, struct claimed *claimed)
{
    struct player player = {record->shape, record->board, notation, claimed};
    bool legal = true;
    struct span word;
    for (enum gap gap; legal && span_next_word(&text, &word, &gap);)
        legal = is_digit(*word.at) ? play_tiles(&player, word) : play_directions(&player, word);
    claimed->end = !legal                              ? REPLAY_ILLEGAL
                   : board_equals(&player.board, goal) ? REPLAY_GOAL
                                                       : REPLAY_ELSEWHERE;
}

static void read_moves(struct span text, const struct record *record, const struct board *goal,
                       struct notation notation, struct claimed *claimed)
{
    replay(text, record, goal, notation, claimed);
    if (claimed->end == REPLAY_GOAL)
        return;
    struct claimed other = {0};
    notation.of_tile = !notation.of_tile;
    replay(text, record, goal, notation, &other);
    claimed->fits_other_mover = other.end == REPLAY_GOAL;
}

static bool read_label(const struct claim *claim, struct span text, double *number)
{
    struct excerpt pointed = span_excerpt(text);
    char *comma = strchr(pointed.text, ',');
    if (comma && (claim->kind == CLAIM_LENGTH || claim->kind == CLAIM_COST))
        *comma = '.';
    return span_number(span_of(pointed.text), number);
}

static bool says_unsolvable(struct span text)
{
    return span_is_one_of(text, "-1 -1.0 impossible inf false") ||
           span_mentions(text, "unsolvable") || span_mentions(text, "no solution") ||
           span_mentions(text, "not solvable");
}

/** Where moves are the tiles that slide, one move looks like a length. */
static bool is_last_move(struct span text, const struct record *record, const struct board *goal)
{
    struct claimed trial = {0};
    replay(text, record, goal, NOTATION_DEFAULT, &trial);
    return trial.end == REPLAY_GOAL;
}

bool claims_read(const struct record *record, const struct board *goal,
                 const struct notation *notation, struct claimed *claimed, struct error *error)
{
    *claimed = (struct claimed){.length = NAN, .cost = NAN};
    for (const struct claim *claim = record->claims; claim < record->claims + record->claim_count;
         claim++) {
        struct span text = span_trim(claim->text);
        double number, *label = claim->kind == CLAIM_COST ? &claimed->cost : &claimed->length;
        bool is_number = read_label(claim, text, &number) &&
                         !(claim->kind == CLAIM_MOVES && is_last_move(text, record, goal));
        if (says_unsolvable(text))
            claimed->says_unsolvable = true;
        else if (!text.size || span_is_one_of(text, "none null nan n/a na -"))
            claimed->says_nothing = true;
        else if (!is_number && claim->kind == CLAIM_COST && record->claim_count > 1)
            continue; // a label such as "easy"
        else if (is_number ? !isnan(*label) : claimed->end != REPLAY_NONE)
            return error_refuse(error,
                                "two fields could be the answer; choose one with --answer-column");
        else if (is_number)
            *label = number;
        else
            read_moves(text, record, goal, *notation, claimed);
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
    bool is_withheld = claimed->says_unsolvable || (claimed->says_nothing && optimum->cost > 0);
    *claimed_cost = is_withheld ? NAN : has_moves ? paid / scale : label;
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
