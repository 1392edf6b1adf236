#include "text/reader.h"

#include "text/columns.h"
#include "text/goal_text.h"
#include "text/grids.h"
#include "text/survey.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { GOAL_BYTES = 8 * MAX_CELLS, LEAST_MEANT_TILES = 4 };

struct reader {
    struct source *source;
    const struct reading_options *options;
    struct reading reading;
    struct rows rows;
    struct row row;
    struct stack stack;
    struct board_rules rules;
    struct statements statements;
    struct shape stated_shape;
    int keys_assigned;
    enum claim_kind claim_kinds[MOST_CLAIMS];
    bool has_board, follows_gap;
    bool goal_follows;           // a label has said that the next board is the goal
    char early_goal[GOAL_BYTES]; // stated before any board has shown the shape
    uint64_t early_goal_line, last_goal_hash;
    char id[MAX_ID_BYTES];
};

struct reader *reader_open(struct source *source, const struct reading_options *options,
                           struct error *error)
{
    struct reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        (void)error_no_memory(error);
        return NULL;
    }
    struct error cause;
    if (source_expect_text(source, error)) {
        if (survey_text(source->scan, options, &reader->reading, &cause)) {
            reader->source = source;
            reader->options = options;
            reader->rows = (struct rows){&source->scan, reader->reading.window.cut,
                                         .keys = &reader->reading.header};
            reader->rules = (struct board_rules){options->shape, options->positions,
                                                 reader->reading.zero_blank};
            if (reader->reading.doubts_first_line)
                reader->statements.doubtful_line = reader->reading.first_line;
            return reader;
        }
        error_set(error, cause.fault, "%s: %s", source->name, cause.message);
    }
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
    return &reader->statements;
}

const struct reading *reader_reading(const struct reader *reader)
{
    return &reader->reading;
}

static bool state_goal(struct reader *reader, const struct board *goal, uint64_t line,
                       struct error *error)
{
    struct statements *statements = &reader->statements;
    if (statements->goal_line && !board_equals(goal, &statements->goal))
        return error_refuse(error,
                            "the goal differs from that of line %" PRIu64 "; a run has one goal",
                            statements->goal_line);
    statements->goal_line = statements->goal_line ? statements->goal_line : line;
    statements->goal = *goal;
    return true;
}

/** Text that is no goal of the boards' shape is only talk. */
static bool hear_goal(struct reader *reader, struct span text, uint64_t line, struct error *error)
{
    uint64_t hash = hash_bytes(0, text.at, text.size);
    if (!text.size || text.size >= GOAL_BYTES || hash == reader->last_goal_hash)
        return true;
    if (!reader->has_board) {
        *(char *)mempcpy(reader->early_goal, text.at, text.size) = '\0';
        reader->early_goal_line = line;
        return true;
    }
    struct board_rules rules = {reader->rules.shape, reader->rules.positions, false};
    struct shape shape;
    struct board goal;
    if (goal_parse(text, &rules, &shape, &goal, error) && !state_goal(reader, &goal, line, error))
        return false;
    reader->last_goal_hash = hash;
    return true;
}

/** Takes in a title, a comment or a label. */
static bool hear_remark(struct reader *reader, const struct row *row, struct error *error)
{
    struct span text = span_trim(row_without_comment_sign(row->text)), stated, word;
    bool is_label = row->kind == ROW_GOAL && goal_label(text, &stated);
    if (is_label || goal_mentioned(text, &stated)) {
        bool announces = is_label || (row->kind == ROW_DATA && span_end(text)[-1] == ':');
        reader->goal_follows |= announces && !span_next_word(&(struct span){stated.at, stated.size},
                                                             &word, &(enum gap){0});
        if (!hear_goal(reader, stated, row->line, error))
            return false;
        if (is_label)
            return true;
    }
    if (reader->has_board)
        return true;
    if (size_stated(text).rows)
        reader->stated_shape = size_stated(text);
    double number;
    if (row->kind == ROW_DATA && span_next_word(&text, &word, &(enum gap){0}) &&
        span_number(word, &number) && number >= 0 && number < 0x1p53 &&
        !span_next_word(&text, &word, &(enum gap){0})) {
        reader->statements.count = (uint64_t)number;
        reader->statements.count_line = row->line;
    }
    return true;
}

static struct shape shape_in_words(const struct reader *reader)
{
    const struct reading *reading = &reader->reading;
    const struct row *row = &reader->row;
    struct shape sides = {tile_value(row_field(row, reading->rows)),
                          tile_value(row_field(row, reading->columns))};
    const struct shape shapes[] = {reading->named_shape, sides,
                                   size_stated(row_field(row, reading->size)),
                                   reader->stated_shape};
    for (size_t at = 0; at < sizeof shapes / sizeof *shapes; at++)
        if (shape_is_supported(shapes[at]))
            return shapes[at];
    return (struct shape){0, 0};
}

static bool take_board(struct reader *reader, const struct tiles *tiles, struct record *record,
                       struct error *error)
{
    struct board_rules rules = reader->rules;
    if (!rules.shape.rows && shape_cells(shape_in_words(reader)) == tiles->count)
        rules.shape = shape_in_words(reader);
    if (!tiles_to_board(tiles, &rules, &record->shape, &record->board, error))
        return false;
    if (reader->has_board)
        return true;
    reader->has_board = true;
    reader->rules.shape = record->shape;
    reader->rules.zero_blank |= !tiles_count_from_one(tiles);
    return hear_goal(reader, span_of(reader->early_goal), reader->early_goal_line, error);
}

static bool take_id(struct reader *reader, struct record *record, struct error *error)
{
    const struct reading *reading = &reader->reading;
    const struct row *row = &reader->row;
    struct span id = row_field(row, reading->id);
    if (!id.size)
        return true;
    if (!is_digit(*id.at))
        id = span_between(id.at, span_end(row->fields[reading->id + reading->id_words - 1]));
    size_t size = 0;
    for (size_t at = 0; at < id.size; at += 1 + (row->quoted[reading->id] && id.at[at] == '"')) {
        if (size == MAX_ID_BYTES)
            return error_refuse(error, "the id is longer than the limit of %d bytes", MAX_ID_BYTES);
        reader->id[size++] = id.at[at];
    }
    record->id = (struct span){reader->id, size};
    return span_is_utf8(record->id) ||
           error_refuse(error, "the id is not UTF-8 text; save the file as UTF-8");
}

static enum claim_kind kind_of_claim(const struct name *name)
{
    struct span text = span_of(name->shown.text);
    if (name->meaning.role == ROLE_COST)
        return CLAIM_COST;
    if (span_mentions(text, "len") || span_mentions(text, "dist") || span_mentions(text, "depth"))
        return CLAIM_LENGTH;
    return span_is_one_of(text, "solution path plan actions") ? CLAIM_MOVES : CLAIM_EITHER;
}

static void take_claims(const struct reader *reader, struct record *record)
{
    const struct reading *reading = &reader->reading;
    const struct row *row = &reader->row;
    for (int at = 0, taken = NO_FIELD; at < reading->claim_count; at++) {
        int field = reading->claims[at];
        // Between spaces, a row simply ends where it has nothing more to say.
        if (field <= taken || (reading->window.cut == CUT_WORDS && field >= row->count && at > 0))
            continue;
        struct claim *claim = &record->claims[record->claim_count++];
        *claim =
            (struct claim){row_field(row, field),
                           field < reading->header.count ? reader->claim_kinds[at] : CLAIM_EITHER};
        // There, too, moves such as "U L L" run on over several fields.
        bool runs_on =
            reading->window.cut == CUT_WORDS && claim->text.size && is_letter(*claim->text.at);
        for (taken = field;
             runs_on && taken + 1 < row->count && is_letter(*row->fields[taken + 1].at);)
            claim->text = span_between(claim->text.at, span_end(row->fields[++taken]));
    }
}

/** A number too many would otherwise drop out of the window unseen. */
static bool check_field_count(const struct reader *reader, struct error *error)
{
    const struct reading *reading = &reader->reading;
    const struct row *row = &reader->row;
    int usual = reading->header.count > reading->usual_fields ? reading->header.count
                                                              : reading->usual_fields;
    for (int field = usual; reading->window.count > 1 && field < row->count; field++)
        if (row->fields[field].size && is_digit(*row->fields[field].at))
            return usual == reading->window.count
                       ? error_refuse(error, "%d tiles, where other rows have %d", row->count,
                                      usual)
                       : error_refuse(error, "%d entries, where other rows have %d", row->count,
                                      usual);
    return true;
}

static bool take_row(struct reader *reader, struct record *record, struct error *error)
{
    struct reading *reading = &reader->reading;
    const struct row *row = &reader->row;
    if (reading->header.count != reader->keys_assigned) {
        columns_assign(reading, reader->options);
        reader->keys_assigned = reading->header.count;
        for (int at = 0; at < reading->claim_count && reading->claims[at] < reading->header.count;
             at++)
            reader->claim_kinds[at] = kind_of_claim(&reading->header.names[reading->claims[at]]);
    }
    struct tiles tiles;
    window_tiles(reading->window,
                 reading->header.count && reading->window.count > 1 &&
                         reading->window.cut != CUT_WORDS
                     ? reading->order
                     : NULL,
                 row, &tiles);
    if (!check_field_count(reader, error) || !take_board(reader, &tiles, record, error) ||
        !take_id(reader, record, error))
        return false;
    take_claims(reader, record);
    struct span goal = row_field(row, reading->goal);
    int last =
        reading->goal + reading->window.count - 1; // a goal may have a field for each cell too
    if (goal.size && last < row->count && last < reading->header.count &&
        reading->window.cut != CUT_JSON && reading->header.names[last].meaning.role == ROLE_GOAL)
        goal = span_between(goal.at, span_end(row->fields[last]));
    return hear_goal(reader, goal, row->line, error);
}

static bool is_remark(const struct reader *reader)
{
    const struct row *row = &reader->row;
    const struct reading *reading = &reader->reading;
    if (row->kind != ROW_DATA || row->line < reading->first_line)
        return true;
    return reading->window.cut == CUT_JSON && row->count == 0 && !reader->has_board;
}

enum step { STEP_NOTHING, STEP_BOARD, STEP_BAD };

static enum step take_stack(struct reader *reader, struct record *record, struct error *error)
{
    struct stack *stack = &reader->stack;
    int lines = stack->lines, height = reader->reading.grid.height;
    stack->lines = 0;
    record->line = stack->first_line;
    if (lines == height)
        return take_board(reader, &stack->tiles, record, error) ? STEP_BOARD : STEP_BAD;
    error_set(error, FAULT_REFUSED, "the board has only %d of its %d lines", lines, height);
    return STEP_BAD;
}

static bool repeats_header(const struct reader *reader)
{
    uint64_t hash = reader->reading.header_hash;
    return hash && name_key(reader->row.text) == hash;
}

/** Whether a row that holds no board is a comment after all, or the title of a new part. */
static bool is_aside(const struct reader *reader)
{
    const struct row *row = &reader->row;
    struct span text = span_trim(row->text);
    if (reader->reading.window.cut == CUT_JSON || !text.size)
        return false;
    if (row_without_comment_sign(row->text).at != row->text.at)
        return !resembles_tiles(row_field(row, reader->reading.window.first), LEAST_MEANT_TILES) ||
               reader->reading.window.first == 0;
    bool is_alone = row->count == 1 || reader->reading.window.cut == CUT_WORDS;
    return reader->has_board && is_alone && is_letter(*text.at) &&
           !resembles_tiles(text, LEAST_MEANT_TILES) &&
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
    if (reader->reading.grid.width) {
        enum stacking stacking = stack_add(&reader->stack, reader->reading.grid, row);
        reader->goal_follows |= row->kind == ROW_GOAL && stacking == STACK_GROWING;
        if (stacking != STACK_IGNORED)
            return stacking == STACK_GROWING ? STEP_NOTHING : take_stack(reader, record, error);
    } else if (!is_remark(reader)) {
        bool is_board = take_row(reader, record, error);
        // Files that were joined repeat their header, which may even read as a board.
        if ((!is_board || reader->reading.window.count > 1) && repeats_header(reader))
            return STEP_NOTHING;
        if (is_board || !is_aside(reader))
            return is_board ? STEP_BOARD : STEP_BAD;
    }
    bool is_header = reader->reading.header.count > 1 && repeats_header(reader);
    return row->kind == ROW_EMPTY || is_header || hear_remark(reader, row, error) ? STEP_NOTHING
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
            return reader->stack.lines && take_stack(reader, record, error) ? RECORD_BAD
                                                                            : RECORD_ENDED;
        if (reader->row.text.size > MAX_LINE_BYTES) {
            error_set(error, FAULT_REFUSED, "%s:%" PRIu64 ": longer than the limit of %d bytes",
                      reader->source->name, reader->row.line, MAX_LINE_BYTES);
            return RECORD_FAILED;
        }
        enum step step = take_step(reader, record, error);
        reader->follows_gap = reader->row.kind == ROW_EMPTY;
        if (step == STEP_BOARD && reader->goal_follows) {
            reader->goal_follows = false;
            step =
                state_goal(reader, &record->board, record->line, error) ? STEP_NOTHING : STEP_BAD;
        }
        if (step != STEP_NOTHING)
            return step == STEP_BOARD ? RECORD_READ : RECORD_BAD;
    }
}
