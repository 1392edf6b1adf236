#include "input/moves_text.h"

#include "input/tiles.h"

#include <strings.h>

#define FONTS "\\textbf \\texttt \\text \\mathbf \\mathrm"
#define JOINTS "- . * $ " FONTS " \u2013 \u2014 \uFE0F" // U+FE0F makes an emoji of an arrow
#define RIGHT_ARROWS "\u2192 \u21D2 \u27A1 \u27F6 \\rightarrow \\to >"

static const char *const words[] = {"up u", "left l", "right r", "down d"};
static const char *const arrows[] = {"\u2191 \u21D1 \u2B06 \\uparrow ^",
                                     "\u2190 \u21D0 \u2B05 \\leftarrow <", RIGHT_ARROWS,
                                     "\u2193 \u21D3 \u2B07 \\downarrow v"};

/** Takes off the text the first of the spellings that it starts with, in any letter case. */
static bool take_one_of(struct span *text, const char *spellings)
{
    for (size_t size; *spellings; spellings += size + (spellings[size] == ' ')) {
        size = strcspn(spellings, " ");
        if (size <= text->size && strncasecmp(spellings, text->at, size) == 0) {
            *text = span_between(text->at + size, span_end(*text));
            return true;
        }
    }
    return false;
}

/** Takes the digits that the text starts with. A number too large for any board is TILE_HUGE. */
static int take_number(struct span *text)
{
    int number = 0;
    for (; text->size && is_digit(*text->at); text->at++, text->size--)
        number = number > MAX_CELLS ? TILE_HUGE : 10 * number + *text->at - '0';
    return number;
}

bool moves_next(struct move_scan *scan, struct written_move *move)
{
    struct span *word = &scan->word;
    const char *joints = scan->in_arrows ? JOINTS : JOINTS " " RIGHT_ARROWS;
    while (!scan->is_unreadable &&
           (word->size || span_next_word(&scan->text, word, &(enum gap){0}))) {
        for (int direction = 0; direction < MOVE_COUNT; direction++)
            if (take_one_of(word, (scan->in_arrows ? arrows : words)[direction])) {
                int times = word->size && is_digit(*word->at) ? take_number(word) : 1;
                *move = (struct written_move){"ULRD"[direction], times};
                return !(scan->is_unreadable = times == 0);
            }
        if (is_digit(*word->at) && !scan->in_arrows) {
            *move = (struct written_move){0, take_number(word)};
            take_one_of(word, ".0 .");
            return !(scan->is_unreadable =
                         word->size && (is_letter(*word->at) || is_digit(*word->at)));
        }
        // A backslash that ends its word is LaTeX's space, as in "R\,D".
        scan->is_unreadable =
            !take_one_of(word, word->size == 1 && *word->at == '\\' ? "\\" : joints);
    }
    return false;
}

struct move_scan moves_scan(struct span text)
{
    struct move_scan scan = {text, SPAN_EMPTY, false, false}, letters = scan;
    scan.in_arrows = !moves_next(&letters, &(struct written_move){0});
    struct move_scan trial = scan;
    // Text without a move must be an empty list, and not "..." or "#N/A".
    bool is_empty = !span_has_words(text) && !memchr(text.at, '#', text.size);
    scan.is_unreadable = !is_empty && !moves_next(&trial, &(struct written_move){0});
    return scan;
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
