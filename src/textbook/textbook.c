#include "textbook/textbook.h"

#include <stdlib.h>

#include "textbook/graph.h"

static void *create_workspace(const struct engine *engine)
{
    struct textbook_workspace *workspace = calloc(1, sizeof *workspace);
    if (workspace) {
        workspace->textbook = (const struct textbook *)engine;
        workspace->walker.tree = workspace->best_first.tree = &workspace->textbook->tree;
    }
    return workspace;
}

static void destroy_workspace(void *context)
{
    struct textbook_workspace *workspace = context;
    if (!workspace)
        return;
    best_first_free(&workspace->best_first);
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
// a longer step, and finds the cheapest solution within it by branch and bound.
static struct deepening_rule rule_for(const struct method *method, const struct tile_tree *tree)
{
    if (method_adapts_to_costs(method))
        return (struct deepening_rule){.least_step = tree->circling_cost,
                                       .branch_and_bound = true,
                                       .sequential_counts = true,
                                       .adapts_step = true};
    // Any slack in a bound can be spent on going round in circles, which only deepens the search.
    enum { MOST_SPARE_MOVES = 64 };
    return (struct deepening_rule){.greatest_step = MOST_SPARE_MOVES * tree->least_cost,
                                   .epsilon = method->epsilon,
                                   .sequential_counts = true};
}

// A* is several times slower for each node, and pays where paths meet often: on a small board, and
// where one detour of a costly tile buys many moves of cheap ones. An exact table needs no search.
static bool best_first_pays(const struct method *method, const struct tile_tree *tree)
{
    if (!method_adapts_to_costs(method))
        return false;
    if (shape_cells(tree->shape) <= MOST_CELLS_FOR_ONE_TABLE)
        return !uses_cost_tables(tree->estimator) || tree->cost_partitions.count > 1;
    return tree->greatest_cost > FAR_APART * tree->circling_cost;
}

static void name_patterns(struct engine *engine, const struct tile_tree *tree)
{
    const struct partition *moves = &tree->partition;
    const struct cost_partitions *costs = &tree->cost_partitions;
    if (uses_move_tables(tree->estimator))
        engine_add_patterns(
            engine, partition_tiles(moves->file.identity.homes, moves->count, &tree->canonical));
    for (int view = 0; uses_cost_tables(tree->estimator) && view < costs->views; view++)
        engine_add_patterns(engine,
                            partition_tiles(costs->homes[view], costs->count, &tree->canonical));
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
    textbook->search_memory = method_search_memory(method);
    textbook->begins_best_first = best_first_pays(method, &textbook->tree);
    textbook->engine = (struct engine){
        .rule = rule_for(method, &textbook->tree),
        .splits = method_raises_bounds(method),
        .expands_slowly = !method_raises_bounds(method) || textbook->begins_best_first,
        .kernel = "",
        .tables = textbook->tree.table_names,
        .workspace_create = create_workspace,
        .workspace_destroy = destroy_workspace,
        .expand = expand_boards,
        .search = textbook_search,
        .close = close_engine,
    };
    name_patterns(&textbook->engine, &textbook->tree);
    return &textbook->engine;
}
