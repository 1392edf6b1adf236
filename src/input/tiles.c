#include "input/tiles.h"

enum { HEX_CELLS = 16 };

int tile_of_number(double number)
{
    if (number > MAX_CELLS)
        return TILE_HUGE;
    if (number == -1)
        return TILE_MARK;
    return number >= 0 && number == (int)number ? (int)number : TILE_NONE;
}

static int character_value(char character)
{
    if (is_digit(character))
        return character - '0';
    int letter = is_letter(character) ? character | ' ' : character;
    if (letter == 'b' || letter == 'e')
        return letter == 'b' ? TILE_B : TILE_E;
    if (letter >= 'a' && letter <= 'f')
        return letter - 'a' + 10;
    return letter && strchr("_-x.*", letter) ? TILE_MARK : TILE_NONE;
}

int tile_value(struct span word)
{
    if (word.size == 1)
        return character_value(word.at[0]);
    if (word.size == 2 && is_digit(word.at[0]) && is_digit(word.at[1]))
        return 10 * (word.at[0] - '0') + word.at[1] - '0';
    double number;
    if (span_number(word, &number))
        return tile_of_number(number);
    bool is_mark = span_is_one_of(word, "__ -- xx .. ** blank empty null nil none nan "
                                        "\u2013 \u2014 \u22121 \u00B7 \u25A1");
    return is_mark ? TILE_MARK : TILE_NONE;
}

void tiles_put(struct tiles *tiles, int value, enum gap gap)
{
    if (tiles->count < MAX_CELLS) {
        tiles->values[tiles->count] = (uint8_t)value;
        tiles->gaps[tiles->count] = (uint8_t)gap;
    }
    tiles->count++;
}

static void put_word(struct tiles *tiles, int value, enum gap gap, struct span word)
{
    if ((value == TILE_NONE || value == TILE_HUGE) && tiles->bad_words++ == 0)
        tiles->bad_word = word;
    tiles_put(tiles, value, gap);
}

/** The first entry of a word that is no tile. Dashes join the entries of "e-7-8" and "7-_", but
 *  not those of "8-puzzle" or of a date. */
static struct span first_entry(struct span word, bool follows_dash)
{
    const char *dash = word.size > 2 ? memchr(word.at + 1, '-', word.size - 2) : NULL;
    if (!dash)
        return word;
    struct span first = span_between(word.at, dash), rest = span_between(dash + 1, span_end(word));
    bool joins = memchr(rest.at, '-', rest.size) ||
                 (tile_value(first) != TILE_NONE && tile_value(rest) != TILE_NONE);
    return follows_dash || (joins && tile_value(first) != TILE_HUGE) ? first : word;
}

// Nearly every word is a number of one or two digits, so this loop takes those itself.
void tiles_add(struct tiles *tiles, struct span text, enum gap before)
{
    const char *at = text.at, *end = span_end(text);
    enum gap gap = before;
    for (int depth = 0; at < end;) {
        if (is_digit(*at)) {
            bool two_digits = at + 1 < end && is_digit(at[1]);
            int value = two_digits ? 10 * (at[0] - '0') + at[1] - '0' : at[0] - '0';
            const char *after = at + 1 + two_digits;
            bool spaced = after == end || *after == ' ' || *after == ',' ||
                          (*after == '-' && after + 1 < end && is_digit(after[1]));
            if (spaced || gap_size(after, end)) {
                tiles_put(tiles, value, gap);
                gap = GAP_SPACE;
                at = after + (spaced && after < end);
                continue;
            }
        }
        int size = gap_size(at, end);
        if (size) {
            enum gap found = isascii(*at) ? ascii_gaps[(int)*at] : GAP_SPACE;
            depth += (*at == '[' || *at == '(' || *at == '{') - (found == GAP_ROW && depth > 0);
            tiles->too_deep |= depth > MAX_NESTING;
            gap = found > gap ? found : gap;
            at += size;
            continue;
        }
        if (*at == '#') {
            tiles->comment = span_between(at, end);
            return;
        }
        struct span rest = span_between(at, end), word;
        span_next_word(&rest, &word);
        int value = tile_value(word);
        if (value == TILE_NONE) {
            word = first_entry(word, word.at > text.at && word.at[-1] == '-');
            value = tile_value(word);
        }
        put_word(tiles, value, gap, word);
        gap = GAP_SPACE;
        at = span_end(word) + (span_end(word) < rest.at);
    }
}

bool tiles_add_comment(struct tiles *tiles)
{
    struct span comment = tiles->comment;
    if (!comment.size)
        return false;
    const char *end = comment.at + 1;
    while (end < span_end(comment) && *end != '-' && !gap_size(end, span_end(comment)))
        end++;
    if (tile_value(span_between(comment.at + 1, end)) != TILE_NONE)
        return false;
    put_word(tiles, TILE_NONE, GAP_SPACE, span_between(comment.at, end));
    tiles->comment = SPAN_EMPTY;
    end += end < span_end(comment) && *end == '-';
    tiles_add(tiles, span_between(end, span_end(comment)), GAP_SPACE);
    return true;
}

struct tiles tiles_of_words(struct span text)
{
    struct tiles tiles = {0};
    tiles_add(&tiles, text, GAP_SPACE);
    return tiles;
}

struct tiles tiles_of_characters(const struct span *fields, int count)
{
    struct tiles tiles = {.packed = true};
    for (int field = 0; field < count; field++)
        for (struct span text = fields[field], word; span_next_word(&text, &word);) {
            bool is_number = word.size > HEX_CELLS && span_prefix(word, "0x");
            struct span rest = span_after(word, is_number ? 2 : 0);
            if (is_number && rest.size == HEX_CELLS - 1) // numbers are printed without it
                tiles_put(&tiles, BLANK, GAP_NONE);
            for (enum gap gap = is_number ? GAP_NONE : GAP_ROW; rest.size; gap = GAP_NONE)
                put_word(&tiles, character_value(span_take_character(&rest)), gap, word);
        }
    return tiles;
}

bool could_extend_board(struct span text, struct span board, int cells, int more, bool has_blank)
{
    if (span_digits(text) < more - 2) // one of them is faulty, and the blank may be a mark
        return false;
    bool seen[TILE_NONE + 1] = {[BLANK] = has_blank};
    int found = 0;
    for (const char *at = text.at, *end = span_end(text); at < end; at++) {
        const char *start = at += board.size && at == board.at ? board.size : 0;
        while (at < end && (is_digit(*at) || is_letter(*at) || strchr(".+_", *at)))
            at++;
        int tile = tile_value(span_between(start, at));
        bool is_minus_one = tile == 1 && start > text.at && start[-1] == '-';
        tile = tile == TILE_MARK || is_minus_one ? BLANK : tile;
        found += !seen[tile] && tile <= MAX_CELLS &&
                 (tile == BLANK || (tile >= cells && tile <= cells + more));
        seen[tile] = true;
    }
    return found >= more - 1;
}

struct tiles tiles_of_fields(const struct span *fields, int count)
{
    struct tiles tiles = {0};
    size_t bytes = 0;
    for (int field = 0; field < count; field++) {
        bool was_valid = !tiles.bad_words;
        bytes += fields[field].size;
        if (fields[field].size == 0)
            tiles_put(&tiles, TILE_MARK, GAP_BAR);
        else if (count > 1 && *fields[field].at == '#') // a spreadsheet's #REF! is no comment
            put_word(&tiles, TILE_NONE, GAP_BAR, fields[field]);
        else
            tiles_add(&tiles, fields[field], GAP_BAR);
        if (was_valid && tiles.bad_words && count >= LEAST_CELLS)
            tiles.bad_word = fields[field]; // all of "n/a", for the message
    }
    if (!bytes)
        return (struct tiles){0};
    // In "1 2 3 0 # 5 6 7 8" the # stands where a tile should, and starts no comment.
    int more = tiles.comment.size ? tiles_to_next_board(&tiles) : 0;
    bool opens_list = more && tiles.comment.at > fields->at && tiles.comment.at[-1] == '[';
    if (opens_list || (more > 1 && could_extend_board(tiles.comment, SPAN_EMPTY, tiles.count, more,
                                                      !tiles_count_from_one(&tiles))))
        tiles_add_comment(&tiles);
    // Too few words for a board, or too large for a small one, may be its packed rows.
    if (tiles.too_deep || tiles.count > LEAST_CELLS ||
        (tiles.count == LEAST_CELLS && !tiles.bad_words))
        return tiles;
    struct tiles packed = tiles_of_characters(fields, count);
    bool is_one_word = tiles.count == 1 && packed.count > LEAST_CELLS && !packed.bad_words;
    return is_one_word || (tiles_are_board(&packed) && tiles_shape(&packed).rows) ? packed : tiles;
}

bool text_holds_board(struct span text, int least_cells)
{
    struct tiles tiles = tiles_of_fields(&text, 1);
    return tiles.count >= least_cells && tiles_are_board(&tiles);
}
