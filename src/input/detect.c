#include "input/detect.h"

#include "input/columns.h"
#include "input/grids.h"
#include "input/json_rows.h"

#include <stdlib.h>

struct detector {
    struct scan scan;
    bool is_json;
    const struct layout_options *options;
    struct text_layout *layout;
    struct candidates candidates;
    struct header keys;
    enum naming namings[MOST_CANDIDATES];
    bool is_fit[MOST_CANDIDATES];
};

// Where cuts give the same boards, the earlier is taken, as it tells more fields apart.
static void gather(struct detector *detector, bool lenient)
{
    static const char cuts[] = {'\t', ';', ',', '|', ':', CUT_NONE, CUT_WORDS, ' '};
    struct scan scan = detector->scan;
    struct candidates *candidates = &detector->candidates;
    candidates->count = 0;
    for (size_t at = 0; !detector->is_json && at < sizeof cuts; at++)
        if (!lenient || !candidates->count)
            candidates_add(candidates, scan, cuts[at], NULL, detector->options->shape, lenient);
    bool may_be_json = !lenient && !candidates->count && *scan.at == '[';
    if (detector->is_json || may_be_json)
        candidates_add(candidates, scan, CUT_JSON, &detector->keys, detector->options->shape,
                       lenient);
}

static void adopt(struct detector *detector, int number)
{
    columns_find_header(detector->layout, &detector->candidates.all[number], detector->scan,
                        &detector->keys);
}

/** Sets each candidate's naming and whether it is fit, and returns the greatest support. */
static int judge(struct detector *detector)
{
    const struct candidates *candidates = &detector->candidates;
    const char *column = detector->options->column;
    int most = 0;
    for (int number = 0; number < candidates->count; number++) {
        const struct candidate *candidate = &candidates->all[number];
        adopt(detector, number);
        enum naming naming = detector->namings[number] = columns_naming(detector->layout);
        const struct name *name = &detector->layout->header.names[candidate->range.first];
        bool fixes_range = candidate->range.count == 1 || (name->stem && name->numbers[0] >= 0);
        bool is_whole = naming == NAMED_PLAINLY ? !candidate->is_part || fixes_range
                                                : !candidate->is_part && !candidate->is_crowded;
        detector->is_fit[number] = column
                                       ? column_is(detector->layout, candidate->range.first, column)
                                       : is_whole && naming != NAMED_OTHER;
        if (detector->is_fit[number] && candidate->support > most)
            most = candidate->support;
    }
    for (int number = 0; number < candidates->count; number++)
        detector->is_fit[number] &= 2 * candidates->all[number].support >= most;
    return most;
}

static bool are_apart(struct field_range one, struct field_range other)
{
    return one.cut == other.cut &&
           (one.first + one.count <= other.first || other.first + other.count <= one.first);
}

/** Positive if the first is the better layout, and 0 if nothing tells them apart. */
static int compare(const struct detector *detector, int first, int second)
{
    const struct candidate *one = &detector->candidates.all[first];
    const struct candidate *other = &detector->candidates.all[second];
    int by_name = (int)detector->namings[first] - (int)detector->namings[second];
    bool is_part = !are_apart(one->range, other->range) && one->usual.cells != other->usual.cells;
    if (by_name && !is_part)
        return by_name;
    if (are_apart(one->range, other->range))
        return one->usual.cells - other->usual.cells;
    // A named column keeps its own cut, though between words more of its rows may pass for boards.
    bool same_start =
        one->first_line == other->first_line && one->usual.cells == other->usual.cells;
    if (same_start && one->range.cut != other->range.cut &&
        detector->namings[first] > NAMED_NOTHING)
        return second - first;
    if (one->support != other->support)
        return one->support - other->support;
    // In "1,2,3,0  2  4,3", the rows of a file agree only on the number of fields between spaces.
    if (one->range.cut == ' ' && !one->is_ragged && other->is_ragged &&
        one->usual.cells == other->usual.cells)
        return 1;
    return one->usual.cells - other->usual.cells;
}

static bool refuse_rivals(struct detector *detector, int best, int rival, struct error *error)
{
    const struct header *header = &detector->layout->header;
    int one = detector->candidates.all[best].range.first;
    int other = detector->candidates.all[rival].range.first;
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
    const struct candidate *all = detector->candidates.all;
    int best = -1;
    for (int number = 0; number < detector->candidates.count; number++)
        if (detector->is_fit[number] && (best < 0 || compare(detector, number, best) > 0))
            best = number;
    adopt(detector, best);
    for (int number = 0; !are_faulty && number < detector->candidates.count; number++) {
        // In "start -> goal" the first board crowds the second, which is a rival all the same.
        bool is_second = !detector->options->column && all[number].is_crowded &&
                         are_apart(all[number].range, all[best].range) &&
                         all[number].support == all[best].support;
        if ((detector->is_fit[number] || is_second) &&
            all[number].range.cut == all[best].range.cut &&
            all[number].range.first != all[best].range.first &&
            all[number].digest != all[best].digest && compare(detector, number, best) >= 0)
            return refuse_rivals(detector, best, number, error);
    }
    return true;
}

static bool refuse_column(struct detector *detector, struct error *error)
{
    const struct header *header = &detector->layout->header;
    if (detector->candidates.count)
        adopt(detector, 0);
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
    struct rows rows = {.scan = &scan, .cut = CUT_WORDS};
    for (struct row row; rows_next(&rows, &row);)
        if (row.kind == ROW_DATA && row.numbers > (row.count > 1))
            return row.line;
    return scan.line;
}

static bool settle(struct detector *detector, struct error *error)
{
    const struct layout_options *options = detector->options;
    gather(detector, false);
    int most = judge(detector);
    struct grid_fit fit = {0};
    if (!options->column && !detector->is_json)
        fit = grid_find(detector->scan, options->shape);
    if (grid_wins(fit, most)) {
        *detector->layout = (struct text_layout){.range = {CUT_NONE, 0, 1}, .grid = fit.grid};
        return true;
    }
    if (most)
        return choose(detector, false, error);
    if (!options->column && !check_crowded(&detector->candidates, error))
        return false;
    gather(detector, true);
    if (judge(detector))
        return choose(detector, true, error);
    if (options->column)
        return refuse_column(detector, error);
    *detector->layout = (struct text_layout){
        .range = {detector->is_json ? CUT_JSON : CUT_NONE, 0, 1},
        .first_line = detector->is_json ? 0 : first_line_with_number(detector->scan)};
    return true;
}

bool layout_detect(struct scan scan, const struct layout_options *options,
                   struct text_layout *layout, struct error *error)
{
    struct detector *detector = calloc(1, sizeof *detector);
    if (!detector)
        return error_no_memory(error);
    detector->scan = scan;
    detector->is_json = json_rows_fit(scan);
    detector->options = options;
    detector->layout = layout;
    bool settled = settle(detector, error);
    free(detector);
    if (settled)
        columns_assign(layout, options);
    return settled;
}
