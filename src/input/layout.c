#include "input/layout.h"

struct tiles range_tiles(struct field_range range, const uint8_t *order, const struct row *row)
{
    int count = row->count - range.first < range.count ? row->count - range.first : range.count;
    const struct span *fields = row->fields + range.first;
    struct span taken[MAX_CELLS];
    if (order && count == range.count) {
        for (int place = 0; place < count; place++)
            taken[place] = fields[order[place]];
        return tiles_of_fields(taken, count);
    }
    if (range.cut != CUT_WORDS || count <= 0)
        return tiles_of_fields(fields, count);
    // Read as one text, the brackets between the words still show the board's rows.
    *taken = span_between(fields[0].at, span_end(fields[count - 1]));
    return tiles_of_fields(taken, 1);
}

bool resembles_tiles(struct span line, int entries)
{
    struct span text = span_trim(line);
    int marks = 0, spare = (int)text.size - entries;
    for (size_t at = 0; spare <= 2 && at < text.size; at++)
        marks += strchr("-/.:", text.at[at]) ? 1 : strchr(" \t,;", text.at[at]) ? 2 : 0;
    if (spare >= -1 && spare <= 2 && marks < 2 && 2 * span_digits(text) > entries)
        return true; // a character for each tile, and no date
    struct tiles tiles = tiles_of_words(line);
    if (2 * tiles.count <= entries) // its comment may start at a faulty tile
        tiles_add_comment(&tiles);
    int others = 0;
    for (int at = 0; at < tiles.count && at < MAX_CELLS; at++)
        others += tiles.values[at] == TILE_NONE;
    return 2 * (tiles.count - others) > entries && tiles.count > 2 * others;
}

bool comment_could_be_tiles(struct span line, int entries, int cells)
{
    if (2 * span_digits(line) < entries - 1 || *span_trim(line).at == '/' ||
        row_without_comment_sign(line).at == line.at)
        return false;
    struct tiles tiles = {.comment = span_trim(line)};
    if (tiles.comment.size == (size_t)cells && entries == cells) // a character for each tile
        return resembles_tiles(span_between(tiles.comment.at + 1, span_end(tiles.comment)), cells);
    if (!tiles_add_comment(&tiles) || !tiles_lack_one(&tiles, entries, cells))
        return false;
    bool is_set_aside =
        tiles_lack_one(&tiles, entries + 1, cells) && *span_end(tiles.bad_word) == ' ';
    return !is_set_aside && (entries == cells || tiles.count == entries);
}
