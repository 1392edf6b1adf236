#include "input/candidates.h"

#include <math.h>

enum { SAMPLE_FIELDS = 60000, LEAST_MEANT_CELLS = 6 };

struct sighting {
    struct candidates *candidates;
    const struct row *row;
    char cut;
    struct shape wanted;
    int number;                 // of the row in the sample, from 1
    uint8_t values[MAX_FIELDS]; // of each field as one tile
};

static struct candidate *candidate_for(struct candidates *candidates, struct window window)
{
    for (struct candidate *known = candidates->all; known < candidates->all + candidates->count;
         known++)
        if (known->window.cut == window.cut && known->window.first == window.first &&
            known->window.count == window.count)
            return known;
    if (candidates->count == MOST_CANDIDATES)
        return NULL;
    candidates->all[candidates->count] = (struct candidate){.window = window};
    return &candidates->all[candidates->count++];
}

// An id, a length and a few counts may stand beside a board; the rest of a larger board may not.
static bool is_crowded(const struct sighting *sighting, struct window window, int cells,
                       bool shows_rows)
{
    int first = window.first, end = first + window.count;
    while (first > 0 && sighting->values[first - 1] != TILE_NONE &&
           sighting->row->fields[first - 1].size)
        first--;
    while (end < sighting->row->count && sighting->values[end] != TILE_NONE &&
           sighting->row->fields[end].size)
        end++;
    int others = end - first - window.count;
    if (window.count < cells)
        return window.cut == CUT_WORDS && window.count > 1 && others > 0;
    int side = (int)sqrt(cells);
    bool is_expected = side * side == cells || sighting->wanted.rows;
    int most_others = !is_expected ? 0 : cells < 9 ? 2 : 5;
    bool stands_out = window.cut == CUT_WORDS && shows_rows && others <= 3;
    return others > most_others && !stands_out;
}

static void note(const struct sighting *sighting, struct window window, const struct tiles *tiles)
{
    struct candidate *candidate = candidate_for(sighting->candidates, window);
    const struct row *row = sighting->row;
    if (!candidate || candidate->last_row == sighting->number)
        return;
    candidate->last_row = sighting->number;
    if (candidate->support++ == 0) {
        candidate->first_line = row->line;
        candidate->cells = tiles->count;
        candidate->is_crowded = is_crowded(sighting, window, tiles->count, tiles_shape(tiles).rows);
    }
    size_t size = tiles->count < MAX_CELLS ? (size_t)tiles->count : MAX_CELLS;
    candidate->digest = hash_bytes(candidate->digest + row->line, tiles->values, size);
    candidate->from_one += tiles_count_from_one(tiles);
    // The majority vote of Boyer and Moore.
    if (candidate->votes == 0)
        candidate->usual_fields = row->count;
    candidate->votes += row->count == candidate->usual_fields ? 1 : -1;
}

static void try_window(const struct sighting *sighting, int first, int count)
{
    struct window window = {sighting->cut, first, count};
    struct tiles tiles;
    window_tiles(window, NULL, sighting->row, &tiles);
    int wanted = shape_cells(sighting->wanted);
    if (tiles_are_board(&tiles) && (!wanted || tiles.count == wanted))
        note(sighting, window, &tiles);
}

/** A field for each cell: only a run without repeats, and with no tile too large, is worth a try.
 */
static void try_cell_fields(const struct sighting *sighting, int first)
{
    bool seen[TILE_NONE] = {false};
    int largest = 0;
    for (int count = 1; count <= MAX_CELLS && first + count <= sighting->row->count; count++) {
        int value = sighting->values[first + count - 1];
        if (value == TILE_NONE || seen[value])
            return;
        seen[value] = true;
        largest = value <= MAX_CELLS && value > largest ? value : largest;
        if (count >= LEAST_CELLS && largest <= count)
            try_window(sighting, first, count);
    }
}

/** A field for the whole board, or one for each of its rows. */
static void try_longer_fields(const struct sighting *sighting, int first)
{
    const struct row *row = sighting->row;
    for (int count = 1; count <= MAX_SIDE && first + count <= row->count; count++) {
        if (row->fields[first + count - 1].size <= 2)
            return;
        try_window(sighting, first, count);
    }
}

static void try_leniently(const struct sighting *sighting, int first)
{
    struct window window = {sighting->cut, first, 1};
    struct tiles tiles;
    window_tiles(window, NULL, sighting->row, &tiles);
    if (tiles.count >= (sighting->cut == CUT_NONE ? LEAST_CELLS - 1 : LEAST_MEANT_CELLS) &&
        (!tiles.stray.size || resembles_tiles(sighting->row->fields[first], tiles.count)))
        note(sighting, window, &tiles);
}

void candidates_add(struct candidates *candidates, struct scan scan, char cut, struct header *keys,
                    struct shape wanted, bool lenient)
{
    struct sample sample = {.rows = {.scan = &scan, .cut = cut, .keys = keys}};
    struct row row;
    struct sighting sighting = {candidates, &row, cut, wanted, 0, {0}};
    for (int fields = 0; sample_next(&sample, &row);) {
        bool is_cut = row.count > 1 || cut == CUT_NONE || cut == CUT_JSON;
        if (row.kind != ROW_DATA || !is_cut || (fields += row.count) > SAMPLE_FIELDS)
            continue;
        for (int field = 0; field < row.count; field++)
            sighting.values[field] =
                row.fields[field].size ? tile_value(row.fields[field]) : TILE_MARK;
        sighting.number = sample.data_rows;
        for (int first = 0; first < row.count; first++) {
            if (lenient) {
                try_leniently(&sighting, first);
            } else {
                try_longer_fields(&sighting, first);
                try_cell_fields(&sighting, first);
            }
        }
    }
    rows_close(&sample.rows);
}
