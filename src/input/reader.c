#include "input/reader.h"

#include "input/columns.h"
#include "input/detect.h"
#include "input/goal_text.h"
#include "input/grids.h"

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
    struct listener listener;
    int names_assigned; // of the header, which grows in JSON
    bool has_board, follows_gap;
    char id[MAX_ID_BYTES];
};

static bool begin(struct reader *reader, struct error *error)
{
    struct source *source = reader->source;
    struct text_layout *layout = &reader->layout;
    const struct layout_options *options = reader->options;
    struct error cause;
    if (!source_expect_text(source, error))
        return false;
    if (!layout_detect(source->scan, options, layout, &cause)) {
        error_set(error, cause.fault, "%s: %s", source->name, cause.message);
        return false;
    }
    reader->rows = (struct rows){&source->scan, layout->range.cut, .json.keys = &layout->header};
    reader->rules = (struct board_rules){options->shape, options->positions, layout->zero_blank};
    reader->names_assigned = layout->header.count;
    if (layout->first_line_may_be_header)
        reader->listener.statements.doubtful_line = layout->first_line;
    return true;
}

struct reader *reader_open(struct source *source, const struct layout_options *options,
                           struct error *error)
{
    struct reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        (void)error_no_memory(error);
        return NULL;
    }
    reader->source = source;
    reader->options = options;
    if (begin(reader, error))
        return reader;
    free(reader);
    return NULL;
}

void reader_close(struct reader *reader)
{
    if (reader)
        rows_close(&reader->rows);
    free(reader);
}

const struct statements *reader_statements(const struct reader *reader)
{
    return &reader->listener.statements;
}

const struct text_layout *reader_layout(const struct reader *reader)
{
    return &reader->layout;
}

/** The shape of so many cells that the row, its header or a title gives; else no rows. */
static struct shape shape_in_words(const struct reader *reader, int cells)
{
    const struct text_layout *layout = &reader->layout;
    const struct row *row = &reader->row;
    struct shape sides = {tile_value(row_field(row, layout->rows)),
                          tile_value(row_field(row, layout->columns))};
    const struct shape shapes[] = {layout->named_shape, sides,
                                   size_stated(row_field(row, layout->size)),
                                   reader->listener.stated_shape};
    for (size_t at = 0; at < sizeof shapes / sizeof *shapes; at++)
        if (shape_is_supported(shapes[at]) && shape_cells(shapes[at]) == cells)
            return shapes[at];
    return (struct shape){0, 0};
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
    return hear_first_board(&reader->listener, record->shape, rules.positions, error);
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
    return span_is_utf8(record->id) ||
           error_refuse(error, "the id is not UTF-8 text; save the file as UTF-8");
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
        *claim = (struct claim){row_field(row, field), layout->claims[at].kind};
        // There, too, moves such as "U L L" run on over several fields.
        bool runs_on =
            layout->range.cut == CUT_WORDS && claim->text.size && is_letter(*claim->text.at);
        for (taken = field;
             runs_on && taken + 1 < row->count && is_letter(*row->fields[taken + 1].at);)
            claim->text = span_between(claim->text.at, span_end(row->fields[++taken]));
    }
}

/** A number too many would otherwise drop out of the range unseen. */
static bool check_field_count(const struct reader *reader, struct error *error)
{
    const struct text_layout *layout = &reader->layout;
    const struct row *row = &reader->row;
    int usual =
        layout->header.count > layout->usual_fields ? layout->header.count : layout->usual_fields;
    for (int field = usual; layout->range.count > 1 && field < row->count; field++)
        if (row->fields[field].size && is_digit(*row->fields[field].at))
            return error_refuse(error, "%d %s, where other rows have %d", row->count,
                                usual == layout->range.count ? "tiles" : "entries", usual);
    return true;
}

static bool take_goal(struct reader *reader, struct error *error)
{
    const struct text_layout *layout = &reader->layout;
    const struct row *row = &reader->row;
    const struct name *names = layout->header.names;
    struct span goal = row_field(row, layout->goal);
    if (!goal.size)
        return true;
    int last = layout->goal + layout->range.count - 1; // it may have a field for each cell too
    if (last < row->count && last < layout->header.count && layout->range.cut != CUT_JSON &&
        names[last].meaning.role == ROLE_GOAL)
        goal = span_between(goal.at, span_end(row->fields[last]));
    struct goal_mention mention = {goal, row->line, name_mentions(&names[layout->goal], "goal")};
    return hear_goal(&reader->listener, mention, error);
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
    return check_field_count(reader, error) && take_board(reader, &tiles, record, error) &&
           take_id(reader, record, error) && take_goal(reader, error);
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
    struct partial_grid *partial = &reader->partial;
    int lines = partial->lines, height = reader->layout.grid.height;
    partial->lines = 0;
    record->line = partial->first_line;
    if (lines == height)
        return take_board(reader, &partial->tiles, record, error) ? STEP_BOARD : STEP_BAD;
    error_set(error, FAULT_REFUSED, "the board has only %d of its %d lines", lines, height);
    return STEP_BAD;
}

static bool repeats_header(const struct reader *reader)
{
    uint64_t hash = reader->layout.header_hash;
    return hash && name_key(reader->row.text) == hash;
}

/** Whether a row that holds no board is a comment after all, or the title of a new part. */
static bool is_aside(const struct reader *reader)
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
           (reader->follows_gap || span_end(text)[-1] == ':');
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
        reader->listener.goal_follows |= row->kind == ROW_GOAL && step == GRID_GROWING;
        if (step != GRID_IGNORED)
            return step == GRID_GROWING ? STEP_NOTHING : take_grid(reader, record, error);
    } else if (!is_remark(reader)) {
        bool is_board = take_row(reader, record, error);
        // Files that were joined repeat their header, which may even read as a board.
        if ((!is_board || reader->layout.range.count > 1) && repeats_header(reader))
            return STEP_NOTHING;
        if (is_board || !is_aside(reader))
            return is_board ? STEP_BOARD : STEP_BAD;
    }
    bool is_header = reader->layout.header.count > 1 && repeats_header(reader);
    return row->kind == ROW_EMPTY || is_header || hear_remark(&reader->listener, row, error)
               ? STEP_NOTHING
               : STEP_BAD;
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
        if (step == STEP_BOARD && reader->listener.goal_follows) {
            reader->listener.goal_follows = false;
            step = hear_goal_board(&reader->listener, &record->board, record->line, error)
                       ? STEP_NOTHING
                       : STEP_BAD;
        }
        if (step != STEP_NOTHING)
            return step == STEP_BOARD ? RECORD_READ : RECORD_BAD;
    }
}
