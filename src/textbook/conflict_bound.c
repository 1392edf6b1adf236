#include "textbook/conflict_bound.h"

#include "textbook/estimates.h"

#include <stdlib.h>

struct conflict_bound {
    struct tile_tree tree;
};

struct conflict_bound *conflict_bound_open(const struct puzzle *puzzle, struct error *error)
{
    struct method method = {*puzzle, ALGORITHM_IDASTAR, .heuristic = HEURISTIC_LINEAR_CONFLICT};
    struct conflict_bound *bound = calloc(1, sizeof *bound);
    if (bound ? tile_tree_open(&bound->tree, &method, NULL, error) : error_no_memory(error))
        return bound;
    conflict_bound_close(bound);
    return NULL;
}

int64_t conflict_bound_of(const struct conflict_bound *bound, const struct board *board)
{
    struct assessment assessment;
    struct pattern_states unused;
    assess_board(&bound->tree, board, &assessment, &unused); // only tables can make it fail
    return estimate_of(&bound->tree, ESTIMATOR_LINEAR_CONFLICT, &assessment);
}

void conflict_bound_close(struct conflict_bound *bound)
{
    if (bound)
        tile_tree_close(&bound->tree);
    free(bound);
}
