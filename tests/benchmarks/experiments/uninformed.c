#include "experiments.h"

#include <math.h>

static int is_never_goal(void *context, const void *state)
{
    (void)context, (void)state;
    return 0;
}

static void expand_tree(void *branching, const void *state, tilestar_children *children)
{
    for (uint64_t child = 1; child <= *(uint64_t *)branching; child++)
        tilestar_add_child(
            children, &(uint64_t){*(const uint64_t *)state * *(uint64_t *)branching + child}, 1);
}

// Breadth-first search is A* with unit costs and no heuristic.
void compare_on_uniform_trees(void)
{
    puts("| b | depth | IDDFS | breadth-first | ratio | b/(b-1) |\n|---|---|---|---|---|---|");
    for (uint64_t branching = 2; branching <= 10; branching++) {
        int depth = (int)(log(2e5) / log((double)branching));
        tilestar_search *search =
            tilestar_search_create(sizeof branching, expand_tree, is_never_goal, &branching);
        tilestar_search_set(search, TILESTAR_SEARCH_LIMIT, depth);
        tilestar_search_run(search, TILESTAR_IDDFS, &(uint64_t){0});
        double deepening = nodes_of(search);
        tilestar_search_set(search, TILESTAR_SEARCH_LIMIT, depth - 1);
        tilestar_search_run(search, TILESTAR_ASTAR, &(uint64_t){0});
        printf("| %d | %d | %.0f | %.0f | %.3f | %.3f |\n", (int)branching, depth, deepening,
               nodes_of(search), deepening / nodes_of(search),
               (double)branching / (double)(branching - 1));
        tilestar_search_destroy(search);
    }
}

static void expand_grid(void *context, const void *state, tilestar_children *children)
{
    int side = *(int *)context, cell = *(const int *)state;
    const int neighbours[] = {cell - side, cell % side > 0 ? cell - 1 : -1,
                              cell % side < side - 1 ? cell + 1 : -1, cell + side};
    for (int way = 0; way < 4; way++)
        if (neighbours[way] >= 0 && neighbours[way] < side * side)
            tilestar_add_child(children, &neighbours[way], 1);
}

static int is_far_corner(void *context, const void *state)
{
    return *(const int *)state == *(int *)context * *(int *)context - 1;
}

void compare_on_grids(void)
{
    puts("\n| k | breadth-first | IDDFS | IDDFS with memo |\n|---|---|---|---|");
    for (int side = 2; side <= 9; side++) {
        tilestar_search *search =
            tilestar_search_create(sizeof side, expand_grid, is_far_corner, &side);
        tilestar_search_run(search, TILESTAR_ASTAR, &(int){0});
        printf("| %d | %.0f |", side, nodes_of(search));
        tilestar_search_run(search, TILESTAR_IDDFS, &(int){0});
        printf(" %.0f |", nodes_of(search));
        tilestar_search_set(search, TILESTAR_SEARCH_PRUNING, TILESTAR_PRUNE_TABLE);
        tilestar_search_run(search, TILESTAR_IDDFS, &(int){0});
        printf(" %.0f |\n", nodes_of(search));
        tilestar_search_destroy(search);
    }
}
