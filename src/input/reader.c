#include "input/reader.h"

#include "input/columns.h"
#include "input/detect.h"
#include "input/json_value.h"

#include <inttypes.h>

bool reader_open(struct reader *reader, struct source *source, const struct layout_options *options,
                 struct error *error)
{
    struct text_layout *layout = &reader->layout;
    struct error cause;
    if (!source_expect_text(source, error))
        return false;
    if (!layout_detect(source->scan, options, layout, &cause))
        return error_refuse(error, "%s: %s", source->name, cause.message);
    columns_assign(layout, options);
    reader->source = source;
    reader->options = options;
    reader->rows = (struct rows){&source->scan, layout->range.cut, .keys = &layout->header};
    reader->rules = (struct board_rules){options->shape, options->positions, layout->zero_blank};
    reader->parser.statements.doubtful_line = layout->doubtful_line;
    return true;
}

void reader_close(struct reader *reader)
{
    rows_close(&reader->rows);
    bytes_free(&reader->parser.early);
}

/** The shape that the row, its header or a title that fits so many cells gives; else no rows. */
static struct shape shape_in_words(const struct reader *reader, int cells)
{
    const struct text_layout *layout = &reader->layout;
    const struct row *row = &reader->rows.row;
    struct shape said = layout->named_shape, title = reader->parser.statements.size;
    if (!said.rows && layout->field_of[ROLE_ROWS] != NO_FIELD)
        said = (struct shape){tile_value(row_field(row, layout->field_of[ROLE_ROWS])),
                              tile_value(row_field(row, layout->field_of[ROLE_COLUMNS]))};
    if (!shape_is_supported(said) && layout->field_of[ROLE_SIZE] != NO_FIELD)
        said = size_stated(row_field(row, layout->field_of[ROLE_SIZE]));
    if (shape_is_supported(said))
        return said;
    bool gives_width_first = title.rows == layout->grid.width;
    return shape_cells(title) == cells && !gives_width_first ? title : NO_SHAPE;
}

static bool take_board(struct reader *reader, const struct tiles *tiles, struct record *record,
                       struct error *error)
{
    struct board_rules rules = reader->rules;
    struct shape said =
        reader->options->is_shape_given ? rules.shape : shape_in_words(reader, tiles->count);
    if (!rules.shape.rows)
        rules.shape = said;
    else if (said.rows && !shape_equals(said, rules.shape))
        return error_refuse(error, OTHER_SHAPE, said.rows, said.columns, rules.shape.rows,
                            rules.shape.columns);
    if (!tiles_to_board(tiles, &rules, &record->shape, &record->board, error))
        return false;
    if (reader->has_board)
        return true;
    reader->has_board = true;
    reader->rules.shape = record->shape;
    reader->rules.zero_blank |= !tiles_count_from_one(tiles);
    reader->parser.statements.counts_from_one = !reader->rules.zero_blank;
    note_first_board(&reader->parser, record->shape, rules.positions);
    return !reader->parser.early.failed || error_no_memory(error);
}

static bool take_id(struct reader *reader, struct record *record, struct error *error)
{
    const struct text_layout *layout = &reader->layout;
    const struct row *row = &reader->rows.row;
    int field = layout->field_of[ROLE_ID];
    struct span id = row_field(row, field);
    if (!id.size)
        return true;
    if (!is_digit(*id.at))
        id = span_between(id.at, span_end(row->fields[field + layout->id_words - 1]));
    size_t size = 0;
    for (size_t at = 0; at < id.size; at += 1 + (row->quoted[field] && id.at[at] == '"')) {
        if (size == MAX_ID_BYTES)
            return error_refuse(error, "the id is longer than the limit of %d bytes", MAX_ID_BYTES);
        reader->id[size++] = id.at[at];
    }
    record->id = (struct span){reader->id, size};
    if (layout->range.cut == CUT_JSON &&
        memmem(reader->id, size, JSON_NOT_TEXT, strlen(JSON_NOT_TEXT)))
        return error_refuse(error, "the id holds \\u0000 or half a character");
    return span_is_utf8(record->id) ||
           error_refuse(error, "the id is not UTF-8 text; save the file as UTF-8");
}

static bool starts_move(struct span word)
{
    return word.size && (is_letter(*word.at) || !isascii(*word.at));
}

static void take_claims(const struct reader *reader, struct record *record)
{
    const struct text_layout *layout = &reader->layout;
    const struct row *row = &reader->rows.row;
    for (int at = 0, taken = NO_FIELD; at < layout->claim_count; at++) {
        int field = layout->claims[at].field;
        // Between spaces, a row simply ends where it has nothing more to say.
        if (field <= taken || (layout->range.cut == CUT_WORDS && field >= row->count && at > 0))
            continue;
        struct claim *claim = &record->claims[record->claim_count++];
        *claim = (struct claim){field, layout->claims[at].kind, row_field(row, field), false};
        // There, too, moves such as "U L L" run on over several fields.
        bool runs_on = layout->range.cut == CUT_WORDS && starts_move(claim->text);
        for (taken = field;
             runs_on && taken + 1 < row->count && starts_move(row->fields[taken + 1]);)
            claim->text = span_between(claim->text.at, span_end(row->fields[++taken]));
    }
}

/** Where a board has many fields, a cell too many would drop out of them unseen, and in place of a
 *  missing one the next number would move in. */
static bool check_field_count(const struct reader *reader, struct error *error)
{
    const struct text_layout *layout = &reader->layout;
    const struct row *row = &reader->rows.row;
    struct row_form usual = layout->usual;
    int fields = layout->header.count > usual.fields ? layout->header.count : usual.fields;
    for (int field = fields; layout->range.count > 1 && field < row->count; field++)
        if (row->fields[field].size && is_digit(*row->fields[field].at))
            return error_refuse(error, "%d %s, where other rows have %d", row->count,
                                fields == layout->range.count ? "tiles" : "entries", fields);
    bool lacks_number = row->count == usual.fields - 1 && row->numbers == usual.numbers - 1;
    if (lacks_number && layout->range.count == usual.cells && !reader->options->column)
        return error_refuse(error,
                            "%d entries, where other rows have %d; if the missing one is no "
                            "tile, pass --column %d",
                            row->count, usual.fields, layout->range.first + 1);
    return true;
}

static bool take_row(struct reader *reader, struct record *record, struct error *error)
{
    const struct text_layout *layout = &reader->layout;
    struct tiles tiles =
        range_tiles(layout->range, layout->is_reordered ? layout->order : NULL, &reader->rows.row);
    take_claims(reader, record);
    bool is_first = !reader->has_board;
    if (!check_field_count(reader, error) || !take_board(reader, &tiles, record, error) ||
        !take_id(reader, record, error))
        return false;
    parse_fields(&reader->parser, layout, &reader->rows.row, &record->board, is_first);
    return true;
}

static bool is_remark(const struct reader *reader)
{
    const struct row *row = &reader->rows.row;
    const struct text_layout *layout = &reader->layout;
    // Above JSON's boards may stand text, which has no fields, or a record of the goal alone.
    bool is_preamble = row->count == 0 || (row->count == 1 && layout->field_of[ROLE_GOAL] == 0);
    return row->kind != ROW_DATA || row->line < layout->first_line ||
           (layout->range.cut == CUT_JSON && is_preamble && !reader->has_board);
}

static enum record_outcome take_grid(struct reader *reader, struct record *record,
                                     struct error *error)
{
    record->line = reader->parser.line = reader->partial.line;
    bool is_board = grid_check(&reader->partial, reader->layout.grid, error) &&
                    take_board(reader, &reader->partial.tiles, record, error);
    reader->partial.lines = 0;
    return is_board ? RECORD_READ : RECORD_BAD;
}

static bool repeats_header(const struct reader *reader)
{
    uint64_t hash = reader->layout.header_hash;
    return hash && name_key(reader->rows.row.text) == hash;
}

/** Whether a row that holds no board is a comment after all, or the title of a new part. */
static bool is_note(const struct reader *reader)
{
    const struct row *row = &reader->rows.row;
    struct span text = span_trim(row->text);
    if (reader->layout.range.cut == CUT_JSON || !text.size)
        return false;
    if (row_without_comment_sign(row->text).at != row->text.at)
        return !resembles_tiles(row_field(row, reader->layout.range.first), LEAST_CELLS) ||
               reader->layout.range.first == 0;
    bool is_alone = row->count == 1 || reader->layout.range.cut == CUT_WORDS;
    return reader->has_board && is_alone && is_letter(*text.at) &&
           !resembles_tiles(text, LEAST_CELLS) &&
           !resembles_tiles(text, reader->layout.usual.cells) &&
           (reader->follows_gap || span_end(text)[-1] == ':');
}

/** Every line that is neither empty nor part of a board comes here. */
static bool pass_over(struct reader *reader, struct error *error)
{
    const struct row *row = &reader->rows.row;
    struct statements *statements = &reader->parser.statements;
    struct text_grid grid = reader->layout.grid;
    int cells = grid.width ? grid.width * grid.height : reader->layout.usual.cells;
    int entries = grid.width ? grid.width : reader->layout.range.first ? 0 : cells;
    if (entries > 2 && comment_could_be_tiles(row->text, entries, cells + grid.width) &&
        shape_cells(size_stated(row_without_comment_sign(row->text))) != cells)
        return error_refuse(error, "\"%c\" stands where a tile should; start a comment with //",
                            *span_trim(row->text).at);
    // A blank that is an empty cell cannot be seen, so it counts as found.
    int more = grid.width - (!grid.has_blank && grid.width > 2);
    if (grid.width > 1 && !memchr(row->text.at, ':', row->text.size) &&
        could_extend_board(row->text, SPAN_EMPTY, cells, more, grid.has_blank))
        statements->spare_row_line = row->line;
    if (statements->passed_count++ < LISTED_LINES)
        statements->passed[statements->passed_count - 1] = row->line;
    if (reader->layout.range.cut == CUT_JSON && row->count)
        parse_goal_field(&reader->parser, &reader->layout, row, 0);
    else if (reader->layout.header.count < 2 || !repeats_header(reader))
        parse_remark(&reader->parser, row);
    return true;
}

static enum record_outcome take_step(struct reader *reader, struct record *record,
                                     struct error *error)
{
    const struct row *row = &reader->rows.row;
    record->line = reader->parser.line = row->line;
    if (row->kind == ROW_BROKEN) {
        error_set(error, FAULT_REFUSED, "%s", row->fault);
        return RECORD_BAD;
    }
    if (reader->layout.grid.width) {
        enum grid_step step = grid_add_line(&reader->partial, reader->layout.grid, row);
        if (row->kind == ROW_GOAL && step == GRID_GROWING)
            reader->parser.next_board = IS_GOAL;
        if (step != GRID_IGNORED)
            return step == GRID_GROWING ? RECORD_NONE : take_grid(reader, record, error);
    } else if (!is_remark(reader)) {
        bool is_board = take_row(reader, record, error);
        // Files that were joined repeat their header, which may even read as a board.
        bool is_header = (!is_board || reader->layout.range.count > 1) && repeats_header(reader);
        if (!is_header && (is_board || !is_note(reader)))
            return is_board ? RECORD_READ : RECORD_BAD;
    }
    return row->kind == ROW_EMPTY || pass_over(reader, error) ? RECORD_NONE : RECORD_BAD;
}

enum record_outcome reader_next(struct reader *reader, struct record *record, struct error *error)
{
    for (;;) {
        record->id = SPAN_EMPTY;
        record->claim_count = 0;
        if (!source_fill(reader->source, error))
            return RECORD_FAILED;
        int names = reader->layout.header.count;
        if (!rows_next(&reader->rows))
            return reader->partial.lines && take_grid(reader, record, error) ? RECORD_BAD
                                                                             : RECORD_ENDED;
        if (reader->rows.row.text.size > MAX_LINE_BYTES) {
            error_set(error, FAULT_REFUSED, "%s:%" PRIu64 ": longer than the limit of %d bytes",
                      reader->source->name, reader->rows.row.line, MAX_LINE_BYTES);
            return RECORD_FAILED;
        }
        if (reader->layout.header.count > names) // JSON has brought new keys
            columns_assign(&reader->layout, reader->options);
        enum record_outcome step = take_step(reader, record, error);
        reader->follows_gap = reader->rows.row.kind == ROW_EMPTY;
        struct statement_parser *parser = &reader->parser;
        if (step == RECORD_READ && parser->next_board) {
            note_goal_board(parser, &record->board,
                            (struct goal_mention){reader->rows.row.text, parser->next_board});
            step = parser->next_board == IS_GOAL ? RECORD_NONE : RECORD_READ;
            parser->next_board = NO_GOAL;
        }
        if (parser->has_second_goal) {
            error_set(error, FAULT_REFUSED,
                      "the goal differs from that of line %" PRIu64 "; a run has one goal",
                      parser->statements.goal_line);
            parser->has_second_goal = false;
            step = RECORD_BAD;
        }
        if (step == RECORD_BAD && reader->rows.list) { // its records all have one line
            struct error cause = *error;
            error_set(error, cause.fault, "%s (record %zu)", cause.message,
                      reader->rows.next_in_list);
        }
        if (step != RECORD_NONE)
            return step;
    }
}
