#include "input/moves_text.h"

#include <strings.h>

#define FONTS "\\textbf \\texttt \\text \\mathbf \\mathrm"
#define JOINTS "- . * $ " FONTS " \u2013 \u2014 \uFE0F" // U+FE0F makes an emoji of an arrow
#define RIGHT_ARROWS "\u2192 \u21D2 \u27A1 \u27F6 \\rightarrow \\to >"

#define PADDING "255" // fills the rows of /moves

static const char *const words[] = {"up u", "left l", "right r", "down d"};
static const char *const arrows[] = {"\u2191 \u21D1 \u2B06 \\uparrow ^",
                                     "\u2190 \u21D0 \u2B05 \\leftarrow <", RIGHT_ARROWS,
                                     "\u2193 \u21D3 \u2B07 \\downarrow v"};

/** Takes off the text the longest of the spellings that it starts with. */
static bool take_one_of(struct span *text, const char *spellings)
{
    size_t size = span_prefix(*text, spellings);
    *text = span_after(*text, size);
    return size;
}

static int move_of_tile(struct shape shape, const struct board *board, int tile)
{
    int blank = board_blank(board), move = 0;
    for (int cell; move < MOVE_COUNT; move++)
        if ((cell = shape_neighbour(shape, blank, move)) != NO_CELL && board->tiles[cell] == tile)
            break;
    return move;
}

/** Takes one digit, so that move numbers may run together as letters do. */
static int take_move_number(struct span *word, const struct notation *notation)
{
    int number = span_take_character(word) - '0';
    return number < MOVE_COUNT ? notation_move(notation, notation->letters[number]) : MOVE_COUNT;
}

/** The move numbers before any padding. False if more than padding follows, or a number is
 *  negative: its sign would pass for a joint. */
static bool drop_padding(struct span *text)
{
    const char *padding = NULL;
    for (struct span rest = *text, word; span_next_word(&rest, &word);) {
        bool is_padding = span_is_one_of(word, PADDING " " PADDING ". " PADDING ".0");
        if ((padding && !is_padding) || (word.size > 1 && *word.at == '-' && is_digit(word.at[1])))
            return false;
        if (is_padding && !padding)
            padding = word.at;
    }
    if (padding)
        *text = span_between(text->at, padding);
    return true;
}

/** Reads on after an illegal move, since text that only starts like moves is unreadable. Unless
 * arrows are the moves, they may stand between them. */
static struct replay replay(struct span text, bool in_arrows, struct shape shape,
                            struct board *board, struct move_style style)
{
    struct replay done = {0};
    const char *joints = in_arrows ? JOINTS : JOINTS " " RIGHT_ARROWS;
    for (struct span word = SPAN_EMPTY;
         done.end != REPLAY_UNREADABLE && (word.size || span_next_word(&text, &word));) {
        int direction = 0, move = MOVE_COUNT, times = 0;
        while (direction < MOVE_COUNT &&
               !take_one_of(&word, (in_arrows ? arrows : words)[direction]))
            direction++;
        if (direction < MOVE_COUNT) {
            move = notation_move(&style.notation, "ULRD"[direction]);
            times = word.size && is_digit(*word.at) ? span_take_number(&word) : 1;
        } else if (is_digit(*word.at) && !in_arrows && style.numbers_are_moves) {
            move = take_move_number(&word, &style.notation);
            bool has_point = take_one_of(&word, ".0 .");
            times = !word.size || !(is_letter(*word.at) || (has_point && is_digit(*word.at)));
        } else if (is_digit(*word.at) && !in_arrows) {
            move = move_of_tile(shape, board, span_take_number(&word));
            take_one_of(&word, ".0 .");
            times = !word.size || !(is_letter(*word.at) || is_digit(*word.at));
        } else if (take_one_of(&word, span_is_one_of(word, "\\") ? "\\" : joints)) {
            continue; // a backslash that ends its word is LaTeX's space, as in "R\,D"
        }
        for (done.end = times ? done.end : REPLAY_UNREADABLE; !done.end && times > 0; times--) {
            int tile = move < MOVE_COUNT ? board_move(shape, board, move) : BLANK;
            done.tile_moves[tile]++;
            done.moves++;
            done.end = tile == BLANK ? REPLAY_ILLEGAL : REPLAY_NONE;
        }
    }
    return done;
}

struct replay moves_replay(struct span text, const struct record *record, const struct board *goal,
                           struct move_style style)
{
    if (style.numbers_are_moves && !drop_padding(&text))
        return (struct replay){.end = REPLAY_UNREADABLE};
    struct board board = record->board;
    struct replay done = replay(text, false, record->shape, &board, style);
    if (!done.moves)
        done = replay(text, true, record->shape, &board, style);
    // Text without a move must be an empty list, and not "..." or "#N/A".
    if (!done.moves && (span_has_words(text) || memchr(text.at, '#', text.size)))
        done.end = REPLAY_UNREADABLE;
    if (!done.end)
        done.end = board_equals(&board, goal) ? REPLAY_GOAL : REPLAY_ELSEWHERE;
    return done;
}

/** What follows the last `opening`, or NULL. */
static const char *after_last(struct span text, const char *opening)
{
    for (size_t size = strlen(opening), end = text.size; end >= size; end--)
        if (text.at[end - 1] == opening[size - 1] &&
            strncasecmp(text.at + end - size, opening, size) == 0)
            return text.at + end;
    return NULL;
}

struct span reply_answer(struct span reply)
{
    const char *end = after_last(reply, "</answer>");
    const char *start = end ? after_last(span_between(reply.at, end), "<answer>") : NULL;
    if (start)
        reply = span_between(start, end - strlen("</answer>"));
    start = after_last(reply, "\\boxed{");
    int depth = 1;
    for (const char *at = start; at && at < span_end(reply); at++)
        if ((depth += (*at == '{') - (*at == '}')) == 0) {
            reply = span_between(start, at);
            break;
        }
    struct span inner = reply;
    bool is_in_font = take_one_of(&inner, FONTS) && span_starts_with(inner, "{") &&
                      memchr(inner.at, '}', inner.size) == span_end(inner) - 1;
    return is_in_font ? span_between(inner.at + 1, span_end(inner) - 1) : reply;
}
