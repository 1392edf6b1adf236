#include "dataset/length_sampler.h"

#include "puzzle/scramble.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_CELLS_FOR_UNIFORM = 16, // random boards of more take too long to solve by the thousand
    PILOT_TRIALS = 4000,
    RAREST_UNIFORM = 500, // one in so many
    WIDEST_LAG = 1 << 16,
    PATIENCE = 3000, // trials aimed at a length since it last gained a board
    UNIFORM_PATIENCE = 50 * RAREST_UNIFORM,
    CLIMBING_LENGTHS = 2, // aimed at together: one of each parity
    MOST_STEPS_PER_MOVE = 10,
};
#define DIAL_GAIN 0.05

struct trial {
    enum quota_method method;
    int aim, dial; // the length wanted; the steps walked, or the height climbed to
    int length;    // once it is solved
};

struct vein {
    double dial;
    uint64_t in_pilot, misses;
};

struct prospector {
    struct quotas *quotas;
    struct vein *veins; // by length
    struct trial trials[WIDEST_LAG];
    uint64_t solved, learned; // counts of trials
    uint64_t pilot;           // trials before the lengths get their methods
    int mean_manhattan, last_aim;
};

static struct board make_board(const struct prospector *prospector, uint64_t number)
{
    const struct puzzle *puzzle = prospector->quotas->puzzle;
    const struct trial *trial = &prospector->trials[number % WIDEST_LAG];
    struct random random = random_stream(prospector->quotas->seed, number);
    if (trial->method == BY_WALK)
        return board_walked(puzzle->shape, &puzzle->goal, trial->dial, &random);
    if (trial->method == BY_CLIMB)
        return board_climbed(puzzle->shape, &puzzle->goal, trial->dial, trial->aim, &random);
    return board_random(puzzle->shape, &puzzle->goal, &random);
}

static void choose_methods(struct prospector *prospector)
{
    struct quotas *quotas = prospector->quotas;
    uint64_t shorter = 0;
    for (int length = 0; length <= quotas->longest; length++) {
        struct quota *quota = &quotas->by_length[length];
        struct vein *vein = &prospector->veins[length];
        bool is_usual = prospector->pilot && vein->in_pilot * RAREST_UNIFORM >= prospector->pilot;
        bool is_long = 2 * shorter > prospector->pilot;
        shorter += vein->in_pilot;
        if (quota->method == BY_NOTHING_YET)
            quota->method = is_usual ? BY_UNIFORM : is_long ? BY_CLIMB : BY_WALK;
        vein->dial = quota->method == BY_WALK ? length : prospector->mean_manhattan;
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

static void learn(struct prospector *prospector)
{
    struct quotas *quotas = prospector->quotas;
    uint64_t number = prospector->learned++;
    const struct trial *trial = &prospector->trials[number % WIDEST_LAG];
    struct quota *hit = trial->length <= quotas->longest ? &quotas->by_length[trial->length] : NULL;
    if (number < prospector->pilot) {
        if (hit)
            prospector->veins[trial->length].in_pilot++;
        if (prospector->learned == prospector->pilot)
            choose_methods(prospector);
        return;
    }
    struct vein *aimed = &prospector->veins[trial->aim];
    aimed->dial += DIAL_GAIN * (trial->dial + trial->aim - trial->length - aimed->dial);
    aimed->misses++;
    if (hit && !hit->is_closed && hit->method == trial->method &&
        key_set_add(&hit->boards, make_board(prospector, number).tiles)) {
        prospector->veins[trial->length].misses = 0;
        hit->is_closed = hit->boards.count == quotas->wanted;
    }
    if (aimed->misses > (trial->method == BY_UNIFORM ? UNIFORM_PATIENCE : PATIENCE))
        give_up(quotas, trial->aim);
}

/** What is left to do: one method at a time, cheapest first. */
struct outlook {
    enum quota_method method; // BY_NOTHING_YET once all quotas are closed
    int next_aim;
    uint64_t lag; // how many trials may be out
};

static struct outlook look_out(const struct prospector *prospector)
{
    const struct quotas *quotas = prospector->quotas;
    for (enum quota_method method = BY_UNIFORM; method <= BY_CLIMB; method++) {
        int first = -1, next = -1, open = 0;
        uint64_t lacking = 0;
        for (int length = quotas->shortest; length <= quotas->longest; length++) {
            const struct quota *quota = &quotas->by_length[length];
            if (quota->is_closed || quota->method != method ||
                (method == BY_CLIMB && open == CLIMBING_LENGTHS))
                continue;
            first = open++ ? first : length;
            next = next < 0 && length > prospector->last_aim ? length : next;
            lacking += quotas->wanted - quota->boards.count;
        }
        uint64_t lag = method == BY_UNIFORM ? 1024 + 64 * lacking : 64 + 2 * lacking;
        if (open)
            return (struct outlook){method, next < 0 ? first : next,
                                    lag < WIDEST_LAG ? lag : WIDEST_LAG};
    }
    return (struct outlook){BY_NOTHING_YET, 0, 0};
}

static struct trial aim_trial(struct prospector *prospector, struct outlook outlook)
{
    int aim = prospector->last_aim = outlook.next_aim;
    double dial = fmin(prospector->veins[aim].dial, MOST_STEPS_PER_MOVE * aim);
    if (outlook.method == BY_WALK)
        dial = aim + 2 * round(fmax(dial - aim, 0) / 2);
    return (struct trial){outlook.method, aim, (int)lround(dial), 0};
}

static enum supply next_board(void *context, struct answer *answer, struct error *error)
{
    struct prospector *prospector = context;
    uint64_t number = answer->number;
    struct trial trial = {.method = BY_UNIFORM};
    (void)error;
    while (number >= prospector->pilot) {
        struct outlook outlook = look_out(prospector);
        bool knows_methods = prospector->learned >= prospector->pilot;
        if (knows_methods && outlook.method == BY_NOTHING_YET)
            return SUPPLY_ENDED;
        if (knows_methods && number - prospector->learned < outlook.lag) {
            trial = aim_trial(prospector, outlook);
            break;
        }
        if (prospector->learned == prospector->solved)
            return SUPPLY_LATER;
        learn(prospector);
    }
    prospector->trials[number % WIDEST_LAG] = trial;
    answer->id.size = 0;
    answer->board = make_board(prospector, number);
    return SUPPLY_READY;
}

static bool take_answer(void *context, const struct answer *answer, struct error *error)
{
    struct prospector *prospector = context;
    (void)error;
    prospector->trials[prospector->solved++ % WIDEST_LAG].length = (int)answer->moves.size;
    return true;
}

static int mean_manhattan(const struct puzzle *puzzle)
{
    int cells = shape_cells(puzzle->shape), sum = 0;
    for (int home = 0; home < cells; home++)
        for (int cell = 0; puzzle->goal.tiles[home] != BLANK && cell < cells; cell++)
            sum += shape_distance(puzzle->shape, cell, home);
    return sum / cells;
}

bool prospect(struct quotas *quotas, struct job *job, struct journal *journal, struct error *error)
{
    struct prospector *prospector = calloc(1, sizeof *prospector);
    struct vein *veins = calloc((size_t)quotas->longest + 1, sizeof *veins);
    bool done = (prospector && veins) || error_no_memory(error);
    if (done) {
        prospector->quotas = quotas;
        prospector->veins = veins;
        prospector->mean_manhattan = mean_manhattan(quotas->puzzle);
        if (shape_cells(quotas->puzzle->shape) <= MOST_CELLS_FOR_UNIFORM &&
            quotas->longest >= prospector->mean_manhattan &&
            !quotas->by_length[quotas->longest].is_closed)
            prospector->pilot = PILOT_TRIALS;
        else
            choose_methods(prospector);
        struct batch batch = {.count = BATCH_UNCOUNTED,
                              .source = {next_board, prospector},
                              .sink = {.take = take_answer, .context = prospector},
                              .journal = journal};
        done = job_solve(job, &batch, error);
    }
    for (int length = 0; done && length <= quotas->longest; length++)
        done = !key_set_failed(&quotas->by_length[length].boards) || error_no_memory(error);
    free(prospector);
    free(veins);
    return done;
}
