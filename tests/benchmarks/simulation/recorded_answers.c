// A stand-in for the search of a dataset's boards. Each random board is swapped for one of a pool
// that the real engine has solved, whose answer is given again after a time in proportion to its
// nodes. So what is logged, packed and written is real, and as hard to compress.
#include "base/key_set.h"
#include "host.h"
#include "stand_in.h"

#include <stdlib.h>

#define MEAN_SECONDS 50e-6

enum { POOL = 1 << 17 }; // 32 times the boards that are compressed together

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names for a wrapped function
__typeof__(board_random) __real_board_random, __wrap_board_random;
// NOLINTEND(bugprone-reserved-identifier)

static struct key_set boards = {.key_size = sizeof(struct board)};
static struct recorded {
    struct expansion expansion;
    double nodes;
} pool[POOL];
static double node_seconds;

// NOLINTNEXTLINE(bugprone-reserved-identifier)
struct board __wrap_board_random(struct shape shape, const struct board *goal,
                                 struct random *random)
{
    struct board board = __real_board_random(shape, goal, random);
    if (node_seconds > 0)
        board = *(const struct board *)key_set_key(&boards, random_below(random, POOL));
    return board;
}

static bool expand(void *workspace, const struct feed *feed, struct poller *poller,
                   struct error *error)
{
    (void)workspace, (void)error;
    for (const struct query *query; (query = feed->take(feed->context));) {
        const struct recorded *recorded = &pool[key_set_find(&boards, &query->board)];
        host_work(recorded->nodes * node_seconds);
        feed->give(feed->context, query, &recorded->expansion);
        poller_poll(poller);
    }
    return true;
}

static void *create_workspace(const struct engine *engine)
{
    (void)engine;
    return pool;
}

static void destroy_workspace(void *workspace)
{
    (void)workspace;
}

static const void *copy_of(const struct bytes *bytes)
{
    struct bytes copy = {0};
    bytes_put(&copy, bytes->data, bytes->size);
    return copy.data;
}

void stand_in_recorded_answers(struct engine *engine, const struct puzzle *puzzle)
{
    double nodes = 0;
    for (struct random random = random_stream(0, 0); boards.count < POOL;) {
        struct board board = __real_board_random(puzzle->shape, &puzzle->goal, &random);
        const struct answer *answer = solve_for_real(&board);
        struct recorded recorded = {{OUTCOME_SOLVED, answer->estimate, answer->lower_bound,
                                     copy_of(&answer->iterations), answer_iteration_count(answer),
                                     copy_of(&answer->moves), .length = answer->moves.size},
                                    (double)answer_effort(answer).generated};
        pool[key_set_number(&boards, &board)] = recorded;
        nodes += recorded.nodes;
    }
    node_seconds = MEAN_SECONDS * POOL / nodes;
    engine->workspace_create = create_workspace;
    engine->workspace_destroy = destroy_workspace;
    engine->expand = expand;
}
