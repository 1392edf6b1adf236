// Takes the place of engine_open. All simulated ranks live in one process, so the real engine is
// opened once, and every other rank sleeps for as long as that took.
#include "stand_in.h"

#include "base/clock.h"
#include "host.h"
#include "solver/engines.h"

#include <stdio.h>
#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names for a wrapped function
__typeof__(engine_open) __real_engine_open, __wrap_engine_open;
// NOLINTEND(bugprone-reserved-identifier)

static struct engine *real;
static void *real_workspace;

struct one_query {
    const struct query *query;
    void (*keep)(void *context, const struct expansion *expansion);
    void *context;
};

static const struct query *take_once(void *context)
{
    struct one_query *one = context;
    const struct query *query = one->query;
    one->query = NULL;
    return query;
}

static void pass_on(void *context, const struct query *query, const struct expansion *expansion)
{
    (void)query;
    struct one_query *one = context;
    one->keep(one->context, expansion);
}

void solve_for_real(const struct query *query,
                    void (*keep)(void *context, const struct expansion *expansion), void *context)
{
    struct feed feed = {take_once, pass_on, &(struct one_query){query, keep, context}};
    struct poller poller = poller_idle();
    real->expand(real_workspace, &feed, &poller, &(struct error){0});
}

struct bytes read_file_named_by(const char *variable)
{
    const char *path = getenv(variable);
    FILE *file = path ? fopen(path, "rb") : NULL;
    if (!file) {
        fprintf(stderr, "%s does not name a file\n", variable);
        exit(1);
    }
    struct bytes all = {0};
    char piece[1 << 16];
    while (!feof(file) && !ferror(file))
        bytes_put(&all, piece, fread(piece, 1, sizeof piece, file));
    fclose(file);
    return all;
}

static void close_copy(struct engine *engine)
{
    free(engine);
}

// NOLINTNEXTLINE(bugprone-reserved-identifier)
struct engine *__wrap_engine_open(const struct method *method, enum kernel_choice kernel,
                                  const struct table_store *store, struct error *error)
{
    static double opening_seconds;
    if (real) {
        host_work(opening_seconds);
    } else {
        double began = clock_seconds();
        real = __real_engine_open(method, kernel, store, error);
        opening_seconds = clock_seconds() - began;
        real_workspace = real ? real->workspace_create(real) : NULL;
    }
    struct engine *engine = real_workspace ? malloc(sizeof *engine) : NULL;
    if (!engine)
        return NULL;
    *engine = *real;
    engine->close = close_copy;
    stand_in_recorded_tree(engine);
    return engine;
}
