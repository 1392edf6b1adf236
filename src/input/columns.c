#include "input/columns.h"

#include <stdlib.h>

static bool is_in_range(struct field_range range, int field)
{
    return field >= range.first && field < range.first + range.count;
}

/** Between spaces, "No. Initial state Length" has two words for the board's many fields. Gives the
 * field after them, or 0 if the row is no such header. */
static int end_of_board_words(const struct text_layout *layout, const struct row *row)
{
    struct field_range range = layout->range;
    int end = range.first + range.count + row->count - layout->usual.fields;
    for (int field = 0; field < row->count && field <= end; field++)
        if ((name_meaning(row->fields[field]).role == ROLE_BOARD) !=
            (field >= range.first && field < end))
            return 0;
    return end > range.first && end <= row->count ? end : 0;
}

static bool names_columns(const struct text_layout *layout, const struct row *row)
{
    struct field_range range = layout->range;
    int named = 0;
    for (int field = 0; field < row->count; field++)
        named += row->fields[field].size > 0;
    bool is_title = named == 1 && layout->usual.fields > 1 && range.first == 0 && row->count > 1 &&
                    name_meaning(row->fields[0]).role != ROLE_BOARD;
    return row_field(row, range.first).size && row->count >= range.first + range.count &&
           2 * named >= layout->usual.fields && !is_title;
}

static bool take_header(struct text_layout *layout, const struct row *row)
{
    struct field_range range = layout->range;
    int missing = range.cut == CUT_WORDS ? layout->usual.fields - row->count : 0;
    int end = missing ? end_of_board_words(layout, row) : 0;
    if (missing ? !end : !names_columns(layout, row))
        return false;
    layout->header.count = row->count + missing;
    for (int field = 0; field < layout->header.count; field++) {
        int word = field < range.first                    ? field
                   : missing && is_in_range(range, field) ? end - 1
                                                          : field - missing;
        layout->header.names[field] = name_from(row->fields[word], row->fields[word]);
    }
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
static bool has_other_names(struct field_range range, const struct row *row, struct scan after)
{
    struct row next;
    do
        if (!line_rows_next(&after, range.cut, &next))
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
    struct tiles tiles = tiles_of_fields(&row->text, 1);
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
                         struct scan scan)
{
    struct field_range range = layout->range = candidate->range;
    layout->usual = candidate->usual;
    layout->zero_blank = 2 * candidate->from_one < candidate->support;
    layout->header.count = range.cut == CUT_JSON ? layout->header.count : 0;
    layout->first_line = layout->header_hash = layout->doubtful_line = 0;
    for (struct row row; range.cut != CUT_JSON && line_rows_next(&scan, range.cut, &row);) {
        layout->first_line = row.line;
        bool numbers_columns = !layout->header.count && counts_upwards(range, &row);
        bool is_header = numbers_columns && has_other_names(range, &row, scan);
        if (!is_header && (is_meant_as_data(&row, candidate) || follows_header(layout, &row))) {
            if (numbers_columns && range.cut != CUT_WORDS && row.numbers == range.count)
                layout->doubtful_line = row.line;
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
    uint64_t key = name_key(span_of(wanted));
    for (int other = 0; other < header->count; other++)
        if (header->names[other].key == key)
            return other == field;
    const struct name *name = &header->names[field]; // it may be the stem of a numbered name
    if (field < header->count && key && (key == name->last_key || key == name->stem))
        return true;
    char *end;
    return strtol(wanted, &end, 10) == field + 1 && !*end;
}

// A tool that sorts names as text puts t10 before t2.
static void order_cells(struct text_layout *layout)
{
    int count = is_series(layout) ? layout->range.count : 0, columns = 0;
    const struct name *names = layout->header.names + layout->range.first;
    layout->is_reordered = false;
    for (int place = 0; place < count; place++) {
        const int *own = names[place].numbers;
        int cell = 0, in_row = 0;
        for (int other = 0; other < count; other++) {
            const int *rival = names[other].numbers;
            cell += rival[0] != own[0]   ? rival[0] < own[0]
                    : rival[1] != own[1] ? rival[1] < own[1]
                                         : other < place;
            in_row += own[1] >= 0 && rival[0] == own[0];
        }
        layout->order[cell] = (uint8_t)place;
        layout->is_reordered |= cell != place;
        columns = place == 0 || in_row == columns ? in_row : 0;
    }
    struct shape shape = {columns ? count / columns : 0, columns};
    layout->named_shape = shape_is_supported(shape) ? shape : NO_SHAPE;
}

static enum claim_kind kind_of_claim(const struct name *name)
{
    struct span text = span_of(name->shown.text);
    if (name->meaning.role == ROLE_COST)
        return span_mentions(text, "label") ? CLAIM_LABEL : CLAIM_COST;
    if (span_mentions(text, "len|dist|depth"))
        return CLAIM_LENGTH;
    return span_is_one_of(text, "solution path plan actions") ? CLAIM_MOVES : CLAIM_EITHER;
}

static void assign_claims(struct text_layout *layout, const char *wanted, bool by_name)
{
    const struct header *header = &layout->header;
    int fields = header->count > layout->usual.fields ? header->count : layout->usual.fields;
    layout->claim_count = 0;
    for (int field = 0; field < fields && layout->claim_count < MOST_CLAIMS; field++) {
        const struct name *name = field < header->count ? &header->names[field] : &(struct name){0};
        struct meaning meaning = name->meaning;
        bool is_claim =
            wanted    ? column_is(layout, field, wanted)
            : by_name ? meaning.plain && (meaning.role == ROLE_ANSWER || meaning.role == ROLE_COST)
                      : field > layout->range.first;
        if (is_claim && !is_in_range(layout->range, field))
            layout->claims[layout->claim_count++] =
                (struct claim){field, .kind = kind_of_claim(name)};
    }
}

void columns_assign(struct text_layout *layout, const struct layout_options *options)
{
    const struct name *names = layout->header.names;
    bool by_name = is_series(layout) || layout->range.cut == CUT_JSON;
    for (int role = 0; role < ROLES; role++)
        layout->field_of[role] = NO_FIELD;
    // A role goes to its first plain name. Only ids and goals may have others: "target_move" is
    // none.
    for (int field = 0; field < layout->header.count; field++) {
        struct meaning meaning = names[field].meaning;
        int *found = &layout->field_of[meaning.role];
        bool fits =
            meaning.plain || meaning.role == ROLE_ID ||
            (meaning.role == ROLE_GOAL && span_mentions(span_of(names[field].shown.text), "goal"));
        if (fits && !is_in_range(layout->range, field) &&
            (*found == NO_FIELD || meaning.plain > names[*found].meaning.plain))
            *found = field;
        by_name |= meaning.role != ROLE_NONE;
    }
    if (!by_name && layout->range.first > 0)
        layout->field_of[ROLE_ID] = 0;
    layout->id_words = !by_name && layout->range.cut == CUT_WORDS ? layout->range.first : 1;
    order_cells(layout);
    assign_claims(layout, options->answer_column, by_name);
}
