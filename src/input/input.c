#include "input/input.h"

#include "input/board_file.h"
#include "input/goal_choice.h"
#include "input/spool.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct input {
    const struct request *request;
    const struct console *console;
    const struct input_notes *notes;
    struct input_summary summary;
    struct layout_options options;
    uint64_t skipped;
    struct spool spool;
    struct bytes entry;
};

static bool add_board(struct input *input, const struct record *record,
                      struct goal_evidence *evidence, struct error *error)
{
    struct input_summary *summary = &input->summary;
    if (summary->count == 0) {
        summary->shape = input->options.shape = record->shape;
        if (!goal_for_shape(input->request, summary->shape, &summary->goal, error))
            return false;
    }
    summary->count++;
    summary->id_width = record->id.size > summary->id_width ? record->id.size : summary->id_width;
    evidence->boards++;
    evidence->unsolvable += !board_reaches(summary->shape, &record->board, &summary->goal);
    struct bytes *entry = &input->entry;
    entry->size = 0;
    bytes_put(entry, record->board.tiles, (size_t)shape_cells(summary->shape));
    bytes_put(entry, record->id.at, record->id.size);
    summary->digest = hash_bytes(summary->digest, entry->data, entry->size);
    return spool_put(&input->spool, cursor_over(entry), error);
}

static bool read_option_board(struct input *input, struct error *error)
{
    struct span text = span_of(input->request->board);
    struct board_rules rules = {input->options.shape, input->options.positions, false};
    struct record record = {.id = SPAN_EMPTY};
    struct goal_evidence evidence = {0};
    struct tiles tiles = tiles_of_fields(&text, 1);
    struct error cause;
    if (!tiles_to_board(&tiles, &rules, &record.shape, &record.board, &cause))
        return error_refuse(error, "--board: %s", cause.message);
    return add_board(input, &record, &evidence, error) &&
           goal_suits_file(input->request, input->console, "--board", record.shape,
                           &input->summary.goal, evidence, &(struct statements){0}, error);
}

static bool reject_row(struct input *input, const char *name, uint64_t line, struct error *error)
{
    struct error cause = *error;
    if (!input->request->skip_invalid)
        return error_refuse(error, "%s:%" PRIu64 ": %s", name, line, cause.message);
    console_notice(input->console, "%s:%" PRIu64 ": left out: %s", name, line, cause.message);
    input->skipped++;
    return true;
}

/** Refuses a file whose words leave open what its boards are. */
static bool check_statements(const struct input *input, const char *name,
                             const struct statements *statements, uint64_t rows,
                             struct error *error)
{
    struct shape shape = input->summary.shape, said = statements->size;
    if (statements->positions_line && !input->request->positions && !input->request->no_positions)
        return error_refuse(error,
                            "%s:%" PRIu64
                            ": the file speaks of positions; pass --positions if entry t "
                            "is the cell of tile t, or --no-positions if it is the tile in cell t",
                            name, statements->positions_line);
    if (input->options.is_shape_given)
        return true;
    bool is_count_and_side =
        (uint64_t)said.rows * (uint64_t)said.columns == rows * (uint64_t)shape.rows;
    uint64_t size_line = statements->is_size_bare || rows == 1 ? statements->size_line : 0;
    if (!size_line && rows == 1 && statements->count == (uint64_t)shape.columns) {
        said = (struct shape){shape.columns, shape.columns}; // a square that may have lost rows
        size_line = statements->count_line;
    }
    if (size_line && shape_cells(said) > shape_cells(shape) && !is_count_and_side)
        return error_refuse(error,
                            "%s:%" PRIu64
                            ": the size is %dx%d, but the boards are %dx%d; if that is no "
                            "size, pass --size %dx%d",
                            name, size_line, said.rows, said.columns, shape.rows, shape.columns,
                            shape.rows, shape.columns);
    if (statements->spare_row_line && rows == 1)
        return error_refuse(error,
                            "%s:%" PRIu64
                            ": this could be a faulty row of the board; if it is none, "
                            "pass --size %dx%d",
                            name, statements->spare_row_line, shape.rows, shape.columns);
    return true;
}

/** Writes where a text's boards stand, such as: field 2 of 3 ("state") */
static char *spell_place(char *at, const struct text_layout *layout)
{
    struct field_range range = layout->range;
    const struct name *names = layout->header.names;
    int end = range.first + range.count;
    int fields =
        layout->header.count > layout->usual.fields ? layout->header.count : layout->usual.fields;
    if (layout->grid.width)
        return at + sprintf(at, "grids of %d lines", layout->grid.height);
    if (range.count >= fields && range.cut != CUT_JSON)
        return stpcpy(at, "whole lines");
    at += range.count == 1 ? sprintf(at, "field %d of %d", end, fields)
                           : sprintf(at, "fields %d to %d of %d", range.first + 1, end, fields);
    if (end > layout->header.count)
        return at;
    return at + (range.count == 1
                     ? sprintf(at, " (\"%s\")", names[end - 1].shown.text)
                     : sprintf(at, " (\"%s\" to \"%s\")", names[range.first].shown.text,
                               names[end - 1].shown.text));
}

static void tell_layout(const struct input *input, const struct board_file *file, uint64_t boards)
{
    const struct statements *statements = board_file_statements(file);
    struct shape shape = input->summary.shape;
    char text[512]; // has room for two names and all the numbers
    char *at = file->format == FILE_TEXT
                   ? spell_place(text, &file->text.layout)
                   : stpcpy(text, file->results ? "a results file" : "a NumPy array");
    if (input->request->positions)
        at = stpcpy(at, ", as positions");
    else if (statements->counts_from_one)
        at += sprintf(at, ", with %d as the blank", shape_cells(shape));
    if (statements->passed_count)
        at += sprintf(at, "; passed over %s", statements->passed_count == 1 ? "line" : "lines");
    for (uint64_t line = 0; line < statements->passed_count && line < LISTED_LINES; line++)
        at += sprintf(at, "%s %" PRIu64, line ? "," : "", statements->passed[line]);
    if (statements->passed_count > LISTED_LINES)
        sprintf(at, " and %" PRIu64 " more", statements->passed_count - LISTED_LINES);
    console_notice(input->console, "%s: read %" PRIu64 " %s of %dx%d from %s", file->source.name,
                   boards, boards == 1 ? "board" : "boards", shape.rows, shape.columns, text);
}

static void tell_doubts(const struct input *input, const char *name,
                        const struct statements *statements, uint64_t rows)
{
    struct shape shape = input->summary.shape;
    uint64_t said = statements->count, cells = (uint64_t)shape_cells(shape);
    bool is_size = said == (uint64_t)shape.rows || said == cells || said == cells - 1;
    if (statements->count_line && said != rows && !is_size)
        console_notice(input->console,
                       "%s:%" PRIu64 ": %" PRIu64 " is neither the boards' size nor their "
                       "number, %" PRIu64,
                       name, statements->count_line, said, rows);
    if (statements->doubtful_line)
        console_notice(input->console,
                       "%s:%" PRIu64 ": read as a board; if it numbers the columns, put # "
                       "before it",
                       name, statements->doubtful_line);
}

static bool read_records(struct input *input, struct board_file *file, struct error *error)
{
    const char *name = file->source.name;
    const struct input_notes *notes = input->notes;
    struct goal_evidence evidence = {0};
    struct record record;
    uint64_t rows = 0;
    const struct text_layout *layout = file->format == FILE_TEXT ? &file->text.layout : NULL;
    if (notes && !notes->begin(notes->context, name, layout, error))
        return false;
    for (enum record_outcome outcome;
         (outcome = board_file_next(file, &record, error)) != RECORD_ENDED; rows++) {
        if (outcome == RECORD_FAILED || atomic_load(input->console->stop))
            return false;
        if (outcome == RECORD_READ && notes && !notes->take(notes->context, &record, error)) {
            if (error->fault != FAULT_REFUSED)
                return false;
            outcome = RECORD_BAD;
        }
        if (!(outcome == RECORD_BAD ? reject_row(input, name, record.line, error)
                                    : add_board(input, &record, &evidence, error)))
            return false;
    }
    if (!evidence.boards)
        return rows || error_refuse(error, "%s holds no boards", name);
    if (!check_statements(input, name, board_file_statements(file), rows, error))
        return false;
    tell_layout(input, file, evidence.boards);
    tell_doubts(input, name, board_file_statements(file), rows);
    return goal_suits_file(input->request, input->console, name, input->summary.shape,
                           &input->summary.goal, evidence, board_file_statements(file), error);
}

static bool read_files(struct input *input, struct error *error)
{
    const struct console *console = input->console;
    bool read = true;
    console->awaits_input(true);
    for (int number = 0; read && number < input->request->file_count; number++) {
        struct board_file file;
        read = board_file_open(&file, input->request->files[number], &input->options, error) &&
               read_records(input, &file, error);
        board_file_close(&file);
    }
    console->awaits_input(false);
    if (atomic_load(console->stop))
        return error_stopped(error);
    if (read && input->skipped)
        console_notice(console, "left out %" PRIu64 " of %" PRIu64 " rows", input->skipped,
                       input->skipped + input->summary.count);
    return read && (input->summary.count || error_refuse(error, "no row holds a valid board"));
}

struct input *input_read(const struct request *request, const struct console *console,
                         const struct input_notes *notes, struct input_summary *summary,
                         struct error *error)
{
    struct input *input = malloc(sizeof *input);
    if (!input) {
        (void)error_no_memory(error);
        return NULL;
    }
    *input = (struct input){request, console, notes,
                            .options = {.column = request->column,
                                        .answer_column = request->answer_column,
                                        .positions = request->positions}};
    bool is_understood = goal_shape_given(request, &input->options.shape, error) &&
                         (!request->positions || !request->no_positions ||
                          error_refuse(error, "--positions and --no-positions exclude each other"));
    input->options.is_shape_given = input->options.shape.rows;
    if (is_understood && spool_open(&input->spool, error) &&
        (request->board ? read_option_board(input, error) : read_files(input, error)) &&
        spool_rewind(&input->spool, error)) {
        *summary = input->summary;
        return input;
    }
    input_close(input);
    return NULL;
}

static enum supply next_board(void *context, struct answer *answer, struct error *error)
{
    struct input *input = context;
    struct cursor entry;
    if (!spool_take(&input->spool, answer->number, &entry, error))
        return SUPPLY_FAILED;
    size_t cells = (size_t)shape_cells(input->summary.shape);
    memcpy(answer->board.tiles, entry.data, cells);
    answer->id.size = 0;
    bytes_put(&answer->id, entry.data + cells, entry.size - cells);
    return SUPPLY_READY;
}

struct board_source input_source(struct input *input)
{
    return (struct board_source){next_board, .context = input};
}

void input_close(struct input *input)
{
    if (!input)
        return;
    spool_close(&input->spool);
    bytes_free(&input->entry);
    free(input);
}
