// How near the 15-puzzle's search comes to the speed of memory. It notes the table reads of the
// nodes of some random boards, then times that search and those reads alone, in turns.
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "kernel/partial/workspace.h"
#include "kernel/wide.h"
#include "puzzle/goal.h"

enum { BOARDS = 10000, MOST_READS = BOARDS * 10000, ROUNDS = 7, FARTHEST_AHEAD = 256 };

static struct query queries[BOARDS];
static const struct partial_kernel *real_kernel;
static uint32_t *reads;
static size_t read_count;

static const struct query *take(void *taken)
{
    return *(int *)taken < BOARDS ? &queries[(*(int *)taken)++] : NULL;
}

// The rare board that reaches the frontier limit ends there, on both sides.
static void give(void *taken, const struct query *query, const struct expansion *expansion)
{
    (void)taken, (void)query, (void)expansion;
}

static enum pause expand_and_note(struct partial_workspace *workspace, int *steps)
{
    *steps = 1;
    enum pause pause = real_kernel->expand(workspace, steps);
    const struct partial_step *made =
        &workspace->frontiers[(workspace->turn + real_kernel->boards - 1) % real_kernel->boards]
             .step;
    for (size_t lane = 0; pause == PAUSE_TO_POLL && lane < made->count; lane++)
        for (int a = 0; a < ABSTRACTIONS; a++) {
            if (read_count == MOST_READS)
                abort();
            reads[read_count++] = made->word_at[lane][a];
        }
    return pause;
}

static double time_search(const struct engine *engine, void *workspace)
{
    int taken = 0;
    struct poller poller = poller_idle();
    struct error error;
    double began = clock_seconds();
    if (!engine->expand(workspace, &(struct feed){take, give, &taken}, &poller, &error))
        abort();
    return clock_seconds() - began;
}

/** With the best distance to prefetch at. */
static double time_reads(const volatile uint32_t *table)
{
    double least = 0;
    for (size_t ahead = FARTHEST_AHEAD / 4; ahead <= FARTHEST_AHEAD; ahead *= 2) {
        double began = clock_seconds();
        for (size_t at = 0; at < read_count; at++) {
            __builtin_prefetch((const uint32_t *)table + reads[at + ahead]);
            (void)table[reads[at]];
        }
        double seconds = clock_seconds() - began;
        least = least > 0 && least < seconds ? least : seconds;
    }
    return least;
}

int main(void)
{
    const struct shape shape = {4, 4};
    struct board goal = goal_preset_board(GOAL_BLANK_LAST, shape);
    struct method method = {puzzle_with_unit_costs(shape, &goal), .memory = DEFAULT_TABLE_MEMORY};
    struct error error;
    struct engine *engine = wide_engine_open(&method, KERNEL_AUTO, (struct wide_tuning){0},
                                             &(struct table_store){.threads = 2}, &error);
    if (!engine) {
        fprintf(stderr, "floor: %s\n", error.message);
        return 1;
    }
    struct partial_workspace *workspace = engine->workspace_create(engine);
    reads = calloc(MOST_READS + FARTHEST_AHEAD, sizeof *reads);
    if (!workspace || !reads)
        abort();
    struct random random = random_stream(1, 0);
    for (int i = 0; i < BOARDS; i++)
        queries[i] = (struct query){board_random(shape, &goal, &random), .ceiling = COST_NONE};

    struct partial_kernel noting = *(real_kernel = workspace->kernel);
    noting.expand = expand_and_note;
    workspace->kernel = &noting;
    time_search(engine, workspace);
    workspace->kernel = real_kernel;

    printf("%zu reads a board, with %s\n", read_count / BOARDS, engine->kernel);
    for (int round = 0; round < ROUNDS; round++) {
        double search = time_search(engine, workspace);
        double alone = time_reads((const void *)workspace->model->table.bytes);
        printf("microseconds a board: search %.1f, reads alone %.1f, which is %.0f%%\n",
               1e6 * search / BOARDS, 1e6 * alone / BOARDS, 100 * alone / search);
    }
    free(reads);
    engine->workspace_destroy(workspace);
    engine->close(engine);
    return 0;
}
