#include "input/columns.h"

#include <stdlib.h>

static bool is_in_range(struct field_range range, int field)
{
    return field >= range.first && field < range.first + range.count;
}

static void name_field(struct header *header, int field, struct span text)
{
    for (; header->count <= field; header->count++)
        header->names[header->count] = name_from(SPAN_EMPTY, SPAN_EMPTY);
    header->names[field] = name_from(text, text);
}

/** Between spaces, "No. Initial state Length" has two words for the board's many. */
static bool take_words(struct text_layout *layout, const struct row *row)
{
    struct field_range range = layout->range;
    int first = 0;
    while (first < row->count && name_meaning(row->fields[first]).role != ROLE_BOARD)
        first++;
    int end = first;
    while (end < row->count && name_meaning(row->fields[end]).role == ROLE_BOARD)
        end++;
    int shift = range.first + range.count - end;
    if (first != range.first || first == end || row->count + shift != layout->usual.fields)
        return false;
    layout->header.count = 0;
    for (int field = 0; field < layout->usual.fields; field++)
        name_field(&layout->header, field,
                   row->fields[field < first               ? field
                               : is_in_range(range, field) ? end - 1
                                                           : field - shift]);
    return true;
}

static bool take_header(struct text_layout *layout, const struct row *row)
{
    struct field_range range = layout->range;
    if (range.cut == CUT_WORDS && row->count != layout->usual.fields)
        return take_words(layout, row);
    if (!row_field(row, range.first).size)
        return false;
    int named = 0;
    for (int field = 0; field < row->count; field++)
        named += row->fields[field].size > 0;
    if (row->count < range.first + range.count || 2 * named <= layout->usual.fields - 1 ||
        (named == 1 && layout->usual.fields > 1 && range.first == 0 && row->count > 1 &&
         name_meaning(row->fields[0]).role != ROLE_BOARD))
        return false;
    layout->header.count = 0;
    for (int field = 0; field < row->count; field++)
        name_field(&layout->header, field, row->fields[field]);
    return true;
}

static bool counts_upwards(struct field_range range, const struct row *row)
{
    int start = tile_value(row_field(row, range.first));
    for (int place = 0; place < range.count; place++)
        if (tile_value(row_field(row, range.first + place)) != start + place)
            return false;
    return range.count > 1 && start <= 1;
}

/** "0,1,...,15,cost" is a board too. A name of a kind that the next row lacks shows otherwise. */
static bool has_other_names(struct field_range range, const struct row *row, struct rows after)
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
        if (!is_in_range(range, field) && !span_number(name, &number) &&
            (is_known || (span_number(value, &number) && !span_is_one_of(name, "unsolvable"))))
            return true;
    }
    return false;
}

static bool is_meant_as_data(const struct row *row, const struct candidate *candidate)
{
    struct field_range range = candidate->range;
    if (row->kind != ROW_DATA)
        return false;
    struct tiles tiles;
    tiles_read(&tiles, &row->text, 1);
    if (!tiles.bad_word.size && tiles.count > 2 && row->numbers) // more than a size or a count
        return true;
    bool has_range = range.count == 1 && range.first < row->count;
    return row->line >= candidate->first_line ||
           resembles_tiles(row->text, candidate->usual.cells) ||
           (has_range && resembles_tiles(row->fields[range.first], candidate->usual.cells));
}

/** An unreadable first row of a table must not pass for a title. */
static bool follows_header(const struct text_layout *layout, const struct row *row)
{
    struct field_range range = layout->range;
    bool is_no_name =
        range.count == 1 && name_meaning(row_field(row, range.first)).role == ROLE_NONE;
    return row->kind == ROW_DATA && layout->header.count > 1 && (row->numbers > 0 || is_no_name) &&
           row->count == layout->header.count && columns_naming(layout) == NAMED_PLAINLY;
}

void columns_find_header(struct text_layout *layout, const struct candidate *candidate,
                         struct scan scan, const struct header *keys)
{
    struct field_range range = layout->range = candidate->range;
    layout->usual = candidate->usual;
    layout->zero_blank = 2 * candidate->from_one < candidate->support;
    layout->header.count = 0;
    layout->first_line = layout->header_hash = 0;
    layout->first_line_may_be_header = false;
    if (range.cut == CUT_JSON) {
        layout->header = *keys;
        return;
    }
    struct rows rows = {.scan = &scan, .cut = range.cut};
    for (struct row row; rows_next(&rows, &row);) {
        layout->first_line = row.line;
        bool numbers_columns = !layout->header.count && counts_upwards(range, &row);
        bool is_header = numbers_columns && has_other_names(range, &row, rows);
        if (!is_header && (is_meant_as_data(&row, candidate) || follows_header(layout, &row))) {
            layout->first_line_may_be_header =
                numbers_columns && range.cut != CUT_WORDS && row.numbers == range.count;
            break;
        }
        // A comment may be the header, but not one that is a board set aside.
        bool outranks = row.kind == ROW_DATA || (row.kind == ROW_COMMENT && !layout->header_hash &&
                                                 (!row.numbers || counts_upwards(range, &row)));
        bool is_goal_name = row.kind == ROW_GOAL && row.count > 1 && !row.numbers;
        if ((outranks || is_goal_name) && take_header(layout, &row) && row.kind != ROW_COMMENT)
            layout->header_hash = name_key(row.text);
    }
}

/** Whether the range's names are all of one series, such as t0 to t15 or r1c1 to r4c4. */
static bool is_series(const struct text_layout *layout)
{
    struct field_range range = layout->range;
    const struct name *names = layout->header.names + range.first;
    if (range.count == 1 || layout->header.count < range.first + range.count)
        return false;
    for (int place = 0; place < range.count; place++)
        if (names[place].numbers[0] < 0 || names[place].stem != names[0].stem)
            return false;
    return true;
}

enum naming columns_naming(const struct text_layout *layout)
{
    struct field_range range = layout->range;
    if (range.first + range.count > layout->header.count)
        return NAMED_NOTHING;
    struct meaning first = layout->header.names[range.first].meaning;
    struct meaning last = layout->header.names[range.first + range.count - 1].meaning;
    if (first.role == ROLE_GOAL && last.role == ROLE_GOAL)
        return NAMED_OTHER;
    const struct name *names = layout->header.names, *next = names + range.first + range.count;
    bool goes_on = next < names + layout->header.count && next->stem && next->stem == next[-1].stem;
    if (is_series(layout)) // V10 may follow the board V1 to V9, but r2c0 is one more cell
        return !goes_on ? NAMED_PLAINLY : next->numbers[1] < 0 ? NAMED_NOTHING : NAMED_OTHER;
    if (first.role != ROLE_BOARD || last.role != ROLE_BOARD)
        return NAMED_NOTHING;
    return first.plain ? NAMED_PLAINLY : NAMED_BOARD;
}

bool column_is(const struct text_layout *layout, int field, const char *wanted)
{
    const struct header *header = &layout->header;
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
static void order_cells(struct text_layout *layout)
{
    int count = layout->range.count, rows = 0;
    const struct name *names = layout->header.names + layout->range.first;
    bool by_name = is_series(layout);
    layout->is_reordered = false;
    for (int place = 0; place < count; place++) {
        int at = place;
        for (; by_name && at > 0 && name_precedes(&names[place], &names[layout->order[at - 1]]);
             at--)
            layout->order[at] = layout->order[at - 1];
        layout->order[at] = (uint8_t)place;
        layout->is_reordered |= at != place;
    }
    for (int place = 0; by_name && names[0].numbers[1] >= 0 && place < count; place++)
        rows += place == 0 || names[layout->order[place]].numbers[0] !=
                                  names[layout->order[place - 1]].numbers[0];
    struct shape shape = {rows, rows ? count / rows : 0};
    layout->named_shape =
        shape_is_supported(shape) && shape_cells(shape) == count ? shape : (struct shape){0, 0};
}

/** The first field outside the range with the role, preferring one that nothing qualifies. */
static int field_of(const struct text_layout *layout, enum role role, bool only_plain)
{
    int found = NO_FIELD;
    for (int field = layout->header.count - 1, plain = false; field >= 0; field--) {
        struct meaning meaning = layout->header.names[field].meaning;
        if (meaning.role == role && !is_in_range(layout->range, field) &&
            (meaning.plain || !(plain || only_plain))) {
            found = field;
            plain = meaning.plain;
        }
    }
    return found;
}

static bool header_says_anything(const struct text_layout *layout)
{
    for (int field = 0; field < layout->header.count; field++)
        if (layout->header.names[field].meaning.role != ROLE_NONE)
            return true;
    return is_series(layout);
}

static enum claim_kind kind_of_claim(const struct name *name)
{
    if (name->meaning.role == ROLE_COST)
        return name_mentions(name, "label") ? CLAIM_LABEL : CLAIM_COST;
    if (name_mentions(name, "len") || name_mentions(name, "dist") || name_mentions(name, "depth"))
        return CLAIM_LENGTH;
    return span_is_one_of(span_of(name->shown.text), "solution path plan actions") ? CLAIM_MOVES
                                                                                   : CLAIM_EITHER;
}

static void assign_claims(struct text_layout *layout, const char *wanted, bool by_name)
{
    const struct header *header = &layout->header;
    int fields = header->count > layout->usual.fields ? header->count : layout->usual.fields;
    layout->claim_count = 0;
    for (int field = 0; field < fields && layout->claim_count < MOST_CLAIMS; field++) {
        struct meaning meaning =
            field < header->count ? header->names[field].meaning : (struct meaning){0};
        bool is_claim =
            wanted    ? column_is(layout, field, wanted)
            : by_name ? meaning.plain && (meaning.role == ROLE_ANSWER || meaning.role == ROLE_COST)
                      : field > layout->range.first;
        if (is_claim && !is_in_range(layout->range, field))
            layout->claims[layout->claim_count++] = (struct claim_column){
                field, field < header->count ? kind_of_claim(&header->names[field]) : CLAIM_EITHER};
    }
}

void columns_assign(struct text_layout *layout, const struct layout_options *options)
{
    bool by_name = header_says_anything(layout) || layout->range.cut == CUT_JSON;
    order_cells(layout);
    layout->id = field_of(layout, ROLE_ID, false);
    layout->id_words = 1;
    if (!by_name && layout->range.first > 0) {
        layout->id = 0;
        layout->id_words = layout->range.cut == CUT_WORDS ? layout->range.first : 1;
    }
    layout->goal = field_of(layout, ROLE_GOAL, false);
    const struct name *goal = &layout->header.names[layout->goal == NO_FIELD ? 0 : layout->goal];
    if (layout->goal != NO_FIELD && !goal->meaning.plain && !name_mentions(goal, "goal"))
        layout->goal = NO_FIELD; // "target_move" is something else
    layout->size = field_of(layout, ROLE_SIZE, true);
    layout->rows = field_of(layout, ROLE_ROWS, true);
    layout->columns = field_of(layout, ROLE_COLUMNS, true);
    assign_claims(layout, options->answer_column, by_name);
}
