#include "input/candidates.h"

#include "input/json_rows.h"

enum { SAMPLE_FIELDS = 60000, LEAST_MEANT_CELLS = 6 };

struct trial {
    struct candidates *candidates;
    const struct row *row;
    char cut;
    struct shape wanted;
    struct sample sample;
    uint8_t values[MAX_FIELDS]; // of each field as one tile
};

static struct candidate *candidate_for(struct candidates *candidates, struct field_range range)
{
    for (struct candidate *known = candidates->all; known < candidates->all + candidates->count;
         known++)
        if (known->range.cut == range.cut && known->range.first == range.first &&
            known->range.count == range.count)
            return known;
    if (candidates->count == MOST_CANDIDATES)
        return NULL;
    candidates->all[candidates->count] = (struct candidate){.range = range};
    return &candidates->all[candidates->count++];
}

static bool holds_tile(const struct trial *trial, int field)
{
    return field < trial->row->count && trial->values[field] != TILE_NONE &&
           trial->row->fields[field].size;
}

static bool is_crowded(const struct trial *trial, struct field_range range,
                       const struct tiles *tiles)
{
    int others = 0, cells = tiles->count;
    for (int field = 0; field < range.first; field++)
        others += holds_tile(trial, field);
    for (int field = range.first + range.count; holds_tile(trial, field); field++)
        others++;
    if (range.count < cells)
        return range.cut == CUT_WORDS && range.count > 1 && others > 0;
    bool is_expected = is_square(cells) || trial->wanted.rows;
    int most_others = !is_expected ? 0 : cells < 9 ? 2 : 5;
    bool shows_rows = range.cut == CUT_WORDS && tiles_shape(tiles).rows;
    return others > most_others && !(shows_rows && others <= 3);
}

/** Which commas, bars and brackets stand between a word and the next, as a bit for each. */
static unsigned gap_after(const struct row *row, int field)
{
    static const char marks[] = ",;|/[]()";
    unsigned gap = 0;
    const char *end = field + 1 < row->count ? row->fields[field + 1].at : span_end(row->text);
    for (const char *at = span_end(row->fields[field]); at < end && *at != '#'; at++)
        gap |= strchr(marks, *at) ? 1U << (strchr(marks, *at) - marks) : 0;
    return gap;
}

/** A number or two beside each of several boards are columns, and not the rest of a board. */
static bool is_part(const struct trial *trial, struct field_range range, const struct tiles *tiles,
                    bool is_first)
{
    const struct row *row = trial->row;
    if (trial->wanted.rows || range.cut == CUT_JSON || !tiles_are_board(tiles))
        return false;
    int more = tiles_to_next_board(tiles), last = range.first + range.count - 1;
    if (range.cut == CUT_WORDS && range.count == tiles->count && tiles_row_width(tiles) > 0 &&
        last + 1 < row->count && gap_after(row, last) == gap_after(row, last - more))
        return true; // its marked rows go on
    struct span board = span_between(row->fields[range.first].at, span_end(row->fields[last]));
    return (more > 2 || (range.count > 1 && (is_first || range.count < tiles->count))) &&
           could_extend_board(row->text, board, tiles->count, more, !tiles_count_from_one(tiles));
}

static void note(const struct trial *trial, struct field_range range, const struct tiles *tiles)
{
    struct candidate *candidate = candidate_for(trial->candidates, range);
    const struct row *row = trial->row;
    if (!candidate || candidate->last_row == trial->sample.data_rows)
        return;
    candidate->last_row = trial->sample.data_rows;
    struct row_form *usual = &candidate->usual;
    bool is_first = candidate->support++ == 0;
    if (is_first) {
        candidate->first_line = row->line;
        usual->cells = tiles->count;
        candidate->is_crowded = is_crowded(trial, range, tiles);
    }
    candidate->is_part = (is_first || candidate->is_part) && is_part(trial, range, tiles, is_first);
    candidate->is_ragged |= !is_first && row->count != usual->fields;
    size_t size = tiles->count < MAX_CELLS ? (size_t)tiles->count : MAX_CELLS;
    candidate->digest = hash_bytes(candidate->digest + row->line, tiles->values, size);
    candidate->from_one += tiles_count_from_one(tiles);
    // The majority vote of Boyer and Moore.
    if (candidate->votes == 0)
        usual->fields = row->count;
    candidate->votes += row->count == usual->fields ? 1 : -1;
    int end = range.first + range.count;
    if (row->count == usual->fields && holds_tile(trial, end) &&
        trial->values[end] <= 2 * usual->cells)
        usual->numbers = row->numbers;
}

static void try_range(const struct trial *trial, int first, int count)
{
    struct field_range range = {trial->cut, first, count};
    struct tiles tiles = range_tiles(range, NULL, trial->row);
    int wanted = shape_cells(trial->wanted);
    // In "7  1,2,3,0" the first number is no cell, as it is not joined like the others.
    bool is_even = range.cut != CUT_WORDS || count < LEAST_CELLS ||
                   gap_after(trial->row, first) == gap_after(trial->row, first + count - 2);
    if (is_even && tiles_are_board(&tiles) && (!wanted || tiles.count == wanted))
        note(trial, range, &tiles);
}

static void try_ranges(const struct trial *trial, int first)
{
    // A field for the whole board, or one for each of its rows.
    int most = trial->cut == ' ' ? 1 : MAX_SIDE;
    for (int count = 1; count <= most && row_field(trial->row, first + count - 1).size > 2; count++)
        try_range(trial, first, count);
    // A field for each cell: only a run without repeats or too large a tile is worth a try.
    bool seen[TILE_NONE] = {false};
    int largest = 0;
    most = trial->cut == ' ' ? 0 : MAX_CELLS; // CUT_WORDS has found those
    for (int count = 1; count <= most && first + count <= trial->row->count; count++) {
        int value = trial->values[first + count - 1];
        if (value == TILE_NONE || seen[value])
            return;
        seen[value] = true;
        largest = value <= MAX_CELLS && value > largest ? value : largest;
        if (count >= LEAST_CELLS && largest <= count)
            try_range(trial, first, count);
    }
}

static void try_leniently(const struct trial *trial, int first)
{
    struct field_range range = {trial->cut, first, 1};
    struct tiles tiles = range_tiles(range, NULL, trial->row);
    if (tiles.count >= (trial->cut == CUT_NONE ? LEAST_CELLS - 1 : LEAST_MEANT_CELLS) &&
        (!tiles.bad_word.size || resembles_tiles(trial->row->fields[first], tiles.count)))
        note(trial, range, &tiles);
    // A field for each cell, one of which is no tile.
    int side = (int)sqrt(trial->row->count - first);
    range.count = trial->wanted.rows ? shape_cells(trial->wanted) : side * side;
    if (range.count < LEAST_MEANT_CELLS || range.count > MAX_CELLS)
        return;
    tiles = range_tiles(range, NULL, trial->row);
    if (tiles.count == range.count && tiles_lack_one(&tiles, range.count, range.count))
        note(trial, range, &tiles);
}

void candidates_add(struct candidates *candidates, struct scan scan, char cut, struct header *keys,
                    struct shape wanted, bool lenient)
{
    struct rows rows = {&scan, cut, .keys = keys};
    const struct row *row = &rows.row;
    struct trial trial = {candidates, row, cut, .wanted = wanted};
    for (int fields = 0; rows_next(&rows) && sample_takes(&trial.sample, row);) {
        bool is_cut = row->count > 1 || cut == CUT_NONE || cut == CUT_JSON;
        if (row->kind != ROW_DATA || !is_cut || (fields += row->count) > SAMPLE_FIELDS)
            continue;
        for (int field = 0; field < row->count; field++)
            trial.values[field] =
                row->fields[field].size ? tile_value(row->fields[field]) : TILE_MARK;
        for (int first = 0; first < row->count; first++)
            (lenient ? try_leniently : try_ranges)(&trial, first);
    }
    rows_close(&rows);
}
