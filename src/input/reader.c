#include "input/reader.h"

#include "input/columns.h"
#include "input/detect.h"
#include "input/goal_text.h"
#include "input/grids.h"
#include "input/json_value.h"

#include <inttypes.h>
#include <stdlib.h>

struct reader {
    struct source *source;
    const struct layout_options *options;
    struct text_layout layout;
    struct rows rows;
    struct row row;
    struct partial_grid partial;
    struct board_rules rules;
    struct statement_parser parser;
    int names_assigned; // of the header, which grows in JSON
    bool has_board, follows_gap;
    char id[MAX_ID_BYTES];
};

struct reader *reader_open(struct source *source, const struct layout_options *options,
                           struct error *error)
{
    if (!source_expect_text(source, error))
        return NULL;
    struct reader *reader = calloc(1, sizeof *reader);
    struct error cause;
    if (reader ? !layout_detect(source->scan, options, &reader->layout, &cause)
               : !error_no_memory(&cause)) {
        error_set(error, cause.fault, "%s: %s", source->name, cause.message);
        free(reader);
        return NULL;
    }
    struct text_layout *layout = &reader->layout;
    reader->source = source;
    reader->options = options;
    reader->rows = (struct rows){&source->scan, layout->range.cut, .json.keys = &layout->header};
    reader->rules = (struct board_rules){options->shape, options->positions, layout->zero_blank};
    reader->names_assigned = layout->header.count;
    if (layout->first_line_may_be_header)
        reader->parser.statements.doubtful_line = layout->first_line;
    return reader;
}

void reader_close(struct reader *reader)
{
    if (!reader)
        return;
    json_rows_close(&reader->rows.json);
    bytes_free(&reader->parser.early);
    free(reader);
}

const struct statements *reader_statements(const struct reader *reader)
{
    return &reader->parser.statements;
}

const struct text_layout *reader_layout(const struct reader *reader)
{
    return &reader->layout;
}

/** The shape that the row, its header or a title that fits so many cells gives; else no rows. */
static struct shape shape_in_words(const struct reader *reader, int cells)
{
    const struct text_layout *layout = &reader->layout;
    const struct row *row = &reader->row;
    struct shape said = layout->named_shape, title = reader->parser.statements.size;
    if (!said.rows && layout->rows != NO_FIELD)
        said = (struct shape){tile_value(row_field(row, layout->rows)),
                              tile_value(row_field(row, layout->columns))};
    if (!shape_is_supported(said) && layout->size != NO_FIELD)
        said = size_stated(row_field(row, layout->size));
    if (shape_is_supported(said))
        return said;
    bool gives_width_first = title.rows == layout->grid.width;
    return shape_cells(title) == cells && !gives_width_first ? title : (struct shape){0, 0};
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
        return error_refuse(error, "the board is %dx%d, not %dx%d", said.rows, said.columns,
                            rules.shape.rows, rules.shape.columns);
    if (!tiles_to_board(tiles, &rules, &record->shape, &record->board, error))
        return false;
    if (reader->has_board)
        return true;
    reader->has_board = true;
    reader->rules.shape = record->shape;
    reader->rules.zero_blank |= !tiles_count_from_one(tiles);
    reader->parser.statements.counts_from_one = !reader->rules.zero_blank;
    return note_first_board(&reader->parser, record->shape, rules.positions, error);
}

static bool take_id(struct reader *reader, struct record *record, struct error *error)
{
    const struct text_layout *layout = &reader->layout;
    const struct row *row = &reader->row;
    struct span id = row_field(row, layout->id);
    if (!id.size)
        return true;
    if (!is_digit(*id.at))
        id = span_between(id.at, span_end(row->fields[layout->id + layout->id_words - 1]));
    size_t size = 0;
    for (size_t at = 0; at < id.size; at += 1 + (row->quoted[layout->id] && id.at[at] == '"')) {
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
    return word.size && (is_letter(*word.at) || !is_ascii(*word.at));
}

static void take_claims(const struct reader *reader, struct record *record)
{
    const struct text_layout *layout = &reader->layout;
    const struct row *row = &reader->row;
    for (int at = 0, taken = NO_FIELD; at < layout->claim_count; at++) {
        int field = layout->claims[at].field;
        // Between spaces, a row simply ends where it has nothing more to say.
        if (field <= taken || (layout->range.cut == CUT_WORDS && field >= row->count && at > 0))
            continue;
        struct claim *claim = &record->claims[record->claim_count++];
        *claim = (struct claim){row_field(row, field), layout->claims[at].kind, false};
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
    const struct row *row = &reader->row;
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
    struct text_layout *layout = &reader->layout;
    if (layout->header.count != reader->names_assigned) {
        columns_assign(layout, reader->options);
        reader->names_assigned = layout->header.count;
    }
    struct tiles tiles;
    range_tiles(layout->range, layout->is_reordered ? layout->order : NULL, &reader->row, &tiles);
    take_claims(reader, record);
    bool is_first = !reader->has_board;
    return check_field_count(reader, error) && take_board(reader, &tiles, record, error) &&
           take_id(reader, record, error) &&
           parse_fields(&reader->parser, layout, &reader->row, &record->board, is_first, error);
}

static bool is_remark(const struct reader *reader)
{
    const struct row *row = &reader->row;
    const struct text_layout *layout = &reader->layout;
    if (row->kind != ROW_DATA || row->line < layout->first_line)
        return true;
    return layout->range.cut == CUT_JSON && row->count == 0 && !reader->has_board;
}

enum step { STEP_NOTHING, STEP_BOARD, STEP_BAD };

static enum step take_grid(struct reader *reader, struct record *record, struct error *error)
{
    bool is_board = grid_check(&reader->partial, reader->layout.grid, &record->line, error) &&
                    take_board(reader, &reader->partial.tiles, record, error);
    reader->partial.lines = 0;
    return is_board ? STEP_BOARD : STEP_BAD;
}

static bool repeats_header(const struct reader *reader)
{
    uint64_t hash = reader->layout.header_hash;
    return hash && name_key(reader->row.text) == hash;
}

/** Whether a row that holds no board is a comment after all, or the title of a new part. */
static bool is_note(const struct reader *reader)
{
    const struct row *row = &reader->row;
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
    const struct row *row = &reader->row;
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
    bool is_header = reader->layout.header.count > 1 && repeats_header(reader);
    return is_header || parse_remark(&reader->parser, row, error);
}

static enum step take_step(struct reader *reader, struct record *record, struct error *error)
{
    const struct row *row = &reader->row;
    record->line = row->line;
    if (row->kind == ROW_BROKEN) {
        error_set(error, FAULT_REFUSED, "%.*s", (int)row->fields[0].size, row->fields[0].at);
        return STEP_BAD;
    }
    if (reader->layout.grid.width) {
        enum grid_step step = grid_add_line(&reader->partial, reader->layout.grid, row);
        if (row->kind == ROW_GOAL && step == GRID_GROWING)
            reader->parser.next_board = IS_GOAL;
        if (step != GRID_IGNORED)
            return step == GRID_GROWING ? STEP_NOTHING : take_grid(reader, record, error);
    } else if (!is_remark(reader)) {
        bool is_board = take_row(reader, record, error);
        // Files that were joined repeat their header, which may even read as a board.
        bool is_header = (!is_board || reader->layout.range.count > 1) && repeats_header(reader);
        if (!is_header && (is_board || !is_note(reader)))
            return is_board ? STEP_BOARD : STEP_BAD;
    }
    return row->kind == ROW_EMPTY || pass_over(reader, error) ? STEP_NOTHING : STEP_BAD;
}

enum record_outcome reader_next(struct reader *reader, struct record *record, struct error *error)
{
    for (;;) {
        record->id = SPAN_EMPTY;
        record->claim_count = 0;
        if (!source_fill(reader->source, error))
            return RECORD_FAILED;
        if (!rows_next(&reader->rows, &reader->row))
            return reader->partial.lines && take_grid(reader, record, error) ? RECORD_BAD
                                                                             : RECORD_ENDED;
        if (reader->row.text.size > MAX_LINE_BYTES) {
            error_set(error, FAULT_REFUSED, "%s:%" PRIu64 ": longer than the limit of %d bytes",
                      reader->source->name, reader->row.line, MAX_LINE_BYTES);
            return RECORD_FAILED;
        }
        enum step step = take_step(reader, record, error);
        reader->follows_gap = reader->row.kind == ROW_EMPTY;
        if (step == STEP_BOARD && reader->parser.next_board) {
            struct goal_mention label = {reader->row.text, record->line, reader->parser.next_board};
            reader->parser.next_board = NO_GOAL;
            if (!note_goal_board(&reader->parser, &record->board, label, error))
                return RECORD_BAD;
            step = label.certainty == IS_GOAL ? STEP_NOTHING : STEP_BOARD;
        }
        if (step == STEP_BAD && reader->rows.json.list) { // its records all have one line
            struct error cause = *error;
            error_set(error, cause.fault, "%s (record %zu)", cause.message,
                      reader->rows.json.next_in_list);
        }
        if (step != STEP_NOTHING)
            return step == STEP_BOARD ? RECORD_READ : RECORD_BAD;
    }
}
