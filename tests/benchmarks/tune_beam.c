// Adjusts the beam's weights by simultaneous perturbation (Spall, 1992), and prints them in the
// order of `struct weights`. Its boards are the ends of random walks, from a seed of its own.
//
//     tune_beam SECONDS WIDTH RATE SHAPE...      such as: tune_beam 450 400 0.1 6x6 7x7
//
// With a RATE of 0 it only measures the present weights.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "beam/beam.h"
#include "puzzle/goal.h"
#include "puzzle/scramble.h"

enum { WEIGHTS = sizeof(struct weights) / sizeof(int), BOARDS_PER_TRIAL = 16, MOST_SHAPES = 16 };
#define LARGEST_GAIN 2.0 // in percent; a beam that fails would else outweigh many trials
#define SETTLED 0.5      // the share of the time after which the weights are averaged

// How far to vary each. One whose term is larger, or counts more often, takes smaller steps.
static const struct weights STEPS = {
    .squared = 8,
    .cubed = 6,
    .diagonal = 9,
    .home = 50,
    .one_away = 30,
    .in_line = 25,
    .in_edge_line = 30,
    .edge_home = 45,
    .corner_home = 90,
    .outer_home = 25,
    .outer_cell = 22,
    .edge_step = 30,
    .far_from_blank = 5,
    .from_start = 16,
    .blank_distance = 25,
    .blank_outer = 60,
    .beside_blank = 12,
    .home_near_blank = 35,
    .towards_blank = 22,
    .conflict = {80, 40, 110, 70, 110},
    .near_conflict = {35, 16, 50, 30, 50},
    .on_board = {12, 12, 2, 25, 22, 45, 90, 60, 25, 25, 30, 45, 30, 30, 22, 22},
    .in_target = {12, 12, 2, 25, 22, 45, 90, 60, 25, 25, 30, 45, 30, 30, 22, 22},
    .corner_on_board = {6, 15, 15, 22},
    .corner_in_target = {6, 15, 15, 22},
    .detour_cost = 0, // its boards have unit costs
};

struct tuning {
    struct shape shapes[MOST_SHAPES];
    int shape_count;
    uint32_t width;
    double seconds, rate;
    double weights[WEIGHTS], sums[WEIGHTS], summed;
    double ratios, nodes, busy;
    uint64_t trials, measured;
};

static struct board walked_board(const struct puzzle *puzzle, struct random *random)
{
    struct board board = puzzle->goal;
    uint64_t cells = (uint64_t)shape_cells(puzzle->shape);
    for (uint64_t moves = cells * cells * (1 + random_below(random, 3)); moves; moves--)
        board_move(puzzle->shape, &board, (int)random_below(random, MOVE_COUNT));
    return board;
}

/** The length of the trial's solutions, over their boards' Manhattan distance. */
static double measure(const struct tuning *tuning, const int *numbers, uint64_t trial,
                      struct pages *memory, struct effort *effort)
{
    struct weights weights;
    memcpy(&weights, numbers, sizeof weights);
    struct shape shape = tuning->shapes[trial % (uint64_t)tuning->shape_count];
    struct board goal = goal_preset_board(GOAL_BLANK_LAST, shape);
    struct puzzle puzzle = puzzle_with_unit_costs(shape, &goal);
    struct score_tables *tables = score_tables_create(shape, &weights);
    struct random random = random_stream(tuning->width, trial);
    struct poller poller = poller_idle();
    struct bytes moves = {0};
    int64_t lengths = 0, distances = 0;
    for (int at = 0; at < BOARDS_PER_TRIAL; at++) {
        struct board board = walked_board(&puzzle, &random);
        int64_t distance = board_manhattan(shape, &board, &goal),
                ceiling = 2 * distance + shape_cells(shape);
        struct beam beam = {tables, &puzzle, &board, at % DIRECTIONS, tuning->width, ceiling};
        struct beam_outcome outcome;
        struct error error;
        if (!tables || !beam_search(&beam, memory, &poller, &moves, &outcome, &error))
            abort();
        lengths += outcome.cost < ceiling ? outcome.cost : ceiling;
        distances += distance;
        effort_add(effort, outcome.effort);
    }
    bytes_free(&moves);
    score_tables_destroy(tables);
    return (double)lengths / (double)distances;
}

static void run_trial(struct tuning *tuning, double progress, struct pages *memory)
{
    int step[WEIGHTS], up[WEIGHTS], down[WEIGHTS];
    memcpy(step, &STEPS, sizeof step);
    uint64_t trial;
#pragma omp critical
    {
        trial = tuning->trials++;
        struct random random = random_stream(0, trial);
        for (int at = 0; at < WEIGHTS; at++) {
            step[at] *= tuning->rate == 0 ? 0 : random_below(&random, 2) ? 1 : -1;
            // Rounding at random lets a small weight move by less than one.
            int middle = (int)floor(tuning->weights[at] + (double)random_below(&random, 64) / 64);
            up[at] = middle + step[at];
            down[at] = middle - step[at];
        }
    }
    struct effort effort = {0};
    double above = measure(tuning, up, trial, memory, &effort);
    double below = tuning->rate == 0 ? above : measure(tuning, down, trial, memory, &effort);
    double gain = fmax(-LARGEST_GAIN, fmin(100 * (below - above) / (below + above), LARGEST_GAIN));
#pragma omp critical
    {
        for (int at = 0; at < WEIGHTS; at++) {
            tuning->weights[at] += tuning->rate * (1 - progress * 2 / 3) * gain * step[at];
            tuning->sums[at] += progress > SETTLED ? tuning->weights[at] : 0;
        }
        tuning->summed += progress > SETTLED;
        tuning->ratios += (above + below) / 2;
        tuning->measured++;
        tuning->nodes += (double)effort.generated;
        tuning->busy += effort.seconds;
    }
}

int main(int count, char **arguments)
{
    enum { SECONDS = 1, WIDTH, RATE, SHAPES };
    if (count <= SHAPES || count > SHAPES + MOST_SHAPES) {
        fputs("usage: tune_beam SECONDS WIDTH RATE SHAPE...\n", stderr);
        return 2;
    }
    struct tuning tuning = {.width = (uint32_t)strtoul(arguments[WIDTH], NULL, 10),
                            .seconds = strtod(arguments[SECONDS], NULL),
                            .rate = strtod(arguments[RATE], NULL)};
    for (char **shape = arguments + SHAPES, *rest; *shape; shape++) {
        int rows = (int)strtol(*shape, &rest, 10);
        tuning.shapes[tuning.shape_count++] = (struct shape){rows, (int)strtol(rest + 1, NULL, 10)};
    }
    int present[WEIGHTS];
    memcpy(present, &tuned_weights, sizeof present);
    for (int at = 0; at < WEIGHTS; at++)
        tuning.weights[at] = present[at];

    double began = clock_seconds();
#pragma omp parallel
    {
        struct pages memory = {0};
        for (double progress; (progress = (clock_seconds() - began) / tuning.seconds) < 1;)
            run_trial(&tuning, progress, &memory);
        pages_free(&memory);
    }
    fprintf(stderr, "%.0f trials: %.4f times Manhattan distance, %.1f ns a node\n",
            (double)tuning.measured, tuning.ratios / (double)tuning.measured,
            1e9 * tuning.busy / tuning.nodes);
    for (int at = 0; tuning.rate != 0 && at < WEIGHTS; at++)
        printf("%.0f%s", tuning.sums[at] / tuning.summed, at + 1 < WEIGHTS ? ", " : "\n");
    return 0;
}
