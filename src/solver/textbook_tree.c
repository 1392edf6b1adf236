#include "solver/textbook_tree.h"

bool tile_tree_open(struct tile_tree *tree, const struct method *method,
                    const struct table_store *store, struct error *error)
{
    (void)store;
    const struct puzzle *puzzle = &method->puzzle;
    if (method->heuristic != HEURISTIC_AUTO && method->heuristic != HEURISTIC_MANHATTAN)
        return error_refuse(error, "the textbook engine needs --heuristic manhattan");
    int cells = shape_cells(puzzle->shape);
    tree->shape = puzzle->shape;
    tree->heuristic = HEURISTIC_MANHATTAN;
    tree->pace = 1024;
    for (int move = 0; move < MOVE_COUNT; move++) {
        for (int cell = 0; cell < cells; cell++) {
            int next = shape_neighbour(tree->shape, cell, move);
            if (next == NO_CELL)
                continue;
            tree->moves_from[cell] |= 1U << move;
            tree->offset[move] = next - cell;
        }
    }
    for (int home = 0; home < cells; home++) {
        int tile = puzzle->goal.tiles[home];
        tree->home[tile] = (uint8_t)home;
        tree->cost[tile] = puzzle->tile_cost[tile];
        tree->mean_cost += tree->cost[tile];
        for (int cell = 0; cell < cells; cell++)
            tree->homeward[tile][cell] = tree->cost[tile] * shape_distance(tree->shape, cell, home);
    }
    tree->mean_cost /= cells - 1;
    return true;
}
