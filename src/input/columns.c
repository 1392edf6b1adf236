#include "input/columns.h"

#include <stdlib.h>
#include <string.h>

static bool is_in_window(struct window window, int field)
{
    return field >= window.first && field < window.first + window.count;
}

static void name_field(struct header *header, int field, struct span text)
{
    for (; header->count <= field; header->count++)
        header->names[header->count] = name_from(SPAN_EMPTY, SPAN_EMPTY);
    header->names[field] = name_from(text, text);
}

/** Between spaces, "No. Initial state Length" has two words for the board's many. */
static bool take_words(struct reading *reading, const struct row *row)
{
    struct window window = reading->window;
    int first = 0;
    while (first < row->count && name_meaning(row->fields[first]).role != ROLE_BOARD)
        first++;
    int end = first;
    while (end < row->count && name_meaning(row->fields[end]).role == ROLE_BOARD)
        end++;
    int shift = window.first + window.count - end;
    if (first != window.first || first == end || row->count + shift != reading->usual_fields)
        return false;
    reading->header.count = 0;
    for (int field = 0; field < reading->usual_fields; field++)
        name_field(&reading->header, field,
                   row->fields[field < first                 ? field
                               : is_in_window(window, field) ? end - 1
                                                             : field - shift]);
    return true;
}

static bool take_header(struct reading *reading, const struct row *row)
{
    struct window window = reading->window;
    if (window.cut == CUT_WORDS && row->count != reading->usual_fields)
        return take_words(reading, row);
    if (!row_field(row, window.first).size)
        return false;
    int named = 0;
    for (int field = 0; field < row->count; field++)
        named += row->fields[field].size > 0;
    if (row->count < window.first + window.count || 2 * named <= reading->usual_fields - 1 ||
        (named == 1 && reading->usual_fields > 1 && window.first == 0 && row->count > 1 &&
         name_meaning(row->fields[0]).role != ROLE_BOARD))
        return false;
    reading->header.count = 0;
    for (int field = 0; field < row->count; field++)
        name_field(&reading->header, field, row->fields[field]);
    return true;
}

static bool counts_upwards(struct window window, const struct row *row)
{
    int start = tile_value(row_field(row, window.first));
    for (int place = 0; place < window.count; place++)
        if (tile_value(row_field(row, window.first + place)) != start + place)
            return false;
    return window.count > 1 && start <= 1;
}

/** "0,1,...,15,cost" is a board too. A name of a kind that the next row lacks shows otherwise. */
static bool has_other_names(struct window window, const struct row *row, struct rows after)
{
    struct scan scan = *after.scan;
    struct row next;
    after.scan = &scan;
    do
        if (!rows_next(&after, &next))
            return false;
    while (next.kind != ROW_DATA);
    for (int field = 0; field < row->count; field++) {
        double number;
        struct span name = row->fields[field], value = row_field(&next, field);
        bool is_known = name_meaning(name).plain && !name_meaning(value).plain;
        if (!is_in_window(window, field) && !span_number(name, &number) &&
            (is_known || (span_number(value, &number) && !span_is_one_of(name, "unsolvable"))))
            return true;
    }
    return false;
}

static bool is_meant_as_data(const struct row *row, const struct candidate *candidate)
{
    struct window window = candidate->window;
    if (row->kind != ROW_DATA)
        return false;
    struct tiles tiles;
    tiles_read(&tiles, &row->text, 1);
    if (!tiles.stray.size && tiles.count > 2 && row->numbers) // more than a size or a count
        return true;
    bool has_window = window.count == 1 && window.first < row->count;
    return row->line >= candidate->first_line || resembles_tiles(row->text, candidate->cells) ||
           (has_window && resembles_tiles(row->fields[window.first], candidate->cells));
}

/** An unreadable first row of a table must not pass for a title. */
static bool follows_header(const struct reading *reading, const struct row *row)
{
    struct window window = reading->window;
    bool is_no_name =
        window.count == 1 && name_meaning(row_field(row, window.first)).role == ROLE_NONE;
    return row->kind == ROW_DATA && reading->header.count > 1 && (row->numbers > 0 || is_no_name) &&
           row->count == reading->header.count && columns_naming(reading) == NAMED_PLAINLY;
}

void columns_find_header(struct reading *reading, const struct candidate *candidate,
                         struct scan scan, const struct header *keys)
{
    struct window window = reading->window = candidate->window;
    reading->usual_fields = candidate->usual_fields;
    reading->zero_blank = 2 * candidate->from_one < candidate->support;
    reading->header.count = 0;
    reading->first_line = reading->header_hash = 0;
    reading->doubts_first_line = false;
    if (window.cut == CUT_JSON) {
        reading->header = *keys;
        return;
    }
    struct rows rows = {.scan = &scan, .cut = window.cut};
    for (struct row row; rows_next(&rows, &row);) {
        reading->first_line = row.line;
        bool numbers_columns = !reading->header.count && counts_upwards(window, &row);
        bool is_header = numbers_columns && has_other_names(window, &row, rows);
        if (!is_header && (is_meant_as_data(&row, candidate) || follows_header(reading, &row))) {
            reading->doubts_first_line =
                numbers_columns && window.cut != CUT_WORDS && row.numbers == window.count;
            break;
        }
        bool outranks = row.kind == ROW_DATA ||
                        (row.kind == ROW_COMMENT && !reading->header_hash &&
                         (!row.numbers || row.numbers >= window.count + (window.count == 1)));
        bool is_goal_name = row.kind == ROW_GOAL && row.count > 1 && !row.numbers;
        if ((outranks || is_goal_name) && take_header(reading, &row) && row.kind != ROW_COMMENT)
            reading->header_hash = name_key(row.text);
    }
}

/** Whether the window's names are of one series, such as t0 to t15 or r1c1 to r4c4. */
static bool is_series(const struct reading *reading)
{
    struct window window = reading->window;
    const struct name *names = reading->header.names + window.first;
    if (window.count == 1 || reading->header.count < window.first + window.count)
        return false;
    for (int place = 0; place < window.count; place++)
        if (names[place].numbers[0] < 0 || names[place].stem != names[0].stem)
            return false;
    return true;
}

enum naming columns_naming(const struct reading *reading)
{
    struct window window = reading->window;
    if (window.first + window.count > reading->header.count)
        return NAMED_NOTHING;
    struct meaning first = reading->header.names[window.first].meaning;
    struct meaning last = reading->header.names[window.first + window.count - 1].meaning;
    if (first.role == ROLE_GOAL && last.role == ROLE_GOAL)
        return NAMED_GOAL;
    if (is_series(reading))
        return NAMED_PLAINLY;
    if (first.role != ROLE_BOARD || last.role != ROLE_BOARD)
        return NAMED_NOTHING;
    return first.plain ? NAMED_PLAINLY : NAMED_BOARD;
}

bool column_is(const struct reading *reading, int field, const char *wanted)
{
    const struct header *header = &reading->header;
    for (int other = 0; other < header->count; other++)
        if (header->names[other].key == name_key(span_of(wanted)))
            return other == field;
    if (field < header->count && name_matches(&header->names[field], wanted))
        return true;
    char *end;
    return strtol(wanted, &end, 10) == field + 1 && !*end;
}

static bool name_precedes(const struct name *name, const struct name *other)
{
    return name->numbers[0] != other->numbers[0] ? name->numbers[0] < other->numbers[0]
                                                 : name->numbers[1] < other->numbers[1];
}

// A tool that sorts names as text puts t10 before t2.
static void order_cells(struct reading *reading)
{
    int count = reading->window.count, rows = 0;
    const struct name *names = reading->header.names + reading->window.first;
    bool by_name = is_series(reading);
    reading->is_reordered = false;
    for (int place = 0; place < count; place++) {
        int at = place;
        for (; by_name && at > 0 && name_precedes(&names[place], &names[reading->order[at - 1]]);
             at--)
            reading->order[at] = reading->order[at - 1];
        reading->order[at] = (uint8_t)place;
        reading->is_reordered |= at != place;
    }
    for (int place = 0; by_name && names[0].numbers[1] >= 0 && place < count; place++)
        rows += place == 0 || names[reading->order[place]].numbers[0] !=
                                  names[reading->order[place - 1]].numbers[0];
    struct shape shape = {rows, rows ? count / rows : 0};
    reading->named_shape =
        shape_is_supported(shape) && shape_cells(shape) == count ? shape : (struct shape){0, 0};
}

/** The first field outside the window with the role, preferring one that nothing qualifies. */
static int field_of(const struct reading *reading, enum role role, bool only_plain)
{
    int found = NO_FIELD;
    for (int field = reading->header.count - 1, plain = false; field >= 0; field--) {
        struct meaning meaning = reading->header.names[field].meaning;
        if (meaning.role == role && !is_in_window(reading->window, field) &&
            (meaning.plain || !(plain || only_plain))) {
            found = field;
            plain = meaning.plain;
        }
    }
    return found;
}

static bool header_says_anything(const struct reading *reading)
{
    for (int field = 0; field < reading->header.count; field++)
        if (reading->header.names[field].meaning.role != ROLE_NONE)
            return true;
    return is_series(reading);
}

static enum claim_kind kind_of_claim(const struct name *name)
{
    if (name->meaning.role == ROLE_COST)
        return CLAIM_COST;
    if (name_mentions(name, "len") || name_mentions(name, "dist") || name_mentions(name, "depth"))
        return CLAIM_LENGTH;
    return span_is_one_of(span_of(name->shown.text), "solution path plan actions") ? CLAIM_MOVES
                                                                                   : CLAIM_EITHER;
}

static void assign_claims(struct reading *reading, const char *wanted, bool by_name)
{
    const struct header *header = &reading->header;
    int fields = header->count > reading->usual_fields ? header->count : reading->usual_fields;
    reading->claim_count = 0;
    for (int field = 0; field < fields && reading->claim_count < MOST_CLAIMS; field++) {
        struct meaning meaning =
            field < header->count ? header->names[field].meaning : (struct meaning){0};
        bool is_claim =
            wanted    ? column_is(reading, field, wanted)
            : by_name ? meaning.plain && (meaning.role == ROLE_ANSWER || meaning.role == ROLE_COST)
                      : field > reading->window.first;
        if (is_claim && !is_in_window(reading->window, field))
            reading->claims[reading->claim_count++] = (struct claim_column){
                field, field < header->count ? kind_of_claim(&header->names[field]) : CLAIM_EITHER};
    }
}

void columns_assign(struct reading *reading, const struct reading_options *options)
{
    bool by_name = header_says_anything(reading) || reading->window.cut == CUT_JSON;
    order_cells(reading);
    reading->id = field_of(reading, ROLE_ID, false);
    reading->id_words = 1;
    if (!by_name && reading->window.first > 0) {
        reading->id = 0;
        reading->id_words = reading->window.cut == CUT_WORDS ? reading->window.first : 1;
    }
    reading->goal = field_of(reading, ROLE_GOAL, false);
    const struct name *goal = &reading->header.names[reading->goal == NO_FIELD ? 0 : reading->goal];
    if (reading->goal != NO_FIELD && !goal->meaning.plain && !name_mentions(goal, "goal"))
        reading->goal = NO_FIELD; // "target_move" is something else
    reading->size = field_of(reading, ROLE_SIZE, true);
    reading->rows = field_of(reading, ROLE_ROWS, true);
    reading->columns = field_of(reading, ROLE_COLUMNS, true);
    assign_claims(reading, options->answer_column, by_name);
}
