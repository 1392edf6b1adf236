#include "results/answer_table.h"

#include "puzzle/goal.h"
#include "results/fields.h"

#include <jansson.h>
#include <string.h>

enum {
    JSON_ID_BYTES = 6 * MAX_ID_BYTES + 2,
    ROW_BYTES = JSON_ID_BYTES + MAX_SOLUTION_LENGTH + 2048
};

/** A row on its way. With `names_only`, each field is its column's name. */
struct line {
    const struct answer_table *table;
    bool names_only;
    char *at;
    char text[ROW_BYTES];
};

static void begin_line(struct line *line, const struct answer_table *table, bool names_only)
{
    line->table = table;
    line->names_only = names_only;
    line->at = line->text;
}

static bool is_json(const struct line *line)
{
    return line->table->syntax == SYNTAX_JSONL;
}

static char separator(const struct line *line)
{
    return line->table->syntax == SYNTAX_TSV ? '\t' : ',';
}

/** Begins a field, and returns whether its value is to follow. */
static bool field(struct line *line, const char *name, bool has_value)
{
    if (is_json(line)) {
        line->at = stpcpy(line->at, line->at == line->text ? "{\"" : ",\"");
        line->at = stpcpy(stpcpy(line->at, name), has_value ? "\":" : "\":null");
        return has_value;
    }
    if (line->at > line->text)
        *line->at++ = separator(line);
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
    fwrite(line->text, 1, (size_t)(line->at - line->text), line->table->out);
}

static void put_id(struct line *line, const struct answer *answer)
{
    if (!field(line, "id", true))
        return;
    char name[ANSWER_NAME_SIZE];
    answer_name(answer, name);
    if (!is_json(line)) {
        line->at = field_text(line->at, name, separator(line));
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

static void put_answer(const struct answer_table *table, bool names_only,
                       const struct answer *answer, int split)
{
    static const char *const parts[] = {"train", "validation", "test"};
    bool has_solution = answer_has_solution(answer);
    struct line line;
    begin_line(&line, table, names_only);
    put_id(&line, answer);
    put_word(&line, "status", answer_status_names[answer->status]);
    put_count(&line, "length", has_solution, answer->moves.size);
    put_cost(&line, "cost", answer->cost);
    if (!table->lacks_moves && field(&line, "moves", has_solution)) {
        json_mark(&line, '"');
        line.at = field_moves(line.at, table->notation, answer->moves.data, answer->moves.size);
        json_mark(&line, '"');
    }
    put_cost(&line, "lower_bound", answer->lower_bound);
    put_cost(&line, "estimate", answer->estimate);
    put_effort(&line, !table->lacks_effort, answer_effort(answer));
    if (table->with_first_moves && field(&line, "first_moves", has_solution)) {
        json_mark(&line, '"');
        line.at = field_move_set(line.at, table->notation, answer->first_moves);
        json_mark(&line, '"');
    }
    if (table->with_tiles)
        put_tiles(&line, "tiles", &answer->board);
    if (table->with_split)
        put_word(&line, "split", parts[split]);
    if (table->with_tiles)
        put_puzzle(&line);
    end_line(&line);
}

void answer_table_header(const struct answer_table *table)
{
    if (table->syntax != SYNTAX_JSONL)
        put_answer(table, true, &(struct answer){0}, 0);
}

void answer_table_row(const struct answer_table *table, const struct answer *answer, int split)
{
    put_answer(table, false, answer, split);
}

static void put_iteration(const struct answer_table *table, bool names_only,
                          const struct answer *answer, size_t number, struct iteration iteration)
{
    struct line line;
    begin_line(&line, table, names_only);
    put_id(&line, answer);
    put_count(&line, "iteration", true, number);
    put_cost(&line, "bound", iteration.bound);
    put_effort(&line, true, iteration.effort);
    put_count(&line, "complete", true, iteration.complete);
    end_line(&line);
}

void iteration_table_header(const struct answer_table *table)
{
    if (table->syntax != SYNTAX_JSONL)
        put_iteration(table, true, &(struct answer){0}, 0, (struct iteration){0});
}

void iteration_table_rows(const struct answer_table *table, const struct answer *answer)
{
    for (size_t at = 0; at < answer_iteration_count(answer); at++)
        put_iteration(table, false, answer, at + 1, answer_iterations(answer)[at]);
}
