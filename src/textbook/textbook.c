#include "textbook/textbook.h"

#include <stdlib.h>

#include "textbook/graph.h"

static void *create_workspace(const struct engine *engine)
{
    struct textbook_workspace *workspace = calloc(1, sizeof *workspace);
    if (workspace) {
        workspace->textbook = (const struct textbook *)engine;
        workspace->walker.tree = &workspace->textbook->tree;
    }
    return workspace;
}

static void destroy_workspace(void *context)
{
    struct textbook_workspace *workspace = context;
    if (!workspace)
        return;
    walker_free(&workspace->walker);
    bytes_free(&workspace->iterations);
    bytes_free(&workspace->moves);
    free(workspace);
}

static bool expand_board(struct textbook_workspace *workspace, const struct query *query,
                         struct poller *poller, struct expansion *expansion, struct error *error)
{
    workspace->iterations.size = workspace->moves.size = 0;
    bool splits = workspace->textbook->engine.splits;
    if (!(splits ? textbook_deepen : textbook_search_graph)(workspace, query, poller, expansion,
                                                            error))
        return false;
    if (workspace->iterations.failed || workspace->moves.failed)
        return error_no_memory(error);
    expansion->iterations = (const struct iteration *)workspace->iterations.data;
    expansion->iteration_count = workspace->iterations.size / sizeof(struct iteration);
    if (expansion->outcome == OUTCOME_SOLVED) {
        expansion->moves = workspace->moves.data;
        expansion->length = workspace->moves.size;
    }
    return true;
}

static bool expand_boards(void *workspace, const struct feed *feed, struct poller *poller,
                          struct error *error)
{
    for (const struct query *query; (query = feed->take(feed->context));) {
        struct expansion expansion = {0};
        if (!expand_board(workspace, query, poller, &expansion, error))
            return false;
        feed->give(feed->context, query, &expansion);
        if (expansion.outcome == OUTCOME_STOPPED || !poller_poll(poller))
            break;
    }
    return true;
}

static void close_engine(struct engine *engine)
{
    tile_tree_close(&((struct textbook *)engine)->tree);
    free(engine);
}

// With costs that differ, the smallest overflow lets in only a few nodes at a time. So `auto` takes
// a stride, and finds the cheapest solution within it by branch and bound.
static struct deepening_rule rule_for(const struct method *method, const struct tile_tree *tree)
{
    bool strides = method->algorithm == ALGORITHM_AUTO && method->epsilon == 0 &&
                   !puzzle_has_unit_costs(&method->puzzle);
    // Any slack in a bound can be spent on going round in circles, which only deepens the search.
    enum { MOST_SPARE_MOVES = 64 };
    int64_t cheapest = tree->typical_cost;
    for (int tile = 1; tile < shape_cells(tree->shape); tile++)
        cheapest = tree->cost[tile] < cheapest ? tree->cost[tile] : cheapest;
    return (struct deepening_rule){.greatest_step = MOST_SPARE_MOVES * cheapest,
                                   .least_step = strides ? tree->typical_cost : 0,
                                   .epsilon = method->epsilon,
                                   .branch_and_bound = strides,
                                   .sequential_counts = true};
}

struct engine *textbook_engine_open(const struct method *method, const struct table_store *store,
                                    struct error *error)
{
    struct textbook *textbook = calloc(1, sizeof *textbook);
    if (!textbook) {
        (void)error_no_memory(error);
        return NULL;
    }
    if (!tile_tree_open(&textbook->tree, method, store, error)) {
        close_engine(&textbook->engine);
        return NULL;
    }
    textbook->algorithm = method->algorithm;
    textbook->search_memory = method->search_memory ? method->search_memory : DEFAULT_SEARCH_MEMORY;
    textbook->engine = (struct engine){
        .rule = rule_for(method, &textbook->tree),
        .splits = method_raises_bounds(method),
        .kernel = "",
        .tables = textbook->tree.partition.file.name,
        .workspace_create = create_workspace,
        .workspace_destroy = destroy_workspace,
        .expand = expand_boards,
        .search = textbook_search,
        .close = close_engine,
    };
    return &textbook->engine;
}
