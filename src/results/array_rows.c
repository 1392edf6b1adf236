#include "results/array_rows.h"

#include <string.h>

#include "solver/path_row.h"

// NULL if the run has no such array, or memory ran out.
static inline void *add_row(struct array_rows *rows, enum array array)
{
    struct pending_rows *pending = &rows->arrays[array];
    struct bytes *bytes = &pending->bytes;
    if (!pending->layout.path)
        return NULL;
    if (bytes->capacity - bytes->size < pending->row_size)
        return bytes_extend(bytes, pending->row_size);
    bytes->size += pending->row_size;
    return bytes->data + bytes->size - pending->row_size;
}

static inline void put(struct array_rows *rows, enum array array, const void *value, size_t size)
{
    void *row = add_row(rows, array);
    if (row)
        memcpy(row, value, size);
}

#define PUT(rows, array, type, value) put(rows, array, &(type){(type)(value)}, sizeof(type))

static void put_text(struct array_rows *rows, enum array array, const void *text, size_t size)
{
    size_t width = rows->arrays[array].row_size;
    void *row = add_row(rows, array);
    if (row)
        memset(row, 0, width);
    if (row && size)
        memcpy(row, text, size < width ? size : width);
}

static inline void put_cost(struct array_rows *rows, enum array array, enum array scaled,
                            int64_t cost)
{
    PUT(rows, array, double, puzzle_user_cost(&rows->description->puzzle, cost));
    PUT(rows, scaled, int64_t, cost == COST_NONE ? NO_SCALED_COST : cost);
}

void rows_init(struct array_rows *rows, const struct description *description)
{
    *rows = (struct array_rows){.description = description, .seeded = description->seeded};
    for (enum array array = 0; array < ARRAYS; array++)
        rows->arrays[array].layout = layout_of(array, description);
    for (int move = 0; move < MOVE_COUNT; move++)
        rows->move_numbers[move] = (uint8_t)notation_number(&description->notation, move);
    for (size_t mask = 0; mask < sizeof rows->masks; mask++)
        for (int move = 0; move < MOVE_COUNT; move++)
            rows->masks[mask] |= (mask >> move & 1) << rows->move_numbers[move];
    splitter_init(&rows->splitter, description->puzzle.shape, &description->puzzle.goal);
    rows_restart(rows, 0, 0);
}

void rows_restart(struct array_rows *rows, uint64_t boards, uint64_t iterations)
{
    for (enum array array = 0; array < ARRAYS; array++) {
        struct pending_rows *pending = &rows->arrays[array];
        pending->bytes.size = 0;
        pending->columns = array == ARRAY_MOVES ? 0 : pending->layout.chunk_columns;
        pending->row_size = pending->layout.chunk_columns * pending->layout.element_size;
    }
    rows->boards = boards;
    rows->iterations = iterations;
    PUT(rows, ARRAY_ITERATION_OFFSETS, int64_t, iterations);
}

void rows_free(struct array_rows *rows)
{
    for (enum array array = 0; array < ARRAYS; array++)
        bytes_free(&rows->arrays[array].bytes);
}

bool pending_rows_widen(struct pending_rows *moves, size_t length)
{
    moves->columns = length > moves->columns ? length : moves->columns;
    if (length <= moves->row_size)
        return true;
    size_t step = moves->layout.chunk_columns, narrow = moves->row_size;
    size_t wide = (length + step - 1) / step * step, count = moves->bytes.size / narrow;
    if (!bytes_extend(&moves->bytes, count * (wide - narrow)))
        return false;
    for (size_t row = count; row-- > 0;) {
        memmove(moves->bytes.data + row * wide, moves->bytes.data + row * narrow, narrow);
        memset(moves->bytes.data + row * wide + narrow, NO_MOVE, wide - narrow);
    }
    moves->row_size = wide;
    return true;
}

static void put_moves(struct array_rows *rows, const uint8_t *restrict moves, size_t length)
{
    struct pending_rows *pending = &rows->arrays[ARRAY_MOVES];
    if (!pending->layout.path || !pending_rows_widen(pending, length))
        return;
    uint8_t *restrict row = add_row(rows, ARRAY_MOVES);
    if (!row)
        return;
    for (size_t step = 0; step < length; step++)
        row[step] = rows->move_numbers[moves[step]];
    memset(row + length, NO_MOVE, pending->row_size - length);
}

static int part_of(const struct array_rows *rows, const struct board *board)
{
    const struct contents *contents = &rows->description->contents;
    return contents_have_split(contents)
               ? splitter_part(&rows->splitter, contents->split, SPLIT_PARTS, board)
               : NO_PART;
}

static void put_labels(struct array_rows *rows, const struct answer *answer)
{
    PUT(rows, ARRAY_FIRST_MOVES, uint8_t, rows->masks[answer->first_moves]);
    PUT(rows, ARRAY_SPLIT, uint8_t, part_of(rows, &answer->board));
}

static void put_iterations(struct array_rows *rows, const struct answer *answer)
{
    for (size_t i = 0; i < answer_iteration_count(answer); i++) {
        const struct iteration *iteration = &answer_iterations(answer)[i];
        put_cost(rows, ARRAY_ITERATION_BOUND, ARRAY_SCALED_BOUND, iteration->bound);
        PUT(rows, ARRAY_ITERATION_EXPANDED, int64_t, iteration->effort.expanded);
        PUT(rows, ARRAY_ITERATION_GENERATED, int64_t, iteration->effort.generated);
        PUT(rows, ARRAY_ITERATION_SECONDS, float, iteration->effort.seconds);
        PUT(rows, ARRAY_ITERATION_COMPLETE, uint8_t, iteration->complete);
        PUT(rows, ARRAY_ITERATION_WIDTH, int64_t, iteration->width);
    }
    rows->iterations += answer_iteration_count(answer);
    PUT(rows, ARRAY_ITERATION_OFFSETS, int64_t, rows->iterations);
}

static void put_path(struct array_rows *rows, const struct answer *answer)
{
    const struct puzzle *puzzle = &rows->description->puzzle;
    int part = part_of(rows, &answer->board);
    for (struct path_row row = path_row_first(answer); row.step < answer->moves.size;
         path_row_advance(&row, puzzle, answer)) {
        put(rows, ARRAY_PATH_BOARDS, row.board.tiles, (size_t)shape_cells(puzzle->shape));
        PUT(rows, ARRAY_PATH_LENGTH, int16_t, answer->moves.size - row.step);
        PUT(rows, ARRAY_PATH_COST, double, puzzle_user_cost(puzzle, row.cost));
        PUT(rows, ARRAY_PATH_MOVE, uint8_t, rows->move_numbers[answer->moves.data[row.step]]);
        PUT(rows, ARRAY_PATH_SOURCE, int64_t, rows->boards);
        // Its source's part alone would put a board that lies on two paths in two parts.
        PUT(rows, ARRAY_PATH_SPLIT, uint8_t, part_of(rows, &row.board) == part ? part : NO_PART);
        PUT(rows, ARRAY_PATH_FIRST_MOVES, uint8_t, rows->masks[path_row_first_moves(&row, answer)]);
    }
}

void rows_add_answer(struct array_rows *rows, const struct answer *answer)
{
    const struct description *description = rows->description;
    bool has_solution = answer_has_solution(answer);
    put_text(rows, ARRAY_ID, answer->id.data, answer->id.size);
    put(rows, ARRAY_BOARDS, answer->board.tiles, (size_t)shape_cells(description->puzzle.shape));
    PUT(rows, ARRAY_STATUS, uint8_t, answer->status);
    PUT(rows, ARRAY_CUT_SHORT, uint8_t, answer->is_cut_short);
    PUT(rows, ARRAY_LENGTH, int16_t, has_solution ? (int)answer->moves.size : NO_LENGTH);
    PUT(rows, ARRAY_WALK_LENGTH, int16_t,
        rows->seeded.are_walks ? seeded_walk_length(&rows->seeded, answer->number) : NO_LENGTH);
    put_cost(rows, ARRAY_COST, ARRAY_SCALED_COST, has_solution ? answer->cost : COST_NONE);
    put_cost(rows, ARRAY_LOWER_BOUND, ARRAY_SCALED_LOWER_BOUND, answer->lower_bound);
    put_cost(rows, ARRAY_ESTIMATE, ARRAY_SCALED_ESTIMATE, answer->estimate);
    put_moves(rows, answer->moves.data, has_solution ? answer->moves.size : 0);
    put_labels(rows, answer);
    if (!description->contents.omit_iterations)
        put_iterations(rows, answer);
    if (description->contents.path && answer->status == ANSWER_SOLVED)
        put_path(rows, answer);
    rows->boards++;
}

void rows_add_run(struct array_rows *rows, const struct history *history)
{
    for (size_t attempt = 0; attempt < history->count; attempt++) {
        for (size_t rank = 0; rank < history->attempts[attempt].rank_count; rank++) {
            const struct rank_work *work = &history->attempts[attempt].ranks[rank];
            PUT(rows, ARRAY_RANK_ATTEMPT, int64_t, attempt);
            PUT(rows, ARRAY_RANK_RANK, int64_t, rank);
            PUT(rows, ARRAY_RANK_BOARDS, int64_t, work->boards);
            PUT(rows, ARRAY_RANK_SUBTREES, int64_t, work->subtrees);
            PUT(rows, ARRAY_RANK_GENERATED, int64_t, work->generated);
            PUT(rows, ARRAY_RANK_BUSY_SECONDS, double, work->busy_seconds);
            PUT(rows, ARRAY_RANK_IDLE_SECONDS, double, work->idle_seconds);
        }
    }
    for (size_t i = 0; i < json_array_size(rows->description->quotas); i++) {
        const json_t *quota = json_array_get(rows->description->quotas, i);
        const json_t *method = json_object_get(quota, "method");
        PUT(rows, ARRAY_QUOTA_LENGTH, int16_t,
            json_integer_value(json_object_get(quota, "length")));
        PUT(rows, ARRAY_QUOTA_WANTED, int64_t,
            json_integer_value(json_object_get(quota, "wanted")));
        PUT(rows, ARRAY_QUOTA_FOUND, int64_t, json_integer_value(json_object_get(quota, "found")));
        put_text(rows, ARRAY_QUOTA_METHOD, json_string_value(method), json_string_length(method));
    }
}

bool pending_rows_set_zeros(struct pending_rows *pending, size_t count)
{
    pending->bytes.size = 0;
    void *zeros = count ? bytes_extend(&pending->bytes, count * pending->row_size) : NULL;
    if (zeros)
        memset(zeros, 0, count * pending->row_size);
    return !pending->bytes.failed;
}

void pending_rows_drop(struct pending_rows *pending, size_t count)
{
    size_t dropped = count * pending->row_size;
    pending->bytes.size -= dropped;
    if (pending->bytes.size)
        memmove(pending->bytes.data, pending->bytes.data + dropped, pending->bytes.size);
}
