#include "textbook/tree.h"

#include <math.h>

static void describe_moves(struct tile_tree *tree)
{
    for (int cell = 0; cell < shape_cells(tree->shape); cell++) {
        tree->line[0][cell] = (uint8_t)(cell / tree->shape.columns);
        tree->line[1][cell] = (uint8_t)(cell % tree->shape.columns);
        for (int move = 0; move < MOVE_COUNT; move++) {
            int next = shape_neighbour(tree->shape, cell, move);
            if (next == NO_CELL)
                continue;
            tree->moves_from[cell] |= 1U << move;
            tree->offset[move] = next - cell;
        }
    }
}

// Whole bits, so that no machine's logarithm can change which bounds are searched.
static int64_t geometric_mean(const int64_t *costs, int tiles)
{
    double product = 1;
    int exponent = 0;
    for (int tile = 1; tile <= tiles; tile++) {
        int more;
        product = frexp(product * (double)costs[tile], &more);
        exponent += more;
    }
    return (int64_t)1 << (exponent - 1) / tiles;
}

static void describe_tiles(struct tile_tree *tree, const struct method *method)
{
    int cells = shape_cells(tree->shape);
    for (int home = 0; home < cells; home++) {
        int tile = method->puzzle.goal.tiles[home];
        tree->home[tile] = (uint8_t)home;
        tree->cost[tile] = method_search_cost(method, tile);
        for (int cell = 0; cell < cells; cell++)
            tree->homeward[tile][cell] = tree->cost[tile] * shape_distance(tree->shape, cell, home);
    }
    tree->typical_cost = geometric_mean(tree->cost, cells - 1);
}

static void describe_view(struct tile_tree *tree, int number)
{
    struct table_view *view = &tree->views[number];
    const struct partition *partition = &tree->partition;
    for (int at = 0; at < shape_cells(tree->shape); at++) {
        int cell = tree->canonical.cell[at], tile = tree->canonical.tile[at];
        view->cell[at] = (uint8_t)(number ? partition->mirror.cell[cell] : cell);
        view->original[view->cell[at]] = (uint8_t)at;
        for (int pattern = 0; pattern < partition->count; pattern++) {
            int member = partition->bits.patterns[pattern]
                             .pattern.member_of[number ? partition->mirror.tile[tile] : tile];
            if (member == NO_MEMBER)
                continue;
            view->pattern[at] = (uint8_t)pattern;
            view->member[at] = (uint8_t)member;
            if (!view->cheapest[pattern] || tree->cost[at] < view->cheapest[pattern])
                view->cheapest[pattern] = tree->cost[at];
        }
    }
}

static bool choose_heuristic(struct tile_tree *tree, const struct method *method,
                             struct table_identity *identity, struct error *error)
{
    tree->heuristic = method->algorithm == ALGORITHM_IDDFS ? HEURISTIC_NONE : method->heuristic;
    if (tree->heuristic != HEURISTIC_AUTO && tree->heuristic != HEURISTIC_TABLES)
        return true;
    bool has_tables =
        partition_choose(tree->canonical.shape, tree->canonical.blank, method->memory, identity);
    tree->heuristic = has_tables ? HEURISTIC_TABLES : HEURISTIC_LINEAR_CONFLICT;
    if (has_tables || method->heuristic == HEURISTIC_AUTO)
        return true;
    if (shape_cells(tree->shape) > MAX_TABLE_CELLS)
        return error_refuse(error, "--heuristic tables serves boards of up to %d cells",
                            MAX_TABLE_CELLS);
    return error_refuse(error, "--heuristic tables needs a larger --memory");
}

bool tile_tree_open(struct tile_tree *tree, const struct method *method,
                    const struct table_store *store, struct error *error)
{
    static const uint32_t paces[HEURISTICS] = {[HEURISTIC_TABLES] = 256,
                                               [HEURISTIC_LINEAR_CONFLICT] = 512,
                                               [HEURISTIC_MANHATTAN] = 1024,
                                               [HEURISTIC_NONE] = 1024};
    tree->shape = method->puzzle.shape;
    tree->canonical = frame_canonical(tree->shape, &method->puzzle.goal);
    describe_moves(tree);
    describe_tiles(tree, method);
    // Depth-limited search tests a node at its limit, and does not expand it.
    tree->blind_estimate =
        method->algorithm == ALGORITHM_IDDFS && puzzle_has_unit_costs(&method->puzzle);
    struct table_identity identity;
    if (!choose_heuristic(tree, method, &identity, error))
        return false;
    tree->pace = paces[tree->heuristic];
    if (tree->heuristic != HEURISTIC_TABLES)
        return true;
    if (!partition_open(&tree->partition, &identity, store, error))
        return false;
    for (int view = 0; view < tree->partition.views; view++)
        describe_view(tree, view);
    return true;
}

void tile_tree_close(struct tile_tree *tree)
{
    partition_close(&tree->partition);
}

bool tile_tree_blame_tables(const struct tile_tree *tree, struct error *error)
{
    return error_fail(
        error, "the table %s gives no way to the goal; check it with `tilestar tables verify`",
        tree->partition.file.name);
}
