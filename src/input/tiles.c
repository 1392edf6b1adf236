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

void tiles_clear(struct tiles *tiles)
{
    tiles->count = tiles->bad_words = 0;
    tiles->bad_word = tiles->comment = SPAN_EMPTY;
    tiles->too_deep = tiles->packed = false;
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
            if (spaced || (is_ascii(*after) && ascii_gaps[(int)*after])) {
                tiles_put(tiles, value, gap);
                gap = GAP_SPACE;
                at = after + (spaced && after < end);
                continue;
            }
        }
        enum gap found = is_ascii(*at) ? ascii_gaps[(int)*at] : GAP_NONE;
        if (found != GAP_NONE) {
            depth += (*at == '[' || *at == '(' || *at == '{') - (found == GAP_ROW && depth > 0);
            tiles->too_deep |= depth > MAX_NESTING;
            gap = found > gap ? found : gap;
            at++;
            continue;
        }
        struct span rest = span_between(at, end), word;
        if (!span_next_word(&rest, &word, &found)) {
            at = memchr(at, '#', (size_t)(end - at));
            tiles->comment = at ? span_between(at, end) : SPAN_EMPTY;
            return;
        }
        int value = tile_value(word);
        if (value == TILE_NONE) {
            word = first_entry(word, word.at > text.at && word.at[-1] == '-');
            value = tile_value(word);
        }
        put_word(tiles, value, found > gap ? found : gap, word);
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
    while (end < span_end(comment) && *end != '-' && !(is_ascii(*end) && ascii_gaps[(int)*end]))
        end++;
    if (tile_value(span_between(comment.at + 1, end)) != TILE_NONE)
        return false;
    put_word(tiles, TILE_NONE, GAP_SPACE, span_between(comment.at, end));
    tiles->comment = SPAN_EMPTY;
    end += end < span_end(comment) && *end == '-';
    tiles_add(tiles, span_between(end, span_end(comment)), GAP_SPACE);
    return true;
}

void tiles_add_packed(struct tiles *tiles, struct span text)
{
    struct span word;
    tiles->packed = true;
    for (enum gap gap; span_next_word(&text, &word, &gap);) {
        bool is_number = word.size > HEX_CELLS && word.at[0] == '0' && (word.at[1] | ' ') == 'x';
        size_t first = is_number ? 2 : 0;
        if (is_number && word.size - first == HEX_CELLS - 1) // numbers are printed without it
            tiles_put(tiles, BLANK, GAP_NONE);
        for (size_t at = first; at < word.size; at++)
            put_word(tiles, character_value(word.at[at]), at == 0 ? GAP_ROW : GAP_NONE, word);
    }
}

void tiles_read(struct tiles *tiles, const struct span *fields, int count)
{
    tiles_clear(tiles);
    size_t bytes = 0;
    for (int field = 0; field < count; field++) {
        bool was_valid = !tiles->bad_words;
        bytes += fields[field].size;
        if (fields[field].size == 0 && count > 1)
            tiles_put(tiles, TILE_MARK, GAP_BAR);
        else if (count > 1 && *fields[field].at == '#') // a spreadsheet's #REF! is no comment
            put_word(tiles, TILE_NONE, GAP_BAR, fields[field]);
        else
            tiles_add(tiles, fields[field], GAP_BAR);
        if (was_valid && tiles->bad_words && count >= LEAST_CELLS)
            tiles->bad_word = fields[field]; // all of "n/a", for the message
    }
    if (!bytes)
        tiles_clear(tiles);
    // In "1 2 3 0 # 5 6 7 8" the # stands where a tile should, and starts no comment.
    int more = tiles->comment.size ? tiles_to_next_board(tiles) : 0;
    bool opens_list = more && tiles->comment.at > fields->at && tiles->comment.at[-1] == '[';
    if (opens_list || (more > 1 && could_extend_board(tiles->comment, SPAN_EMPTY, tiles->count,
                                                      more, !tiles_count_from_one(tiles))))
        tiles_add_comment(tiles);
    // Too few words for a board, or too large for a small one, may be its packed rows.
    if (tiles->count > LEAST_CELLS || (tiles->count == LEAST_CELLS && tiles->bad_word.size == 0))
        return;
    struct tiles packed;
    tiles_clear(&packed);
    packed.too_deep = tiles->too_deep;
    for (int field = 0; field < count; field++)
        tiles_add_packed(&packed, fields[field]);
    bool is_one_word = tiles->count == 1 && packed.count > LEAST_CELLS && packed.bad_word.size == 0;
    if (is_one_word || (tiles_are_board(&packed) && tiles_shape(&packed).rows))
        *tiles = packed;
}

bool text_holds_board(struct span text, int least_cells)
{
    struct tiles tiles;
    tiles_read(&tiles, &text, 1);
    return tiles.count >= least_cells && tiles_are_board(&tiles);
}
