// The boards of `tilestar generate`.
#include "api/handles.h"

#include "dataset/enumeration.h"
#include "dataset/length_sampler.h"
#include "dataset/seeded.h"

#include <math.h>

static tilestar_result write_boards(tilestar_options *options, const struct seeded_boards *seeded,
                                    uint64_t first, size_t count, uint8_t *boards)
{
    if (!options)
        return TILESTAR_REFUSED;
    if (count && !boards) {
        error_set(&options->error, FAULT_REFUSED, "the place for the boards is NULL");
        return TILESTAR_REFUSED;
    }
    const struct puzzle *puzzle = &options->method.puzzle;
    size_t cells = (size_t)shape_cells(puzzle->shape);
    for (size_t place = 0; place < count; place++)
        memcpy(boards + place * cells, seeded_board(seeded, puzzle, first + place).tiles, cells);
    return TILESTAR_OK;
}

tilestar_result tilestar_generate(tilestar_options *options, uint64_t seed, uint64_t first,
                                  size_t count, uint8_t *boards)
{
    return write_boards(options, &(struct seeded_boards){.seed = seed}, first, count, boards);
}

static bool check_range(const char *option, int shortest, int longest, int most,
                        struct error *error)
{
    return (0 <= shortest && shortest <= longest && longest <= most) ||
           error_refuse(error, "%s takes a rising range from 0 to %d, not %d-%d", option, most,
                        shortest, longest);
}

tilestar_result tilestar_generate_walks(tilestar_options *options, uint64_t seed, int shortest,
                                        int longest, uint64_t first, size_t count, uint8_t *boards,
                                        int16_t *walk_lengths)
{
    if (!options || !check_range("--walk", shortest, longest, LONGEST_WALK, &options->error))
        return TILESTAR_REFUSED;
    struct seeded_boards seeded = {seed, true, shortest, longest};
    tilestar_result result = write_boards(options, &seeded, first, count, boards);
    for (size_t place = 0; result == TILESTAR_OK && walk_lengths && place < count; place++)
        walk_lengths[place] = (int16_t)seeded_walk_length(&seeded, first + place);
    return result;
}

/** Solves all the trials that can be made before their lengths are known. */
static enum supply solve_some_trials(tilestar_solver *solver, struct length_sampler *sampler)
{
    size_t cells = (size_t)shape_cells(solver->config.puzzle.shape);
    struct bytes boards = {0};
    enum supply supply;
    for (struct board board;
         (supply = length_sampler_next(sampler, &board, &solver->error)) == SUPPLY_READY;)
        bytes_put(&boards, board.tiles, cells);
    if (supply == SUPPLY_LATER &&
        !(boards.failed ? error_no_memory(&solver->error)
                        : solver_solve(solver, boards.data, boards.size / cells)))
        supply = SUPPLY_FAILED;
    bytes_free(&boards);
    for (size_t trial = 0; supply == SUPPLY_LATER && trial < solver->count; trial++)
        if (solver->answers[trial].status == ANSWER_SOLVED) {
            length_sampler_record(sampler, (int)solver->answers[trial].moves.size);
        } else {
            error_set(&solver->error, FAULT_FAILED, "a board needs more --search-memory");
            supply = SUPPLY_FAILED;
        }
    solver_forget_answers(solver);
    return supply;
}

static bool solve_trials(tilestar_solver *solver)
{
    struct length_sampler *sampler = length_sampler_create(&solver->generated, &solver->error);
    enum labelling callers = solver->labelling;
    solver->labelling = LABEL_NONE;
    enum supply supply = sampler ? SUPPLY_LATER : SUPPLY_FAILED;
    while (supply == SUPPLY_LATER)
        supply = solve_some_trials(solver, sampler);
    solver->labelling = callers;
    length_sampler_free(sampler);
    return supply == SUPPLY_ENDED;
}

static bool check_lengths(tilestar_solver *solver, int shortest, int longest, uint64_t per_length)
{
    const struct search_config *config = &solver->config;
    const char *obstacle = !puzzle_has_unit_costs(&config->puzzle) ? "--tile-costs"
                           : isfinite(config->board_time)          ? "--board-time"
                           : config->board_nodes                   ? "--board-nodes"
                                                 : method_inexact_option(&solver->tables->method);
    if (obstacle)
        return error_refuse(&solver->error,
                            "--lengths needs the fewest moves of every board proved, so it cannot "
                            "go with %s",
                            obstacle);
    if (per_length < 1 || per_length > LARGEST_QUOTA)
        return error_refuse(&solver->error, "--per-length is from 1 to %d", LARGEST_QUOTA);
    return check_range("--lengths", shortest, longest, LONGEST_QUOTA_LENGTH, &solver->error);
}

static bool watch_enumeration(void *context, double share_done)
{
    (void)share_done;
    return solver_carries_on(context);
}

tilestar_result tilestar_generate_lengths(tilestar_solver *solver, uint64_t seed, int shortest,
                                          int longest, uint64_t per_length)
{
    if (!solver)
        return TILESTAR_REFUSED;
    struct quotas *quotas = &solver->generated;
    struct error *error = &solver->error;
    struct enumeration_watch watch = {watch_enumeration, solver};
    solver_begin(solver);
    solver_forget_answers(solver);
    quotas_free(quotas);
    bool done =
        check_lengths(solver, shortest, longest, per_length) &&
        quotas_init(quotas, &solver->config.puzzle, shortest, longest, per_length, seed, error) &&
        enumerate_small_layers(quotas, watch, error) && solve_trials(solver) &&
        enumerate_large_layers(quotas, watch, error);
    if (!done)
        quotas_free(quotas);
    return solver_end(solver, done);
}

const uint8_t *tilestar_generated(const tilestar_solver *solver, int length, size_t *count)
{
    bool is_known =
        solver && solver->generated.by_length && length >= 0 && length <= solver->generated.longest;
    const struct key_set *boards = is_known ? &solver->generated.by_length[length].boards : NULL;
    if (count)
        *count = boards ? boards->count : 0;
    return boards ? boards->keys.data : NULL;
}
