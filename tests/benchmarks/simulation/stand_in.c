// For simulations: an engine that sleeps through recorded costs, in place of searching. Each board
// gets its solution from the real engine, and its cost from the file that RECORDED_SECONDS names.
// It splits as a real board does, into roots of a millisecond each.
#include "base/clock.h"
#include "host.h"
#include "solver/engines.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define ROOT_SECONDS 1e-3
// A real search looks at its poller every 30 microseconds, which would take hours to simulate.
#define LOOK_SECONDS 0.1

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names for a wrapped function
__typeof__(engine_open) __real_engine_open, __wrap_engine_open;
// NOLINTEND(bugprone-reserved-identifier)

static struct engine real;    // a rank's, for the functions that all have in common
static struct bytes recorded; // of double

struct solved {
    const struct query *query;
    bool is_taken;
    struct bytes moves;
};

static const struct query *take_once(void *context)
{
    struct solved *solved = context;
    bool was_taken = solved->is_taken;
    solved->is_taken = true;
    return was_taken ? NULL : solved->query;
}

static void keep_moves(void *context, const struct query *query, const struct expansion *expansion)
{
    (void)query;
    bytes_put(&((struct solved *)context)->moves, expansion->moves, expansion->length);
}

static struct bytes solve(void *workspace, const struct query *query)
{
    struct solved solved = {query, false, {0}};
    struct poller poller = poller_idle();
    real.expand(workspace, &(struct feed){take_once, keep_moves, &solved}, &poller,
                &(struct error){0});
    return solved.moves;
}

static uint32_t roots_of(const struct query *query)
{
    size_t place =
        hash_bytes(0, &query->board, sizeof query->board) % (recorded.size / sizeof(double));
    return 1 + (uint32_t)(((const double *)(const void *)recorded.data)[place] / ROOT_SECONDS);
}

static bool expand_boards(void *workspace, const struct feed *feed, struct poller *poller,
                          struct error *error)
{
    (void)poller, (void)error;
    for (const struct query *query; (query = feed->take(feed->context));) {
        struct bytes moves = solve(workspace, query);
        int64_t length = (int64_t)moves.size;
        feed->give(feed->context, query,
                   &(struct expansion){OUTCOME_FRONTIER_LIMIT, length, length, .next_bound = length,
                                       .frontier_size = roots_of(query)});
        bytes_free(&moves);
    }
    return true;
}

/** Returns how many of the roots were slept through before the poller said stop. */
static uint32_t sleep_through(uint32_t roots, struct poller *poller)
{
    double slept = 0;
    for (bool goes_on = true; slept < roots * ROOT_SECONDS && (goes_on || slept < ROOT_SECONDS);) {
        double nap = fmin(LOOK_SECONDS, roots * ROOT_SECONDS - slept + 1e-9);
        nap = fmin(nap, fmax(poller->deadline - clock_seconds(), ROOT_SECONDS));
        clock_sleep(nap);
        slept += nap;
        goes_on = poller_poll(poller);
    }
    return (uint32_t)fmin(roots, slept / ROOT_SECONDS + 0.5);
}

// The solution lies in the last root.
static bool search(void *workspace, const struct assignment *assignment, struct poller *poller,
                   struct task_result *result, struct error *error)
{
    (void)error;
    struct cursor list = assignment->subtrees;
    for (struct subtrees range; subtrees_next(&list, &range);) {
        uint32_t done = result->before.size ? 0 : sleep_through(range.count, poller);
        effort_add(&result->effort, (struct effort){done, done, done * ROOT_SECONDS});
        if (done < range.count) {
            subtrees_put(&result->before,
                         (struct subtrees){range.first + done, range.count - done, 0, NULL});
        } else if (range.first + done == roots_of(&assignment->query)) {
            bytes_free(&result->moves);
            result->moves = solve(workspace, &assignment->query);
            result->cost = (int64_t)result->moves.size;
        }
    }
    return true;
}

static void read_recorded(const char *path)
{
    FILE *file = fopen(path, "rb");
    for (double seconds; file && fread(&seconds, sizeof seconds, 1, file) == 1;)
        bytes_put(&recorded, &seconds, sizeof seconds);
    if (file)
        fclose(file);
}

// NOLINTNEXTLINE(bugprone-reserved-identifier)
struct engine *__wrap_engine_open(const struct method *method, enum kernel_choice kernel,
                                  const struct table_store *store, struct error *error)
{
    struct engine *engine = __real_engine_open(method, kernel, store, error);
    const char *path = getenv("RECORDED_SECONDS");
    if (!engine || !path)
        return engine;
    if (!recorded.size)
        read_recorded(path);
    real = *engine;
    engine->expand = expand_boards;
    engine->search = search;
    return engine;
}
