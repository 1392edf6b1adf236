#include "beam/engine.h"

#include <math.h>
#include <stdlib.h>

#include "beam/beam.h"
#include "textbook/conflict_bound.h"

// For --epsilon. Its answers must not depend on --search-memory, which may change on resuming.
#define MEMORY_BESIDE_DEEPENING ((uint64_t)256 << 20)

struct beam_engine {
    struct engine engine;
    struct puzzle puzzle;
    struct score_tables *tables;
    struct engine *exact;
    struct conflict_bound *bound;
};

struct beam_workspace {
    const struct beam_engine *beams;
    struct pages memory;
    void *exact;
};

static void *create_workspace(const struct engine *engine)
{
    const struct beam_engine *beams = (const struct beam_engine *)engine;
    struct beam_workspace *workspace = calloc(1, sizeof *workspace);
    if (!workspace)
        return NULL;
    workspace->beams = beams;
    if (!beams->exact || (workspace->exact = beams->exact->workspace_create(beams->exact)))
        return workspace;
    free(workspace);
    return NULL;
}

static void destroy_workspace(void *context)
{
    struct beam_workspace *workspace = context;
    if (!workspace)
        return;
    if (workspace->exact)
        workspace->beams->exact->workspace_destroy(workspace->exact);
    pages_free(&workspace->memory);
    free(workspace);
}

/** A feed for the exact engine, without the queries that need none. */
struct filter {
    const struct beam_engine *beams;
    const struct feed *feed;
};

static void give_estimate(const struct filter *filter, const struct query *query)
{
    int64_t bound = conflict_bound_of(filter->beams->bound, &query->board);
    filter->feed->give(filter->feed->context, query,
                       &(struct expansion){OUTCOME_FRONTIER_LIMIT, bound, bound,
                                           .next_bound = bound, .frontier_size = 1,
                                           .frontier_hash = NO_FRONTIER});
}

static const struct query *take_query(void *context)
{
    const struct filter *filter = context;
    const struct query *query;
    while ((query = filter->feed->take(filter->feed->context)) && query->wants_estimate_only)
        give_estimate(filter, query);
    return query;
}

static void give_expansion(void *context, const struct query *query,
                           const struct expansion *expansion)
{
    const struct feed *feed = ((const struct filter *)context)->feed;
    feed->give(feed->context, query, expansion);
}

static bool expand_boards(void *context, const struct feed *feed, struct poller *poller,
                          struct error *error)
{
    struct beam_workspace *workspace = context;
    const struct engine *exact = workspace->beams->exact;
    struct filter filter = {workspace->beams, feed};
    if (exact)
        return exact->expand(workspace->exact, &(struct feed){take_query, give_expansion, &filter},
                             poller, error);
    for (const struct query *query; (query = feed->take(feed->context));)
        give_estimate(&filter, query);
    return true;
}

// A board is often much easier one way. Widths double, so this takes the two in turns.
static enum direction direction_of(uint32_t width)
{
    return width_doublings(width) % 2 ? FORWARDS : BACKWARDS;
}

static bool search(void *context, const struct assignment *assignment, struct poller *poller,
                   struct task_result *result, struct error *error)
{
    struct beam_workspace *workspace = context;
    const struct beam_engine *beams = workspace->beams;
    uint32_t width = assignment->beam_width;
    if (!width)
        return beams->exact->search(workspace->exact, assignment, poller, result, error);
    struct beam beam = {beams->tables,       &beams->puzzle, &assignment->query.board,
                        direction_of(width), width,          assignment->bound};
    struct beam_outcome outcome;
    poller->deadline = INFINITY;
    if (!beam_search(&beam, &workspace->memory, poller, &result->moves, &outcome, error))
        return false;
    result->effort = outcome.effort;
    if (outcome.ending == BEAM_STOPPED) {
        result->moves.size = 0;
        bytes_put(&result->before, assignment->subtrees.data, assignment->subtrees.size);
    } else {
        result->cost = outcome.cost;
        result->overflow = outcome.ending == BEAM_EXHAUSTIVE ? COST_NONE : assignment->bound;
    }
    return !task_result_failed(result) || error_no_memory(error);
}

static void close_engine(struct engine *engine)
{
    struct beam_engine *beams = (struct beam_engine *)engine;
    if (beams->exact)
        beams->exact->close(beams->exact);
    conflict_bound_close(beams->bound);
    score_tables_destroy(beams->tables);
    free(beams);
}

uint32_t beam_engine_width(const struct method *method)
{
    bool is_alone = method->algorithm == ALGORITHM_BEAM;
    uint64_t memory = is_alone ? method_search_memory(method) : MEMORY_BESIDE_DEEPENING;
    uint32_t fits = 1;
    for (uint32_t most = is_alone ? method_beam_width(method) : GREATEST_BEAM_WIDTH; fits < most;) {
        uint32_t middle = most - (most - fits) / 2;
        if (beam_bytes(method->puzzle.shape, middle) <= memory)
            fits = middle;
        else
            most = middle - 1;
    }
    return fits;
}

struct engine *beam_engine_open(const struct method *method, struct engine *exact,
                                struct error *error)
{
    struct beam_engine *beams = calloc(1, sizeof *beams);
    if (!beams) {
        if (exact)
            exact->close(exact);
        (void)error_no_memory(error);
        return NULL;
    }
    *beams = (struct beam_engine){
        exact ? *exact : (struct engine){.splits = true, .kernel = "", .tables = ""},
        method->puzzle, score_tables_create(method->puzzle.shape, &tuned_weights), .exact = exact};
    struct engine *engine = &beams->engine;
    if (!(beams->tables || error_no_memory(error)) ||
        !(beams->bound = conflict_bound_open(&method->puzzle, error))) {
        close_engine(engine);
        return NULL;
    }
    engine->rule.beams = (struct beam_rule){beam_engine_width(method),
                                            exact && exact->expands_slowly, exact, method->epsilon};
    size_t bytes = beam_bytes(method->puzzle.shape, engine->rule.beams.widest);
    engine->beam_bytes = bytes > engine->beam_bytes ? bytes : engine->beam_bytes;
    engine->workspace_create = create_workspace;
    engine->workspace_destroy = destroy_workspace;
    engine->expand = expand_boards;
    engine->search = search;
    engine->close = close_engine;
    return engine;
}
