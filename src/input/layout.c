#include "input/layout.h"

#include <string.h>

void range_tiles(struct field_range range, const uint8_t *order, const struct row *row,
                 struct tiles *tiles)
{
    int count = row->count - range.first < range.count ? row->count - range.first : range.count;
    const struct span *fields = row->fields + range.first;
    if (count <= 0) {
        tiles_clear(tiles);
    } else if (order && count == range.count) {
        struct span ordered[MAX_CELLS];
        for (int place = 0; place < count; place++)
            ordered[place] = fields[order[place]];
        tiles_read(tiles, ordered, count);
    } else if (range.cut == CUT_WORDS) {
        // Read as one text, the brackets between the words still show the board's rows.
        struct span text = span_between(fields[0].at, span_end(fields[count - 1]));
        tiles_read(tiles, &text, 1);
    } else {
        tiles_read(tiles, fields, count);
    }
}

bool resembles_tiles(struct span line, int entries)
{
    int tiles = 0, others = 0;
    struct span word;
    for (enum gap gap; span_next_word(&line, &word, &gap);) {
        int digits = 0;
        for (size_t at = 0; at < word.size; at++)
            digits += is_digit(word.at[at]);
        bool is_packed = word.size + 1 >= (size_t)entries && word.size <= (size_t)entries + 2 &&
                         2 * digits > entries && !memchr(word.at, '-', word.size);
        if (is_packed && tiles + others == 0 && span_trim(line).size == 0)
            return true;
        bool is_tile = tile_value(word) != TILE_NONE;
        tiles += is_tile;
        others += !is_tile;
    }
    return 2 * tiles > entries && tiles > others;
}
