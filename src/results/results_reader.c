#include "results/results_reader.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/method.h"
#include "results/array_reader.h"
#include "results/results_check.h"

#define LARGEST_EXACT_DOUBLE 0x1p53

struct results_reader {
    struct results_file *file;
    bool is_clone; // the file is another's
    const struct description *description;
    struct board_limits limits;
    uint8_t moves_by_number[MOVE_COUNT];
    struct array_reader arrays[ARRAYS];
    struct stored_array in_memory[ARRAYS]; // without a file
    uint64_t row;
    int64_t iteration;
    struct error failure; // the first; after it, every value reads as 0
};

static bool report(const struct results_reader *reader, struct error *error)
{
    if (reader->failure.fault)
        *error = reader->failure;
    return !reader->failure.fault;
}

static bool expect(struct results_reader *reader, bool holds, enum array array)
{
    if (!holds && !reader->failure.fault)
        error_set(&reader->failure, FAULT_REFUSED,
                  "%s is damaged: /%s has an impossible value for row %" PRIu64,
                  results_file_path(reader->file), array_path(array), reader->row);
    return !reader->failure.fault;
}

static bool has(const struct results_reader *reader, enum array array)
{
    return reader->arrays[array].stored->layout.path != NULL;
}

static inline const void *next_row(struct results_reader *reader, enum array array)
{
    static const int64_t zeros[MAX_ID_BYTES];
    const void *row =
        reader->failure.fault ? NULL : array_reader_next(&reader->arrays[array], &reader->failure);
    return row ? row : zeros;
}

#define NEXT(reader, array, type) (*(const type *)next_row(reader, array))

// Unit costs are whole numbers, which a double holds exactly.
static int64_t next_cost(struct results_reader *reader, enum array array, enum array scaled)
{
    double cost = NEXT(reader, array, double);
    if (has(reader, scaled)) {
        int64_t exact = NEXT(reader, scaled, int64_t);
        return exact < 0 ? COST_NONE : exact;
    }
    if (isnan(cost) || !expect(reader, cost >= 0 && cost <= LARGEST_EXACT_DOUBLE, array))
        return COST_NONE;
    return (int64_t)cost;
}

static void read_ranks(struct results_reader *reader, struct history *history)
{
    for (uint64_t row = 0; row < reader->arrays[ARRAY_RANK_ATTEMPT].stored->rows; row++) {
        uint64_t index = (uint64_t)NEXT(reader, ARRAY_RANK_ATTEMPT, int64_t);
        uint64_t rank = (uint64_t)NEXT(reader, ARRAY_RANK_RANK, int64_t);
        if (!expect(reader, index < history->count && rank == history->attempts[index].rank_count,
                    ARRAY_RANK_ATTEMPT))
            return;
        struct attempt *attempt = &history->attempts[index];
        struct rank_work *ranks = realloc(attempt->ranks, (rank + 1) * sizeof *ranks);
        if (!ranks) {
            (void)error_no_memory(&reader->failure);
            return;
        }
        attempt->ranks = ranks;
        attempt->rank_count++;
        ranks[rank].boards = (uint64_t)NEXT(reader, ARRAY_RANK_BOARDS, int64_t);
        ranks[rank].subtrees = (uint64_t)NEXT(reader, ARRAY_RANK_SUBTREES, int64_t);
        ranks[rank].generated = (uint64_t)NEXT(reader, ARRAY_RANK_GENERATED, int64_t);
        ranks[rank].busy_seconds = NEXT(reader, ARRAY_RANK_BUSY_SECONDS, double);
        ranks[rank].idle_seconds = NEXT(reader, ARRAY_RANK_IDLE_SECONDS, double);
    }
}

static struct results_reader *create(struct results_file *file,
                                     const struct description *description,
                                     struct board_limits limits, struct error *error)
{
    struct results_reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        (void)error_no_memory(error);
        return NULL;
    }
    reader->file = file;
    reader->description = description;
    reader->limits = limits;
    for (int move = 0; move < MOVE_COUNT; move++)
        reader->moves_by_number[notation_number(&description->notation, move)] = (uint8_t)move;
    for (enum array array = 0; file && array < ARRAYS; array++)
        array_reader_init(&reader->arrays[array], file, array);
    return reader;
}

static struct results_reader *open_reader(const char *path, bool checks_index,
                                          struct description *description, struct history *history,
                                          struct error *error)
{
    *description = (struct description){0};
    struct results_file *file = results_file_open(path, history, error);
    struct results_reader *reader =
        file && (!checks_index || results_check_index(file, NULL, error))
            ? create(file, results_file_description(file), history_board_limits(history), error)
            : NULL;
    if (reader) {
        read_ranks(reader, history);
        if (results_reader_seek(reader, 0, error)) {
            *description = description_copy(reader->description);
            return reader;
        }
        results_reader_close(reader);
    } else {
        results_file_close(file);
    }
    history_free(history);
    return NULL;
}

struct results_reader *results_reader_open(const char *path, struct description *description,
                                           struct history *history, struct error *error)
{
    return open_reader(path, true, description, history, error);
}

struct results_reader *results_reader_reopen(const char *path, struct description *description,
                                             struct history *history, struct error *error)
{
    return open_reader(path, false, description, history, error);
}

struct results_reader *results_reader_clone(const struct results_reader *reader,
                                            struct error *error)
{
    struct results_reader *clone = create(reader->file, reader->description, reader->limits, error);
    if (clone)
        clone->is_clone = true;
    if (!clone || results_reader_seek(clone, 0, error))
        return clone;
    results_reader_close(clone);
    return NULL;
}

struct results_reader *results_reader_over_rows(const struct array_rows *rows, uint64_t boards,
                                                struct board_limits limits, struct error *error)
{
    struct results_reader *reader = create(NULL, rows->description, limits, error);
    if (!reader)
        return NULL;
    for (enum array array = 0; array < ARRAYS; array++) {
        const struct pending_rows *held = &rows->arrays[array];
        uint64_t count = held->row_size ? held->bytes.size / held->row_size : 0;
        reader->in_memory[array] = (struct stored_array){held->layout, .rows = count};
        reader->arrays[array] = (struct array_reader){
            NULL, array, &reader->in_memory[array], held->row_size, .end = count, held->bytes};
    }
    reader->row = rows->boards - boards;
    if (has(reader, ARRAY_ITERATION_OFFSETS))
        reader->iteration = NEXT(reader, ARRAY_ITERATION_OFFSETS, int64_t);
    return reader;
}

const struct results_file *results_reader_file(const struct results_reader *reader)
{
    return reader->file;
}

bool results_reader_seek(struct results_reader *reader, uint64_t row, struct error *error)
{
    reader->row = row;
    for (enum array array = 0; array < ARRAYS; array++)
        reader->arrays[array].next = row;
    if (has(reader, ARRAY_ITERATION_OFFSETS)) {
        reader->iteration = NEXT(reader, ARRAY_ITERATION_OFFSETS, int64_t);
        expect(reader, row ? reader->iteration >= 0 : reader->iteration == 0,
               ARRAY_ITERATION_OFFSETS);
        reader->arrays[ARRAY_SCALED_BOUND].next = (uint64_t)reader->iteration;
        for (enum array array = ARRAY_ITERATION_BOUND; array <= ARRAY_ITERATION_WIDTH; array++)
            reader->arrays[array].next = (uint64_t)reader->iteration;
    }
    // /path has no offsets, but its sources rise.
    struct array_reader *sources = &reader->arrays[ARRAY_PATH_SOURCE];
    if ((!has(reader, ARRAY_MOVES) || has(reader, ARRAY_PATH_FIRST_MOVES)) &&
        !reader->failure.fault && array_reader_seek_value(sources, (int64_t)row, &reader->failure))
        reader->arrays[ARRAY_PATH_MOVE].next = reader->arrays[ARRAY_PATH_FIRST_MOVES].next =
            sources->next;
    return report(reader, error);
}

static void read_board(struct results_reader *reader, struct answer *answer)
{
    struct shape shape = reader->description->puzzle.shape;
    answer->number = reader->description->first_board + reader->row;
    answer->id.size = 0;
    if (has(reader, ARRAY_ID)) {
        const char *id = next_row(reader, ARRAY_ID);
        bytes_put(&answer->id, id, strnlen(id, reader->description->id_width));
    }
    answer->board = (struct board){{0}};
    memcpy(answer->board.tiles, next_row(reader, ARRAY_BOARDS), (size_t)shape_cells(shape));
    expect(reader, board_is_valid(shape, &answer->board), ARRAY_BOARDS);
}

// Without /moves, an optimal solution can still be had from /path.
static void read_moves(struct results_reader *reader, struct answer *answer, size_t length)
{
    enum array source = has(reader, ARRAY_MOVES) ? ARRAY_MOVES : ARRAY_PATH_MOVE;
    uint8_t *moves = bytes_extend(&answer->moves, length);
    if (!moves)
        return;
    memset(moves, 0, length);
    if (source == ARRAY_MOVES) {
        const uint8_t *row = next_row(reader, source);
        if (expect(reader, length <= reader->arrays[source].row_size, ARRAY_LENGTH))
            memcpy(moves, row, length);
    } else if (has(reader, source) && answer->status == ANSWER_SOLVED) {
        for (size_t step = 0; step < length; step++)
            moves[step] = NEXT(reader, source, uint8_t);
    }
    int all_bits = 0;
    for (size_t step = 0; step < length; step++) {
        all_bits |= moves[step];
        moves[step] = reader->moves_by_number[moves[step] % MOVE_COUNT];
    }
    expect(reader, all_bits < MOVE_COUNT, source);
}

static uint8_t next_mask(struct results_reader *reader, enum array array)
{
    int mask = NEXT(reader, array, uint8_t), moves = 0;
    expect(reader, mask < 1 << MOVE_COUNT, array);
    for (int number = 0; number < MOVE_COUNT; number++)
        moves |= (mask >> number & 1) << reader->moves_by_number[number];
    return (uint8_t)moves;
}

static void read_labels(struct results_reader *reader, struct answer *answer)
{
    if (has(reader, ARRAY_FIRST_MOVES))
        answer->first_moves = next_mask(reader, ARRAY_FIRST_MOVES);
    if (!has(reader, ARRAY_PATH_FIRST_MOVES) || answer->status != ANSWER_SOLVED)
        return;
    uint8_t *masks = bytes_extend(&answer->path_first_moves, answer->moves.size);
    for (size_t step = 0; masks && step < answer->moves.size; step++)
        masks[step] = next_mask(reader, ARRAY_PATH_FIRST_MOVES);
}

static void read_solution(struct results_reader *reader, struct answer *answer)
{
    int status = NEXT(reader, ARRAY_STATUS, uint8_t), length = NEXT(reader, ARRAY_LENGTH, int16_t);
    if (expect(reader, status < ANSWER_STATUSES, ARRAY_STATUS))
        answer->status = (enum answer_status)status;
    answer->cost = next_cost(reader, ARRAY_COST, ARRAY_SCALED_COST);
    answer->lower_bound = next_cost(reader, ARRAY_LOWER_BOUND, ARRAY_SCALED_LOWER_BOUND);
    answer->estimate = next_cost(reader, ARRAY_ESTIMATE, ARRAY_SCALED_ESTIMATE);
    int cut_short = has(reader, ARRAY_CUT_SHORT) ? NEXT(reader, ARRAY_CUT_SHORT, uint8_t) : 0;
    if (expect(reader, cut_short <= (status == ANSWER_BOUNDED), ARRAY_CUT_SHORT))
        answer->is_cut_short = cut_short;
    if (answer_met_limit(answer))
        answer->limits = reader->limits;
    expect(reader, answer_has_solution(answer) == (length >= 0), ARRAY_LENGTH);
    expect(reader, answer_has_solution(answer) == (answer->cost != COST_NONE), ARRAY_COST);
    read_moves(reader, answer, length > 0 ? (size_t)length : 0);
}

static void read_iterations(struct results_reader *reader, struct answer *answer)
{
    int64_t end = NEXT(reader, ARRAY_ITERATION_OFFSETS, int64_t);
    expect(reader, end >= reader->iteration, ARRAY_ITERATION_OFFSETS);
    for (; reader->iteration < end && !reader->failure.fault; reader->iteration++) {
        struct iteration iteration = {
            .bound = next_cost(reader, ARRAY_ITERATION_BOUND, ARRAY_SCALED_BOUND)};
        iteration.effort.expanded = (uint64_t)NEXT(reader, ARRAY_ITERATION_EXPANDED, int64_t);
        iteration.effort.generated = (uint64_t)NEXT(reader, ARRAY_ITERATION_GENERATED, int64_t);
        iteration.effort.seconds = NEXT(reader, ARRAY_ITERATION_SECONDS, float);
        iteration.complete = NEXT(reader, ARRAY_ITERATION_COMPLETE, uint8_t);
        int64_t width =
            has(reader, ARRAY_ITERATION_WIDTH) ? NEXT(reader, ARRAY_ITERATION_WIDTH, int64_t) : 0;
        if (width && expect(reader,
                            answer_beam_count(answer) == answer_iteration_count(answer) &&
                                width > 0 && width <= GREATEST_BEAM_WIDTH,
                            ARRAY_ITERATION_WIDTH))
            iteration.width = (uint32_t)width;
        answer_add_iteration(answer, iteration);
    }
}

bool results_reader_next(struct results_reader *reader, struct answer *answer, struct error *error)
{
    if (reader->row == reader->description->board_count)
        return false;
    answer_reset(answer);
    read_board(reader, answer);
    read_solution(reader, answer);
    read_labels(reader, answer);
    if (has(reader, ARRAY_ITERATION_OFFSETS))
        read_iterations(reader, answer);
    reader->row++;
    return answer_failed(answer) ? error_no_memory(error) : report(reader, error);
}

bool results_reader_count(struct results_reader *reader, struct answer_counts *counts,
                          struct error *error)
{
    *counts = (struct answer_counts){0};
    struct array_reader *statuses = &reader->arrays[ARRAY_STATUS];
    for (statuses->next = 0; statuses->next < statuses->stored->rows && !reader->failure.fault;) {
        int status = NEXT(reader, ARRAY_STATUS, uint8_t);
        if (expect(reader, status < ANSWER_STATUSES, ARRAY_STATUS))
            counts->by_status[status]++;
    }
    struct array_reader *marks = &reader->arrays[ARRAY_CUT_SHORT];
    for (marks->next = 0; marks->next < marks->stored->rows && !reader->failure.fault;)
        counts->cut_short += NEXT(reader, ARRAY_CUT_SHORT, uint8_t) != 0;
    statuses->next = marks->next = reader->row;
    return report(reader, error);
}

void results_reader_close(struct results_reader *reader)
{
    if (!reader)
        return;
    for (enum array array = 0; reader->file && array < ARRAYS; array++)
        array_reader_free(&reader->arrays[array]);
    if (!reader->is_clone)
        results_file_close(reader->file);
    free(reader);
}
