#include "commands/first_sampler.h"

#include "dataset/seeded.h"
#include "results/stored.h"

#include <stdlib.h>
#include <string.h>

bool is_of_first_sampler(const struct description *description)
{
    return json_object_get(description->options, "lengths") &&
           !json_object_get(description->options, SAMPLER_OPTION);
}

bool is_of_both_samplers(const struct description *description)
{
    const char *sampler = json_string_value(json_object_get(description->options, SAMPLER_OPTION));
    return sampler && strcmp(sampler, BOTH_SAMPLERS) == 0;
}

void first_sampler_adopt_quotas(struct quotas *quotas, const struct description *description)
{
    for (int length = quotas->shortest; length <= quotas->longest; length++) {
        const json_t *row =
            json_array_get(description->quotas, (size_t)(length - quotas->shortest));
        const char *name = json_string_value(json_object_get(row, "method"));
        struct quota *quota = &quotas->by_length[length];
        for (enum quota_method method = BY_ENUMERATION; name && method < QUOTA_METHODS; method++)
            if (strcmp(name, quota_method_names[method]) == 0)
                quota->method = method;
        quota->wanted = (uint64_t)json_integer_value(json_object_get(row, "found"));
        quota->is_closed = quota->method == BY_ENUMERATION || !quota->wanted;
    }
}

// Its trial n was uniform if it is board n of the seed. It began with a pilot of those, if any, and
// took a later one where the length's method was that of the trial.
static void keep_trial(struct quotas *quotas, struct pilot *pilot, const struct answer *trial)
{
    int length = (int)trial->moves.size;
    struct board uniform =
        seeded_board(&(struct seeded_boards){.seed = quotas->seed}, quotas->puzzle, trial->number);
    bool is_uniform = board_equals(&trial->board, &uniform);
    if (is_uniform && trial->number < PILOT_TRIALS && length <= LONGEST_QUOTA_LENGTH) {
        pilot->of_length[length]++;
    } else if (length <= quotas->longest) {
        struct quota *quota = &quotas->by_length[length];
        if (quota->method == BY_NOTHING_YET)
            quotas_choose_methods(quotas, pilot);
        if (is_uniform == (quota->method == BY_UNIFORM) && !quota->is_closed) {
            key_set_add(&quota->boards, trial->board.tiles);
            quota->is_closed = quota->boards.count == quota->wanted;
        }
    }
}

bool first_sampler_keep_trials(struct quotas *quotas, struct journal *trials, uint64_t end,
                               const atomic_bool *stop, struct error *error)
{
    struct pilot pilot = {0};
    struct answer trial = {0};
    struct journal_entry entry;
    error->fault = FAULT_NONE;
    for (uint64_t next = 0; next < end && journal_next(trials, &entry, error) && entry.number < end;
         next = entry.number + 1) {
        if (atomic_load(stop)) {
            (void)error_stopped(error);
            break;
        }
        if (entry.answered && answer_decode(&entry.bytes, quotas->puzzle->shape, &trial))
            keep_trial(quotas, &pilot, &trial);
    }
    answer_free(&trial);
    return error->fault == FAULT_NONE;
}

/** The boards that an output has stored, and for each row one more than its board's number. */
struct stored_rows {
    struct key_set boards;
    size_t *of_row;
    uint64_t count;
};

static void note_row(struct stored_rows *rows, const struct answer *answer)
{
    if (answer->number < rows->count)
        rows->of_row[answer->number] = key_set_number(&rows->boards, answer->board.tiles) + 1;
}

// A checkpoint begins with its board's answer so far.
static bool read_rows(struct stored_rows *rows, const char *output, struct error *error)
{
    struct stored stored;
    struct bytes checkpoints = {0};
    if (stored_open(&stored, output, error)) {
        rows->count = stored.description.total_boards;
        if (!(rows->of_row = calloc(rows->count + 1, sizeof *rows->of_row)))
            (void)error_no_memory(error);
        while (rows->of_row && stored_next(&stored, error))
            note_row(rows, &stored.answer);
    }
    if (!error->fault)
        stored_checkpoints(&stored, &checkpoints);
    for (struct cursor list = cursor_over(&checkpoints); cursor_has_more(&list);) {
        struct cursor checkpoint = cursor_sized(&list);
        if (answer_decode(&checkpoint, stored.description.puzzle.shape, &stored.answer))
            note_row(rows, &stored.answer);
    }
    bool has_memory = !checkpoints.failed && !key_set_failed(&rows->boards);
    bytes_free(&checkpoints);
    stored_close(&stored);
    return !error->fault && rows->of_row && (has_memory || error_no_memory(error));
}

static bool is_stored(const struct stored_rows *rows, const struct key_set *boards, size_t place)
{
    return key_set_find(&rows->boards, key_set_key(boards, place)) != NO_KEY;
}

// An open row keeps its own new board if it can, so that shards do not take each other's. Else it
// takes one that a stored row has displaced; there is one for each new board that is stored.
static bool rearrange(struct quota *quota, const struct stored_rows *rows, const size_t *of_row)
{
    const struct key_set *boards = &quota->boards;
    struct key_set arranged = {.key_size = boards->key_size};
    for (size_t row = 0, spare = 0; row < boards->count; row++) {
        size_t place = row;
        if (!of_row[row] && is_stored(rows, boards, row)) {
            while (spare + 1 < boards->count && (!of_row[spare] || is_stored(rows, boards, spare)))
                spare++;
            place = spare++;
        }
        key_set_add(&arranged, of_row[row] ? key_set_key(&rows->boards, of_row[row] - 1)
                                           : key_set_key(boards, place));
    }
    bool is_whole = arranged.count == boards->count;
    key_set_free(&quota->boards);
    quota->boards = arranged;
    return is_whole;
}

bool first_sampler_keep_rows(struct quotas *quotas, const char *output, struct error *error)
{
    struct stored_rows rows = {.boards.key_size = (size_t)shape_cells(quotas->puzzle->shape)};
    error->fault = FAULT_NONE;
    bool kept = read_rows(&rows, output, error);
    uint64_t first = 0;
    for (int length = quotas->shortest; kept && length <= quotas->longest; length++) {
        struct quota *quota = &quotas->by_length[length];
        kept = (quota->boards.count == quota->wanted && first + quota->wanted <= rows.count &&
                rearrange(quota, &rows, rows.of_row + first)) ||
               error_refuse(error,
                            "%s was begun by the first release, and too few boards of length %d "
                            "can be found to finish it; put its .trials file back, or save its "
                            "rows with `tilestar export` and remove its journal",
                            output, length);
        first += quota->wanted;
    }
    key_set_free(&rows.boards);
    free(rows.of_row);
    return kept;
}

#define REMAKE_ADVICE "remove the shards that the first release began, and run their commands again"

bool first_sampler_check_mix(const char *path, const struct description *shard,
                             const char *other_path, const struct description *other,
                             struct error *error)
{
    bool is_first = is_of_first_sampler(shard);
    return is_first == is_of_first_sampler(other) ||
           !json_object_get((is_first ? other : shard)->options, SAMPLER_OPTION) ||
           error_refuse(error,
                        "%s was begun by the first release, whose --lengths chose other boards for "
                        "a seed than those of %s, so the two may share boards; " REMAKE_ADVICE,
                        is_first ? path : other_path, is_first ? other_path : path);
}

bool first_sampler_check_distinct(char *const *paths, int count, struct error *error)
{
    struct key_set seen = {0};
    error->fault = FAULT_NONE;
    for (int file = 0; file < count && !error->fault; file++) {
        struct stored shard;
        if (stored_open(&shard, paths[file], error))
            seen.key_size = (size_t)shape_cells(shard.description.puzzle.shape);
        while (!error->fault && stored_next(&shard, error))
            if (!key_set_add(&seen, shard.answer.board.tiles))
                (void)(key_set_failed(&seen)
                           ? error_no_memory(error)
                           : error_refuse(error,
                                          "%s repeats a board of another shard, since one of them "
                                          "was finished without its trials; " REMAKE_ADVICE,
                                          paths[file]));
        stored_close(&shard);
    }
    key_set_free(&seen);
    return !error->fault;
}
