#include "input/candidates.h"

#include <math.h>

enum { SAMPLE_FIELDS = 60000, LEAST_MEANT_CELLS = 6 };

struct trial {
    struct candidates *candidates;
    const struct row *row;
    char cut;
    struct shape wanted;
    int number;                 // of the row in the sample, from 1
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

// An id, a length and a few counts may stand beside a board; the rest of a larger board may not.
static bool is_crowded(const struct trial *trial, struct field_range range, int cells,
                       bool shows_rows)
{
    int first = range.first, end = first + range.count;
    while (first > 0 && trial->values[first - 1] != TILE_NONE && trial->row->fields[first - 1].size)
        first--;
    while (end < trial->row->count && trial->values[end] != TILE_NONE &&
           trial->row->fields[end].size)
        end++;
    int others = end - first - range.count;
    if (range.count < cells)
        return range.cut == CUT_WORDS && range.count > 1 && others > 0;
    int side = (int)sqrt(cells);
    bool is_expected = side * side == cells || trial->wanted.rows;
    int most_others = !is_expected ? 0 : cells < 9 ? 2 : 5;
    bool stands_out = range.cut == CUT_WORDS && shows_rows && others <= 3;
    return others > most_others && !stands_out;
}

static void note(const struct trial *trial, struct field_range range, const struct tiles *tiles)
{
    struct candidate *candidate = candidate_for(trial->candidates, range);
    const struct row *row = trial->row;
    if (!candidate || candidate->last_row == trial->number)
        return;
    candidate->last_row = trial->number;
    if (candidate->support++ == 0) {
        candidate->first_line = row->line;
        candidate->cells = tiles->count;
        candidate->is_crowded = is_crowded(trial, range, tiles->count, tiles_shape(tiles).rows);
    }
    size_t size = tiles->count < MAX_CELLS ? (size_t)tiles->count : MAX_CELLS;
    candidate->digest = hash_bytes(candidate->digest + row->line, tiles->values, size);
    candidate->from_one += tiles_count_from_one(tiles);
    // The majority vote of Boyer and Moore.
    if (candidate->votes == 0)
        candidate->usual_fields = row->count;
    candidate->votes += row->count == candidate->usual_fields ? 1 : -1;
}

static void try_range(const struct trial *trial, int first, int count)
{
    struct field_range range = {trial->cut, first, count};
    struct tiles tiles;
    range_tiles(range, NULL, trial->row, &tiles);
    int wanted = shape_cells(trial->wanted);
    if (tiles_are_board(&tiles) && (!wanted || tiles.count == wanted))
        note(trial, range, &tiles);
}

/** A field for each cell: only a run without repeats, and with no tile too large, is worth a try.
 */
static void try_cell_fields(const struct trial *trial, int first)
{
    bool seen[TILE_NONE] = {false};
    int largest = 0;
    for (int count = 1; count <= MAX_CELLS && first + count <= trial->row->count; count++) {
        int value = trial->values[first + count - 1];
        if (value == TILE_NONE || seen[value])
            return;
        seen[value] = true;
        largest = value <= MAX_CELLS && value > largest ? value : largest;
        if (count >= LEAST_CELLS && largest <= count)
            try_range(trial, first, count);
    }
}

/** A field for the whole board, or one for each of its rows. */
static void try_longer_fields(const struct trial *trial, int first)
{
    const struct row *row = trial->row;
    for (int count = 1; count <= MAX_SIDE && first + count <= row->count; count++) {
        if (row->fields[first + count - 1].size <= 2)
            return;
        try_range(trial, first, count);
    }
}

static void try_leniently(const struct trial *trial, int first)
{
    struct field_range range = {trial->cut, first, 1};
    struct tiles tiles;
    range_tiles(range, NULL, trial->row, &tiles);
    if (tiles.count >= (trial->cut == CUT_NONE ? LEAST_CELLS - 1 : LEAST_MEANT_CELLS) &&
        (!tiles.bad_word.size || resembles_tiles(trial->row->fields[first], tiles.count)))
        note(trial, range, &tiles);
}

void candidates_add(struct candidates *candidates, struct scan scan, char cut, struct header *keys,
                    struct shape wanted, bool lenient)
{
    struct sample sample = {.rows = {.scan = &scan, .cut = cut, .json.keys = keys}};
    struct row row;
    struct trial trial = {candidates, &row, cut, wanted, 0, {0}};
    for (int fields = 0; sample_next(&sample, &row);) {
        bool is_cut = row.count > 1 || cut == CUT_NONE || cut == CUT_JSON;
        if (row.kind != ROW_DATA || !is_cut || (fields += row.count) > SAMPLE_FIELDS)
            continue;
        for (int field = 0; field < row.count; field++)
            trial.values[field] =
                row.fields[field].size ? tile_value(row.fields[field]) : TILE_MARK;
        trial.number = sample.data_rows;
        for (int first = 0; first < row.count; first++) {
            if (lenient) {
                try_leniently(&trial, first);
            } else {
                try_longer_fields(&trial, first);
                try_cell_fields(&trial, first);
            }
        }
    }
    rows_close(&sample.rows);
}
