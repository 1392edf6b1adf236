#include "input/survey.h"

#include "input/columns.h"
#include "input/grids.h"
#include "input/json_rows.h"

#include <stdlib.h>
#include <string.h>

struct survey {
    struct scan scan;
    bool is_json;
    const struct reading_options *options;
    struct reading *reading;
    struct candidates candidates;
    struct header keys;
    enum naming namings[MOST_CANDIDATES];
    bool is_fit[MOST_CANDIDATES];
};

// Where cuts give the same boards, the earlier is taken, as it tells more fields apart.
static void gather(struct survey *survey, bool lenient)
{
    static const char cuts[] = {'\t', ';', ',', '|', ':', CUT_NONE, CUT_WORDS};
    struct scan scan = survey->scan;
    struct candidates *candidates = &survey->candidates;
    candidates->count = 0;
    for (size_t at = 0; !survey->is_json && at < sizeof cuts; at++)
        if (!lenient || !candidates->count)
            candidates_add(candidates, scan, cuts[at], NULL, survey->options->shape, lenient);
    bool may_be_json = !lenient && !candidates->count && *scan.at == '[';
    if (survey->is_json || may_be_json)
        candidates_add(candidates, scan, CUT_JSON, &survey->keys, survey->options->shape, lenient);
}

static void adopt(struct survey *survey, int number)
{
    columns_find_header(survey->reading, &survey->candidates.all[number], survey->scan,
                        &survey->keys);
}

/** Sets each candidate's naming and whether it is fit, and returns the greatest support. */
static int judge(struct survey *survey)
{
    const struct candidates *candidates = &survey->candidates;
    const char *column = survey->options->column;
    int most = 0;
    for (int number = 0; number < candidates->count; number++) {
        const struct candidate *candidate = &candidates->all[number];
        adopt(survey, number);
        enum naming naming = survey->namings[number] = columns_naming(survey->reading);
        survey->is_fit[number] =
            column ? column_is(survey->reading, candidate->window.first, column)
                   : naming != NAMED_GOAL && (!candidate->is_crowded || naming == NAMED_PLAINLY);
        if (survey->is_fit[number] && candidate->support > most)
            most = candidate->support;
    }
    for (int number = 0; number < candidates->count; number++)
        survey->is_fit[number] &= 2 * candidates->all[number].support >= most;
    return most;
}

static bool are_apart(struct window one, struct window other)
{
    return one.cut == other.cut &&
           (one.first + one.count <= other.first || other.first + other.count <= one.first);
}

/** Positive if the first is the better reading, and 0 if nothing tells them apart. */
static int compare(const struct survey *survey, int first, int second)
{
    const struct candidate *one = &survey->candidates.all[first];
    const struct candidate *other = &survey->candidates.all[second];
    int by_name = (int)survey->namings[first] - (int)survey->namings[second];
    bool is_part = !are_apart(one->window, other->window) && one->cells != other->cells;
    if (by_name && !is_part)
        return by_name;
    if (are_apart(one->window, other->window))
        return one->cells - other->cells;
    // A named column keeps its own cut, though between words more of its rows may pass for boards.
    bool same_start = one->first_line == other->first_line && one->cells == other->cells;
    if (same_start && one->window.cut != other->window.cut &&
        survey->namings[first] > NAMED_NOTHING)
        return second - first;
    if (one->support != other->support)
        return one->support - other->support;
    return one->cells - other->cells;
}

static bool refuse_rivals(struct survey *survey, int best, int rival, struct error *error)
{
    const struct header *header = &survey->reading->header;
    int one = survey->candidates.all[best].window.first;
    int other = survey->candidates.all[rival].window.first;
    if (one < header->count && other < header->count &&
        header->names[one].key != header->names[other].key)
        return error_refuse(error, "both \"%s\" and \"%s\" hold boards; choose one with --column",
                            header->names[one].shown.text, header->names[other].shown.text);
    return error_refuse(error,
                        "a board could start at field %d or at field %d of a row; choose with "
                        "--column %d or --column %d",
                        one + 1, other + 1, one + 1, other + 1);
}

static bool choose(struct survey *survey, struct error *error)
{
    const struct candidate *all = survey->candidates.all;
    int best = -1;
    for (int number = 0; number < survey->candidates.count; number++)
        if (survey->is_fit[number] && (best < 0 || compare(survey, number, best) > 0))
            best = number;
    adopt(survey, best);
    for (int number = 0; number < survey->candidates.count; number++)
        if (survey->is_fit[number] && all[number].window.cut == all[best].window.cut &&
            all[number].window.first != all[best].window.first &&
            all[number].digest != all[best].digest && compare(survey, number, best) >= 0)
            return refuse_rivals(survey, best, number, error);
    return true;
}

static bool refuse_column(struct survey *survey, struct error *error)
{
    const struct header *header = &survey->reading->header;
    if (survey->candidates.count)
        adopt(survey, 0);
    return error_refuse(error, "no column \"%s\" holds boards%s%s", survey->options->column,
                        header->count ? "; the columns are " : "", header_list(header).text);
}

/** Of a grid's lines, only the one with tile 1 can pass for a small board, as "1 2 3 0" does. */
static bool grid_wins(struct grid_fit fit, int rows_with_boards)
{
    if (fit.lines_in_boards)
        return fit.lines_in_boards > rows_with_boards;
    return fit.lines && rows_with_boards * fit.grid.height <= fit.lines;
}

/** What comes before it is no more than titles and a header. */
static uint64_t first_line_with_number(struct scan scan)
{
    struct rows rows = {.scan = &scan, .cut = CUT_WORDS};
    for (struct row row; rows_next(&rows, &row);)
        if (row.kind == ROW_DATA && row.numbers)
            return row.line;
    return scan.line;
}

static bool settle(struct survey *survey, struct error *error)
{
    const struct reading_options *options = survey->options;
    gather(survey, false);
    int most = judge(survey);
    struct grid_fit fit = {0};
    if (!options->column && !survey->is_json)
        fit = grid_find(survey->scan, options->shape);
    if (grid_wins(fit, most)) {
        *survey->reading = (struct reading){.window = {CUT_NONE, 0, 1}, .grid = fit.grid};
        return true;
    }
    if (!most) {
        gather(survey, true);
        most = judge(survey);
    }
    if (most)
        return choose(survey, error);
    if (options->column)
        return refuse_column(survey, error);
    *survey->reading =
        (struct reading){.window = {survey->is_json ? CUT_JSON : CUT_NONE, 0, 1},
                         .first_line = survey->is_json ? 0 : first_line_with_number(survey->scan)};
    return true;
}

bool survey_text(struct scan scan, const struct reading_options *options, struct reading *reading,
                 struct error *error)
{
    struct survey *survey = calloc(1, sizeof *survey);
    if (!survey)
        return error_no_memory(error);
    survey->scan = scan;
    survey->is_json = json_rows_fit(scan);
    survey->options = options;
    survey->reading = reading;
    bool settled = settle(survey, error);
    free(survey);
    if (settled)
        columns_assign(reading, options);
    return settled;
}
