#include "input/grids.h"

#include "input/goal_text.h"

enum { EIGHT_PUZZLE_CELLS = 9 };

/** Reads a row whose blank is an empty cell of a spreadsheet or of a drawn box. */
static bool read_cells(struct span line, char separator, int width, struct tiles *tiles)
{
    struct row row;
    line_rows_next(&(struct scan){line.at, span_end(line), 1}, separator, &row);
    int edge = separator == '|' && span_starts_with(span_trim(line), "|");
    *tiles = (struct tiles){0};
    for (int cell = 0; cell < width && !tiles->comment.size; cell++) {
        struct span text = row_field(&row, edge + cell);
        tiles_add(tiles,
                  span_has_words(text) || memchr(text.at, '#', text.size) ? text : span_of("_"),
                  GAP_SPACE);
    }
    return row.count >= width + 2 * edge && tiles->count == width;
}

/** Drops the label from a first row such as "Start: 1 2 3". */
static struct span without_label(struct span line)
{
    const char *colon = memchr(line.at, ':', line.size);
    colon = colon ? colon : memchr(line.at, '=', line.size);
    struct span text = span_trim(line),
                rest = colon ? span_trim(span_between(colon + 1, span_end(line))) : SPAN_EMPTY;
    return rest.size > 2 && is_letter(*text.at) && resembles_tiles(rest, MIN_SIDE) ? rest : line;
}

/** For a line with too few words: the first other reading that fills the width, or else those. */
static struct tiles reread_line(struct span line, struct tiles tiles, int width)
{
    struct tiles other = tiles;
    if (tiles_add_comment(&other) && other.count == width && other.bad_words == 1) // as in "7 # 8"
        return other;
    for (const char *separator = ",;\t|"; tiles.count == width - 1 && *separator; separator++)
        if (read_cells(line, *separator, width, &other))
            return other;
    other = tiles_of_characters(&line, 1);
    return tiles.count == 1 && width > 2 && other.count == width && other.bad_words <= 1 ? other
                                                                                         : tiles;
}

/** Whether a line before a board is a title, a count or the size. */
static bool is_label(const struct tiles *line, struct span text, struct text_grid grid)
{
    if (line->bad_word.size && (line->count != grid.width || line->bad_words > 1 || grid.width < 3))
        return !resembles_tiles(text, grid.width) || (grid.width == 1 && line->count > 1);
    if (grid.width == 1 || line->count == 1)
        return line->count != grid.width;
    if (line->count == 2 && grid.width > 3 && grid.width == grid.height)
        return true;
    // "3 2" and "2x3" may be rows too, but "3x3" repeats a tile.
    bool may_be_row = line->count == grid.width && (grid.width != 3 || grid.height != 3);
    struct shape said = size_stated(text); // rows then columns, or width then height
    return line->count <= 3 && (!may_be_row || grid.has_size) &&
           shape_cells(said) == grid.width * grid.height &&
           (said.rows == grid.height || said.rows == grid.width);
}

enum grid_step grid_add_line(struct partial_grid *partial, struct text_grid grid,
                             const struct row *row)
{
    struct span text = without_label(row->text);
    if (row->kind != ROW_DATA &&
        !(row->kind == ROW_GOAL && text.at != row->text.at && !partial->lines)) {
        bool parts = row->kind == ROW_GOAL || (row->kind == ROW_EMPTY && !grid.is_spaced);
        return parts && partial->lines ? GRID_CUT_SHORT : GRID_IGNORED;
    }
    struct tiles line = tiles_of_words(text);
    if (line.count < grid.width)
        line = reread_line(text, line, grid.width);
    if (row->kind == ROW_GOAL && line.count != grid.width)
        return GRID_IGNORED;
    if (partial->lines == 0) {
        grid.has_size &= !partial->has_begun;
        partial->has_begun |= !line.bad_word.size && line.count > 1;
        if (is_label(&line, text, grid))
            return GRID_IGNORED;
        *partial = (struct partial_grid){.line = row->line, .has_begun = partial->has_begun};
    }
    if (!partial->is_odd && (line.bad_words || line.count != grid.width)) {
        partial->is_odd = true;
        partial->line = row->line;
        partial->odd_count = line.count;
        partial->bad_word = span_excerpt(line.bad_word);
        partial->tiles.bad_word = span_of(partial->bad_word.text);
    }
    partial->tiles.too_deep |= line.too_deep;
    for (int entry = 0; entry < line.count; entry++)
        tiles_put(&partial->tiles, entry < MAX_CELLS ? line.values[entry] : TILE_NONE,
                  entry ? GAP_SPACE : GAP_ROW);
    return ++partial->lines == grid.height ? GRID_FULL : GRID_GROWING;
}

bool grid_check(const struct partial_grid *partial, struct text_grid grid, struct error *error)
{
    if (partial->tiles.bad_word.size)
        return true; // the board's own check names the word
    bool lacks_blank = tiles_count_from_one(&partial->tiles);
    if (partial->is_odd)
        return error_refuse(error, "the board's rows have %d entries, but this one has %d%s",
                            grid.width, partial->odd_count, lacks_blank ? GAP_HINT : "");
    return partial->lines == grid.height ||
           error_refuse(error, "the board has only %d of its %d lines", partial->lines,
                        grid.height);
}

static struct grid_fit try_grid(struct scan scan, struct text_grid grid)
{
    struct partial_grid partial = {0};
    struct grid_fit fit = {.grid = grid};
    for (struct row row; line_rows_next(&scan, CUT_NONE, &row);) {
        enum grid_step step = grid_add_line(&partial, grid, &row);
        fit.lines += step == GRID_GROWING || step == GRID_FULL;
        if (step == GRID_FULL && partial.tiles.count == grid.width * grid.height &&
            tiles_are_board(&partial.tiles)) {
            fit.lines_in_boards += grid.height;
            fit.grid.has_blank |= !tiles_count_from_one(&partial.tiles);
        }
        if (step == GRID_FULL || step == GRID_CUT_SHORT)
            partial.lines = 0;
    }
    return fit;
}

/** The commonest number of tiles on a line, if a grid could have so many; else 0. */
static int usual_width(struct scan scan, bool packed)
{
    int lines[MAX_SIDE + 2] = {0}, usual = 0;
    for (struct row row; line_rows_next(&scan, CUT_NONE, &row);) {
        struct tiles tiles = packed ? tiles_of_characters(&row.text, 1) : tiles_of_words(row.text);
        if (row.kind == ROW_DATA &&
            (!tiles.bad_word.size || resembles_tiles(row.text, tiles.count)))
            lines[tiles.count <= MAX_SIDE ? tiles.count : MAX_SIDE + 1]++;
    }
    for (int width = 1; width <= MAX_SIDE + 1; width++)
        usual = lines[width] && lines[width] >= lines[usual] ? width : usual;
    return usual <= MAX_SIDE ? usual : 0;
}

// Near the goal, the top of a square is often a board of its own. So a rectangle that nobody
// asked for must explain nearly all lines.
static void try_width(struct scan scan, int width, struct shape wanted, struct grid_fit *best)
{
    for (int side = MIN_SIDE; width && side <= MAX_SIDE; side++)
        for (int form = 0; form < (width == 2 || width == 3 ? 4 : 2); form++) {
            int cells = wanted.rows ? shape_cells(wanted) : side * side;
            struct grid_fit fit =
                try_grid(scan, (struct text_grid){width, width == 1 ? cells : side, form % 2,
                                                  .has_size = form / 2});
            bool is_expected = width == 1 || side == (wanted.rows ? wanted.rows : width);
            if (fit.lines_in_boards > best->lines_in_boards &&
                (is_expected || 10 * fit.lines_in_boards > 9 * fit.lines))
                *best = fit;
        }
}

struct grid_fit grid_find(struct scan scan, struct shape wanted)
{
    struct sample sample = {0};
    struct scan rest = scan;
    scan.end = scan.at;
    for (struct row row; line_rows_next(&rest, CUT_NONE, &row) && sample_takes(&sample, &row);)
        scan.end = rest.at;
    struct grid_fit best = {0};
    int width = usual_width(scan, false);
    try_width(scan, width, wanted, &best);
    if (width == 1)
        try_width(scan, usual_width(scan, true), wanted, &best);
    if (best.lines_in_boards || width < MIN_SIDE || width == EIGHT_PUZZLE_CELLS ||
        width == shape_cells(wanted))
        return best;
    int height = wanted.columns == width ? wanted.rows : width;
    struct grid_fit meant = try_grid(scan, (struct text_grid){width, .height = height});
    return meant.lines > 1 ? meant : best;
}
