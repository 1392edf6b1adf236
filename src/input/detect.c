#include "input/detect.h"

#include "input/columns.h"
#include "input/grids.h"
#include "input/json_rows.h"

struct detector {
    struct scan scan;
    bool is_json;
    const struct layout_options *options;
    struct text_layout *layout;
    struct candidates candidates;
};

/** Finds the candidates, sets the naming of each and whether it is fit, and returns the greatest
 * support. */
static int survey(struct detector *detector, bool lenient)
{
    // Where cuts give the same boards, the earlier is taken, as it tells more fields apart.
    static const char cuts[] = {'\t', ';', ',', '|', ':', CUT_NONE, CUT_WORDS, ' '};
    struct scan scan = detector->scan;
    struct text_layout *layout = detector->layout;
    struct candidates *candidates = &detector->candidates;
    const struct layout_options *options = detector->options;
    candidates->count = 0;
    for (size_t at = 0; !detector->is_json && at < sizeof cuts; at++)
        if (!lenient || !candidates->count)
            candidates_add(candidates, scan, cuts[at], NULL, options->shape, lenient);
    if (detector->is_json || (!lenient && !candidates->count && *scan.at == '['))
        candidates_add(candidates, scan, CUT_JSON, &layout->header, options->shape, lenient);
    int most = 0;
    for (struct candidate *one = candidates->all; one < candidates->all + candidates->count;
         one++) {
        columns_find_header(layout, one, scan);
        one->naming = columns_naming(layout);
        const struct name *name = &layout->header.names[one->range.first];
        bool fixes_range = one->range.count == 1 || (name->stem && name->numbers[0] >= 0);
        bool is_whole = one->naming == NAMED_PLAINLY ? !one->is_part || fixes_range
                                                     : !one->is_part && !one->is_crowded;
        one->is_fit = options->column ? column_is(layout, one->range.first, options->column)
                                      : is_whole && one->naming != NAMED_OTHER;
        most = one->is_fit && one->support > most ? one->support : most;
    }
    for (int number = 0; number < candidates->count; number++)
        candidates->all[number].is_fit &= 2 * candidates->all[number].support >= most;
    return most;
}

static bool are_apart(struct field_range one, struct field_range other)
{
    return one.cut == other.cut &&
           (one.first + one.count <= other.first || other.first + other.count <= one.first);
}

/** Positive if the first is the better layout, and 0 if nothing tells them apart. */
static int compare(const struct candidate *one, const struct candidate *other)
{
    int by_name = (int)one->naming - (int)other->naming;
    bool is_part = !are_apart(one->range, other->range) && one->usual.cells != other->usual.cells;
    if (by_name && !is_part)
        return by_name;
    if (are_apart(one->range, other->range))
        return one->usual.cells - other->usual.cells;
    // A named column keeps its own cut, though between words more of its rows may pass for boards.
    bool same_start =
        one->first_line == other->first_line && one->usual.cells == other->usual.cells;
    if (same_start && one->range.cut != other->range.cut && one->naming > NAMED_NOTHING)
        return (int)(other - one);
    if (one->support != other->support)
        return one->support - other->support;
    // In "1,2,3,0  2  4,3", the rows of a file agree only on the number of fields between spaces.
    if (one->range.cut == ' ' && !one->is_ragged && other->is_ragged &&
        one->usual.cells == other->usual.cells)
        return 1;
    return one->usual.cells - other->usual.cells;
}

static bool refuse_rivals(const struct header *header, int one, int other, struct error *error)
{
    if (one < header->count && other < header->count &&
        header->names[one].key != header->names[other].key)
        return error_refuse(error, "both \"%s\" and \"%s\" hold boards; choose one with --column",
                            header->names[one].shown.text, header->names[other].shown.text);
    return error_refuse(error,
                        "a board could start at field %d or at field %d of a row; choose with "
                        "--column %d or --column %d",
                        one + 1, other + 1, one + 1, other + 1);
}

/** Among faulty boards any choice will do, as the rows go on to say what is wrong. */
static bool choose(struct detector *detector, bool are_faulty, struct error *error)
{
    const struct candidate *all = detector->candidates.all, *end = all + detector->candidates.count,
                           *best = all;
    for (const struct candidate *one = all; one < end; one++)
        if (one->is_fit && (!best->is_fit || compare(one, best) > 0))
            best = one;
    columns_find_header(detector->layout, best, detector->scan);
    for (const struct candidate *one = all; !are_faulty && one < end; one++) {
        // In "start -> goal" the first board crowds the second, which is a rival all the same.
        bool is_second = !detector->options->column && one->is_crowded &&
                         are_apart(one->range, best->range) && one->support == best->support;
        if ((one->is_fit || is_second) && one->range.cut == best->range.cut &&
            one->range.first != best->range.first && one->digest != best->digest &&
            compare(one, best) >= 0)
            return refuse_rivals(&detector->layout->header, best->range.first, one->range.first,
                                 error);
    }
    return true;
}

static bool refuse_column(struct detector *detector, struct error *error)
{
    const struct header *header = &detector->layout->header;
    if (detector->candidates.count)
        columns_find_header(detector->layout, detector->candidates.all, detector->scan);
    return error_refuse(error, "no column \"%s\" holds boards%s%s", detector->options->column,
                        header->count ? "; the columns are " : "", header_list(header).text);
}

/** Refuses rows that hold a whole board among more numbers than are read without being asked. */
static bool check_crowded(const struct candidates *candidates, struct error *error)
{
    for (const struct candidate *one = candidates->all; one < candidates->all + candidates->count;
         one++)
        if (one->is_crowded && !one->is_part && one->usual.cells > LEAST_CELLS &&
            is_square(one->usual.cells) && !is_square(one->usual.fields))
            return error_refuse(error,
                                "a board starts at field %d, but %d more fields stand beside it; "
                                "choose it with --column %d",
                                one->range.first + 1, one->usual.fields - one->range.count,
                                one->range.first + 1);
    return true;
}

/** Of a grid's lines, only the one with tile 1 can pass for a small board, as "1 2 3 0" does. */
static bool grid_wins(struct grid_fit fit, int rows_with_boards)
{
    if (fit.lines_in_boards)
        return fit.lines_in_boards > rows_with_boards;
    return fit.lines && rows_with_boards * fit.grid.height <= fit.lines + 1;
}

/** What comes before it is no more than titles and a header. */
static uint64_t first_line_with_number(struct scan scan)
{
    for (struct row row; line_rows_next(&scan, CUT_WORDS, &row);)
        if (row.kind == ROW_DATA && row.numbers > (row.count > 1))
            return row.line;
    return scan.line;
}

bool layout_detect(struct scan scan, const struct layout_options *options,
                   struct text_layout *layout, struct error *error)
{
    struct detector detector = {scan, json_rows_fit(scan), options, .layout = layout};
    int most = survey(&detector, false);
    struct grid_fit fit = {0};
    if (!options->column && !detector.is_json)
        fit = grid_find(scan, options->shape);
    if (grid_wins(fit, most)) {
        *layout = (struct text_layout){.range = {CUT_NONE, 0, 1}, .grid = fit.grid};
        return true;
    }
    if (!most && !options->column && !check_crowded(&detector.candidates, error))
        return false;
    if (most || survey(&detector, true))
        return choose(&detector, !most, error);
    if (options->column)
        return refuse_column(&detector, error);
    *layout =
        (struct text_layout){.range = {detector.is_json ? CUT_JSON : CUT_NONE, 0, 1},
                             .first_line = detector.is_json ? 0 : first_line_with_number(scan)};
    return true;
}
