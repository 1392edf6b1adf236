#include "results/answer_table.h"

#include "puzzle/goal.h"
#include "results/fields.h"
#include "results/layout.h"
#include "solver/path_row.h"

#include <jansson.h>
#include <string.h>

enum {
    JSON_ID_BYTES = 6 * MAX_ID_BYTES + 2,
    ROW_BYTES = JSON_ID_BYTES + MAX_SOLUTION_LENGTH + 2048
};

static const struct answer HEADER = {0}; // its row is the names of the columns
static const char separators[] = {[SYNTAX_TSV] = '\t', [SYNTAX_CSV] = ','};

/** A row on its way. With `names_only`, each field is its column's name. */
struct line {
    const struct answer_table *table;
    bool names_only;
    char *start, *at;
};

static bool is_json(const struct line *line)
{
    return line->table->syntax == SYNTAX_JSONL;
}

/** Begins a field, and returns whether its value is to follow. */
static bool field(struct line *line, const char *name, bool has_value)
{
    if (is_json(line)) {
        line->at = stpcpy(line->at, line->at == line->start ? "{\"" : ",\"");
        line->at = stpcpy(stpcpy(line->at, name), has_value ? "\":" : "\":null");
        return has_value;
    }
    if (line->at > line->start)
        *line->at++ = separators[line->table->syntax];
    if (line->names_only)
        line->at = stpcpy(line->at, name);
    return has_value && !line->names_only;
}

static void json_mark(struct line *line, char mark)
{
    if (is_json(line))
        *line->at++ = mark;
}

static void end_line(struct line *line)
{
    json_mark(line, '}');
    *line->at++ = '\n';
    fwrite(line->start, 1, (size_t)(line->at - line->start), line->table->out);
}

static void put_id(struct line *line, const struct answer *answer)
{
    if (!field(line, "id", true))
        return;
    char name[ANSWER_NAME_SIZE];
    answer_name(answer, name);
    if (!is_json(line)) {
        line->at = field_text(line->at, name, separators[line->table->syntax]);
        return;
    }
    json_t *id = json_string(name);
    size_t size = json_dumpb(id, line->at, JSON_ID_BYTES, JSON_ENCODE_ANY);
    line->at = size ? line->at + size : stpcpy(line->at, "null");
    json_decref(id);
}

static void put_word(struct line *line, const char *name, const char *word)
{
    if (!field(line, name, true))
        return;
    json_mark(line, '"');
    line->at = stpcpy(line->at, word);
    json_mark(line, '"');
}

static void put_moves(struct line *line, const char *name, bool has_value, const uint8_t *moves,
                      size_t length)
{
    if (!field(line, name, has_value))
        return;
    char letters[MOVE_COUNT];
    for (int move = 0; move < MOVE_COUNT; move++)
        letters[move] = notation_letter(line->table->notation, move);
    json_mark(line, '"');
    char *at = line->at;
    for (size_t i = 0; i < length; i++)
        at[i] = letters[moves[i]];
    line->at += length;
    json_mark(line, '"');
}

/** In the notation's order. */
static void put_first_moves(struct line *line, bool has_value, int mask)
{
    const struct notation *notation = line->table->notation;
    uint8_t moves[MOVE_COUNT], count = 0;
    for (const char *letter = notation->letters; *letter; letter++)
        if (mask >> notation_move(notation, *letter) & 1)
            moves[count++] = (uint8_t)notation_move(notation, *letter);
    put_moves(line, "first_moves", has_value, moves, count);
}

static void put_count(struct line *line, const char *name, bool has_value, uint64_t count)
{
    if (field(line, name, has_value))
        line->at = field_count(line->at, count);
}

static void put_cost(struct line *line, const char *name, int64_t cost)
{
    if (field(line, name, cost != COST_NONE))
        line->at = field_cost(line->at, cost, line->table->puzzle->cost_scale);
}

static void put_effort(struct line *line, bool has_value, struct effort effort)
{
    put_count(line, "expanded", has_value, effort.expanded);
    put_count(line, "generated", has_value, effort.generated);
    if (field(line, "seconds", has_value))
        line->at = field_seconds(line->at, effort.seconds);
}

static void put_tiles(struct line *line, const char *name, const struct board *board)
{
    if (!field(line, name, true))
        return;
    json_mark(line, '[');
    for (int cell = 0; cell < shape_cells(line->table->puzzle->shape); cell++) {
        if (cell)
            *line->at++ = is_json(line) ? ',' : ' ';
        line->at = field_count(line->at, board->tiles[cell]);
    }
    json_mark(line, ']');
}

/** Whatever a reader of the tiles would not assume. */
static void put_puzzle(struct line *line)
{
    const struct puzzle *puzzle = line->table->puzzle;
    struct board usual = goal_preset_board(GOAL_BLANK_LAST, puzzle->shape);
    if (puzzle->shape.rows != puzzle->shape.columns) {
        char size[FIELD_NUMBER_BYTES];
        snprintf(size, sizeof size, "%dx%d", puzzle->shape.rows, puzzle->shape.columns);
        put_word(line, "size", size);
    }
    if (!board_equals(&puzzle->goal, &usual))
        put_tiles(line, "goal", &puzzle->goal);
}

static int part_of(const struct answer_table *table, const struct board *board)
{
    return splitter_part(table->splitter, table->split, SPLIT_PARTS, board);
}

static void put_part(struct line *line, int part)
{
    static const char *const parts[SPLIT_PARTS] = {"train", "validation", "test"};
    if (part < SPLIT_PARTS)
        put_word(line, "split", parts[part]);
    else
        field(line, "split", false);
}

void answer_table_row(const struct answer_table *table, const struct answer *answer)
{
    bool has_solution = answer_has_solution(answer);
    char text[ROW_BYTES];
    struct line line = {table, answer == &HEADER, text, text};
    put_id(&line, answer);
    put_word(&line, "status", answer_status_names[answer->status]);
    put_count(&line, "length", has_solution, answer->moves.size);
    put_cost(&line, "cost", answer->cost);
    if (!table->lacks_moves)
        put_moves(&line, "moves", has_solution, answer->moves.data, answer->moves.size);
    put_cost(&line, "lower_bound", answer->lower_bound);
    put_cost(&line, "estimate", answer->estimate);
    put_effort(&line, !table->lacks_effort, answer_effort(answer));
    if (table->with_first_moves)
        put_first_moves(&line, has_solution, answer->first_moves);
    if (table->with_tiles)
        put_tiles(&line, "tiles", &answer->board);
    if (table->splitter)
        put_part(&line, part_of(table, &answer->board));
    if (table->with_tiles)
        put_puzzle(&line);
    if (table->with_walk_length && field(&line, "walk_length", table->seeded.are_walks))
        line.at =
            field_count(line.at, (uint64_t)seeded_walk_length(&table->seeded, answer->number));
    if (table->with_cut_short)
        put_count(&line, "cut_short", true, answer->is_cut_short);
    end_line(&line);
}

static void put_iteration(const struct answer_table *table, const struct answer *answer,
                          size_t number, struct iteration iteration)
{
    char text[ROW_BYTES];
    struct line line = {table, answer == &HEADER, text, text};
    put_id(&line, answer);
    put_count(&line, "iteration", true, number);
    put_cost(&line, "bound", iteration.bound);
    put_effort(&line, true, iteration.effort);
    put_count(&line, "complete", true, iteration.complete);
    if (table->with_widths)
        put_count(&line, "width", true, iteration.width);
    end_line(&line);
}

void iteration_table_rows(const struct answer_table *table, const struct answer *answer)
{
    for (size_t at = 0; at < answer_iteration_count(answer); at++)
        put_iteration(table, answer, at + 1, answer_iterations(answer)[at]);
}

static void put_path_row(const struct answer_table *table, const struct answer *answer,
                         const struct path_row *row, int move, uint64_t source, int source_part)
{
    char text[ROW_BYTES];
    struct line line = {table, answer == &HEADER, text, text};
    put_id(&line, answer);
    put_count(&line, "source", true, source);
    put_count(&line, "length", true, answer->moves.size - row->step);
    put_cost(&line, "cost", row->cost);
    put_moves(&line, "move", true, &(uint8_t){(uint8_t)move}, 1);
    if (table->with_first_moves)
        put_first_moves(&line, true, path_row_first_moves(row, answer));
    put_tiles(&line, "tiles", &row->board);
    if (table->splitter)
        put_part(&line, part_of(table, &row->board) == source_part ? source_part : NO_PART);
    put_puzzle(&line);
    end_line(&line);
}

void path_table_rows(const struct answer_table *table, const struct answer *answer, uint64_t source)
{
    if (answer->status != ANSWER_SOLVED)
        return;
    int part = table->splitter ? part_of(table, &answer->board) : NO_PART;
    for (struct path_row row = path_row_first(answer); row.step < answer->moves.size;
         path_row_advance(&row, table->puzzle, answer))
        put_path_row(table, answer, &row, answer->moves.data[row.step], source, part);
}

void answer_table_header(const struct answer_table *table)
{
    if (table->syntax == SYNTAX_JSONL)
        return;
    if (table->rows == ROWS_OF_ITERATIONS)
        put_iteration(table, &HEADER, 0, (struct iteration){0});
    else if (table->rows == ROWS_OF_PATHS)
        put_path_row(table, &HEADER, &(struct path_row){0}, 0, 0, NO_PART);
    else
        answer_table_row(table, &HEADER);
}
