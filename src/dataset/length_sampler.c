#include "dataset/length_sampler.h"

#include "puzzle/scramble.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_CELLS_FOR_UNIFORM = 16, // random boards of more take too long to solve by the thousand
    PILOT_TRIALS = 4000,
    RAREST_UNIFORM = 500, // one in so many
    MOST_PENDING = 1 << 16,
    MOST_MISSES = 3000, // trials aimed at a length since it last gained a board
    MOST_UNIFORM_MISSES = 50 * RAREST_UNIFORM,
    CLIMBING_LENGTHS = 2, // aimed at together: one of each parity
    MOST_STEPS_PER_MOVE = 10,
};
#define WALK_DEPTH_GAIN 0.05

struct trial {
    enum quota_method method;
    int aim, walk_depth; // the length wanted; the steps walked, or the height climbed to
    int length;          // once it is solved
};

struct stratum {
    double walk_depth;
    uint64_t in_pilot, misses;
};

struct length_sampler {
    struct quotas *quotas;
    struct stratum *strata; // by length
    struct trial trials[MOST_PENDING];
    uint64_t solved, learned; // counts of trials
    uint64_t pilot;           // trials before the lengths get their methods
    int mean_manhattan, last_aim;
};

static struct board make_board(const struct length_sampler *sampler, uint64_t number)
{
    const struct puzzle *puzzle = sampler->quotas->puzzle;
    const struct trial *trial = &sampler->trials[number % MOST_PENDING];
    struct random random = random_stream(sampler->quotas->seed, number);
    if (trial->method == BY_WALK)
        return board_walked(puzzle->shape, &puzzle->goal, trial->walk_depth, &random);
    if (trial->method == BY_CLIMB)
        return board_climbed(puzzle->shape, &puzzle->goal, trial->walk_depth, trial->aim, &random);
    return board_random(puzzle->shape, &puzzle->goal, &random);
}

static void choose_methods(struct length_sampler *sampler)
{
    struct quotas *quotas = sampler->quotas;
    uint64_t shorter = 0;
    for (int length = 0; length <= quotas->longest; length++) {
        struct quota *quota = &quotas->by_length[length];
        struct stratum *stratum = &sampler->strata[length];
        bool is_usual = sampler->pilot && stratum->in_pilot * RAREST_UNIFORM >= sampler->pilot;
        bool is_long = 2 * shorter > sampler->pilot;
        shorter += stratum->in_pilot;
        if (quota->method == BY_NOTHING_YET)
            quota->method = is_usual ? BY_UNIFORM : is_long ? BY_CLIMB : BY_WALK;
        stratum->walk_depth = quota->method == BY_WALK ? length : sampler->mean_manhattan;
    }
}

// Where climbing finds no board of one length, it will find none of a greater.
static void give_up(struct quotas *quotas, int length)
{
    struct quota *quota = &quotas->by_length[length];
    bool ends_all = quota->method == BY_CLIMB && quota->boards.count == 0;
    for (int closed = length; closed <= (ends_all ? quotas->longest : length); closed++)
        quotas->by_length[closed].is_closed = true;
}

static void learn(struct length_sampler *sampler)
{
    struct quotas *quotas = sampler->quotas;
    uint64_t number = sampler->learned++;
    const struct trial *trial = &sampler->trials[number % MOST_PENDING];
    struct quota *hit = trial->length <= quotas->longest ? &quotas->by_length[trial->length] : NULL;
    if (number < sampler->pilot) {
        if (hit)
            sampler->strata[trial->length].in_pilot++;
        if (sampler->learned == sampler->pilot)
            choose_methods(sampler);
        return;
    }
    struct stratum *aimed = &sampler->strata[trial->aim];
    aimed->walk_depth +=
        WALK_DEPTH_GAIN * (trial->walk_depth + trial->aim - trial->length - aimed->walk_depth);
    aimed->misses++;
    if (hit && !hit->is_closed && hit->method == trial->method &&
        key_set_add(&hit->boards, make_board(sampler, number).tiles)) {
        sampler->strata[trial->length].misses = 0;
        hit->is_closed = hit->boards.count == quotas->wanted;
    }
    if (aimed->misses > (trial->method == BY_UNIFORM ? MOST_UNIFORM_MISSES : MOST_MISSES))
        give_up(quotas, trial->aim);
}

/** What is left to do: one method at a time, cheapest first. */
struct trial_plan {
    enum quota_method method; // BY_NOTHING_YET once all quotas are closed
    int next_aim;
    uint64_t most_pending; // trials that may be made before the earliest is learned from
};

static struct trial_plan plan_trials(const struct length_sampler *sampler)
{
    const struct quotas *quotas = sampler->quotas;
    for (enum quota_method method = BY_UNIFORM; method <= BY_CLIMB; method++) {
        int first = -1, next = -1, open = 0;
        uint64_t lacking = 0;
        for (int length = quotas->shortest; length <= quotas->longest; length++) {
            const struct quota *quota = &quotas->by_length[length];
            if (quota->is_closed || quota->method != method ||
                (method == BY_CLIMB && open == CLIMBING_LENGTHS))
                continue;
            first = open++ ? first : length;
            next = next < 0 && length > sampler->last_aim ? length : next;
            lacking += quotas->wanted - quota->boards.count;
        }
        uint64_t most_pending = method == BY_UNIFORM ? 1024 + 64 * lacking : 64 + 2 * lacking;
        if (open)
            return (struct trial_plan){method, next < 0 ? first : next,
                                       most_pending < MOST_PENDING ? most_pending : MOST_PENDING};
    }
    return (struct trial_plan){BY_NOTHING_YET, 0, 0};
}

static struct trial aim_trial(struct length_sampler *sampler, struct trial_plan plan)
{
    int aim = sampler->last_aim = plan.next_aim;
    double walk_depth = fmin(sampler->strata[aim].walk_depth, MOST_STEPS_PER_MOVE * aim);
    if (plan.method == BY_WALK)
        walk_depth = aim + 2 * round(fmax(walk_depth - aim, 0) / 2);
    return (struct trial){plan.method, aim, (int)lround(walk_depth), 0};
}

static enum supply end_trials(const struct quotas *quotas, struct error *error)
{
    for (int length = 0; length <= quotas->longest; length++)
        if (key_set_failed(&quotas->by_length[length].boards)) {
            (void)error_no_memory(error);
            return SUPPLY_FAILED;
        }
    return SUPPLY_ENDED;
}

enum supply length_sampler_next(struct length_sampler *sampler, uint64_t number,
                                struct board *board, struct error *error)
{
    struct trial trial = {.method = BY_UNIFORM};
    while (number >= sampler->pilot) {
        struct trial_plan plan = plan_trials(sampler);
        bool knows_methods = sampler->learned >= sampler->pilot;
        if (knows_methods && plan.method == BY_NOTHING_YET)
            return end_trials(sampler->quotas, error);
        if (knows_methods && number - sampler->learned < plan.most_pending) {
            trial = aim_trial(sampler, plan);
            break;
        }
        if (sampler->learned == sampler->solved)
            return SUPPLY_LATER;
        learn(sampler);
    }
    sampler->trials[number % MOST_PENDING] = trial;
    *board = make_board(sampler, number);
    return SUPPLY_READY;
}

void length_sampler_record(struct length_sampler *sampler, int length)
{
    sampler->trials[sampler->solved++ % MOST_PENDING].length = length;
}

enum quota_method length_sampler_pending_aim(const struct length_sampler *sampler, int *length)
{
    const struct trial *trial = &sampler->trials[sampler->solved % MOST_PENDING];
    *length = trial->aim;
    return trial->method;
}

static int mean_manhattan(const struct puzzle *puzzle)
{
    int cells = shape_cells(puzzle->shape), sum = 0;
    for (int home = 0; home < cells; home++)
        for (int cell = 0; puzzle->goal.tiles[home] != BLANK && cell < cells; cell++)
            sum += shape_distance(puzzle->shape, cell, home);
    return sum / cells;
}

struct length_sampler *length_sampler_create(struct quotas *quotas, struct error *error)
{
    struct length_sampler *sampler = calloc(1, sizeof *sampler);
    if (!sampler ||
        !(sampler->strata = calloc((size_t)quotas->longest + 1, sizeof *sampler->strata))) {
        free(sampler);
        (void)error_no_memory(error);
        return NULL;
    }
    sampler->quotas = quotas;
    sampler->mean_manhattan = mean_manhattan(quotas->puzzle);
    if (shape_cells(quotas->puzzle->shape) <= MOST_CELLS_FOR_UNIFORM &&
        quotas->longest >= sampler->mean_manhattan && !quotas->by_length[quotas->longest].is_closed)
        sampler->pilot = PILOT_TRIALS;
    else
        choose_methods(sampler);
    return sampler;
}

void length_sampler_free(struct length_sampler *sampler)
{
    if (sampler)
        free(sampler->strata);
    free(sampler);
}
