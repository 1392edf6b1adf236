#include "solver/answer.h"

#include <endian.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

const char *const answer_status_names[ANSWER_STATUSES] = {"solved", "bounded", "unsolvable",
                                                          "limit"};

enum { MOVE_BITS = 2, MASK_BITS = MOVE_COUNT, ALL_MOVES = (1 << MOVE_COUNT) - 1 };
// Encoded in place of the status.
enum { BOUNDED_AND_CUT_SHORT = ANSWER_STATUSES };
// Added to the mask of first moves if those of the path follow the moves.
enum { HAS_PATH_MASKS = ALL_MOVES + 1 };
#define NANOSECONDS 1e9

void answer_reset(struct answer *answer)
{
    answer->status = ANSWER_LIMIT;
    answer->cost = COST_NONE;
    answer->lower_bound = answer->estimate = 0;
    answer->moves.size = answer->path_first_moves.size = answer->iterations.size = 0;
    answer->first_moves = 0;
    answer->is_cut_short = false;
    answer->limits = (struct board_limits){0};
}

void answer_free(struct answer *answer)
{
    bytes_free(&answer->id);
    bytes_free(&answer->moves);
    bytes_free(&answer->path_first_moves);
    bytes_free(&answer->iterations);
}

bool answer_failed(const struct answer *answer)
{
    return answer->id.failed || answer->moves.failed || answer->path_first_moves.failed ||
           answer->iterations.failed;
}

const char *answer_name(const struct answer *answer, char name[ANSWER_NAME_SIZE])
{
    if (answer->id.size)
        snprintf(name, ANSWER_NAME_SIZE, "%.*s", (int)answer->id.size, (char *)answer->id.data);
    else
        snprintf(name, ANSWER_NAME_SIZE, "%" PRIu64, answer->number + 1);
    return name;
}

size_t answer_beam_count(const struct answer *answer)
{
    size_t count = 0;
    while (count < answer_iteration_count(answer) && answer_iterations(answer)[count].width)
        count++;
    return count;
}

struct deepening_log answer_deepening(const struct answer *answer)
{
    size_t beams = answer_beam_count(answer), complete = answer_complete_iterations(answer);
    return complete > beams
               ? (struct deepening_log){answer_iterations(answer) + beams, complete - beams}
               : (struct deepening_log){0};
}

void answer_add_iteration(struct answer *answer, struct iteration iteration)
{
    size_t count = answer_iteration_count(answer);
    size_t place = iteration.width ? answer_beam_count(answer) : count;
    if (!bytes_extend(&answer->iterations, sizeof iteration))
        return;
    struct iteration *rows = (struct iteration *)(void *)answer->iterations.data;
    memmove(rows + place + 1, rows + place, (count - place) * sizeof *rows);
    rows[place] = iteration;
}

struct effort answer_effort(const struct answer *answer)
{
    struct effort total = {0};
    for (size_t i = 0; i < answer_iteration_count(answer); i++)
        effort_add(&total, answer_iterations(answer)[i].effort);
    return total;
}

static inline size_t packed_size(size_t count, size_t bits)
{
    return (count * bits + CHAR_BIT - 1) / CHAR_BIT;
}

/** Values of so many bits each, which divide a byte; the first takes the lowest. */
static inline void put_packed(struct bytes *bytes, const struct bytes *values, size_t bits)
{
    size_t size = packed_size(values->size, bits);
    uint8_t *packed = bytes_extend(bytes, size);
    if (!packed)
        return;
    memset(packed, 0, size);
    for (size_t i = 0; i < values->size; i++)
        packed[i * bits / CHAR_BIT] |= values->data[i] << (i * bits % CHAR_BIT);
}

static inline void take_packed(struct cursor *cursor, size_t count, size_t bits,
                               struct bytes *values)
{
    const uint8_t *packed = cursor_take(cursor, packed_size(count, bits));
    uint8_t *unpacked = packed ? bytes_extend(values, count) : NULL;
    for (size_t i = 0; unpacked && i < count; i++)
        unpacked[i] = packed[i * bits / CHAR_BIT] >> (i * bits % CHAR_BIT) & ((1U << bits) - 1);
}

void effort_encode(struct effort effort, struct bytes *bytes)
{
    bytes_put_count(bytes, effort.expanded);
    bytes_put_count(bytes, effort.generated);
    bytes_put_count(bytes, (uint64_t)llround(effort.seconds * NANOSECONDS));
}

struct effort effort_decode(struct cursor *cursor)
{
    struct effort effort;
    effort.expanded = cursor_count(cursor);
    effort.generated = cursor_count(cursor);
    effort.seconds = (double)cursor_count(cursor) / NANOSECONDS;
    return effort;
}

static void put_iteration(struct bytes *bytes, const struct iteration *iteration)
{
    bytes_put_count(bytes, (uint64_t)iteration->bound);
    effort_encode(iteration->effort, bytes);
    bytes_put_count(bytes, 2 * (uint64_t)iteration->width + iteration->complete);
}

static struct iteration take_iteration(struct cursor *cursor)
{
    struct iteration iteration = {.bound = (int64_t)cursor_count_up_to(cursor, COST_NONE)};
    iteration.effort = effort_decode(cursor);
    uint64_t last = cursor_count_up_to(cursor, 2 * GREATEST_BEAM_WIDTH + 1);
    iteration.complete = last % 2;
    iteration.width = (uint32_t)(last / 2);
    return iteration;
}

// The number, the size of the rest in four bytes, and the rest.
void answer_encode(const struct answer *answer, struct shape shape, struct bytes *bytes)
{
    bytes_put_count(bytes, answer->number);
    bytes_extend(bytes, sizeof(uint32_t));
    size_t start = bytes->size;
    bytes_put_sized(bytes, answer->id.data, answer->id.size);
    bytes_put(bytes, answer->board.tiles, (size_t)shape_cells(shape));
    bytes_put_count(bytes, answer->is_cut_short ? BOUNDED_AND_CUT_SHORT : (uint64_t)answer->status);
    if (answer->status != ANSWER_UNSOLVABLE) {
        bytes_put_count(bytes, (uint64_t)answer->lower_bound);
        bytes_put_count(bytes, (uint64_t)answer->estimate);
    }
    if (answer_met_limit(answer))
        board_limits_encode(answer->limits, bytes);
    if (answer_has_solution(answer)) {
        bytes_put_count(bytes, (uint64_t)answer->cost);
        bool has_path_masks = answer->path_first_moves.size;
        bytes_put_count(bytes, answer->first_moves | (has_path_masks ? HAS_PATH_MASKS : 0));
        bytes_put_count(bytes, answer->moves.size);
        put_packed(bytes, &answer->moves, MOVE_BITS);
        if (has_path_masks)
            put_packed(bytes, &answer->path_first_moves, MASK_BITS);
    }
    for (size_t i = 0; i < answer_iteration_count(answer); i++)
        put_iteration(bytes, &answer_iterations(answer)[i]);
    uint32_t size = htole32((uint32_t)(bytes->size - start));
    if (!bytes->failed)
        memcpy(bytes->data + start - sizeof size, &size, sizeof size);
}

static struct cursor take_body(struct cursor *cursor, uint64_t *number)
{
    *number = cursor_count(cursor);
    uint32_t size = 0;
    const uint8_t *size_bytes = cursor_take(cursor, sizeof size);
    if (size_bytes)
        memcpy(&size, size_bytes, sizeof size);
    const uint8_t *body = cursor_take(cursor, le32toh(size));
    return (struct cursor){body, le32toh(size), cursor->failed};
}

bool answer_skip(struct cursor *cursor, uint64_t *number, struct cursor *encoded)
{
    *encoded = *cursor;
    take_body(cursor, number);
    encoded->size -= cursor->size;
    return !cursor->failed;
}

bool answer_decode(struct cursor *cursor, struct shape shape, struct answer *answer)
{
    struct cursor body = take_body(cursor, &answer->number);
    struct cursor id = cursor_sized(&body);
    const uint8_t *tiles = cursor_take(&body, (size_t)shape_cells(shape));
    if (!tiles || id.size > MAX_ID_BYTES)
        return false;
    answer->id.size = 0;
    bytes_put(&answer->id, id.data, id.size);
    answer->board = (struct board){{0}};
    memcpy(answer->board.tiles, tiles, (size_t)shape_cells(shape));

    answer_reset(answer);
    uint64_t status = cursor_count_up_to(&body, BOUNDED_AND_CUT_SHORT);
    answer->is_cut_short = status == BOUNDED_AND_CUT_SHORT;
    answer->status = answer->is_cut_short ? ANSWER_BOUNDED : (enum answer_status)status;
    answer->lower_bound = answer->estimate = COST_NONE;
    if (answer->status != ANSWER_UNSOLVABLE) {
        answer->lower_bound = (int64_t)cursor_count_up_to(&body, COST_NONE);
        answer->estimate = (int64_t)cursor_count_up_to(&body, COST_NONE);
    }
    if (answer_met_limit(answer))
        answer->limits = board_limits_decode(&body);
    if (answer_has_solution(answer)) {
        answer->cost = (int64_t)cursor_count_up_to(&body, COST_NONE);
        uint64_t labels = cursor_count_up_to(&body, HAS_PATH_MASKS | ALL_MOVES);
        answer->first_moves = labels & ALL_MOVES;
        size_t length = cursor_count_up_to(&body, MAX_SOLUTION_LENGTH);
        take_packed(&body, length, MOVE_BITS, &answer->moves);
        if (labels & HAS_PATH_MASKS)
            take_packed(&body, answer->moves.size, MASK_BITS, &answer->path_first_moves);
    }
    while (cursor_has_more(&body))
        answer_add_iteration(answer, take_iteration(&body));
    return !body.failed && !answer_failed(answer) && board_is_valid(shape, &answer->board);
}
