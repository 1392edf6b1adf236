#include "engine/method.h"

#include <math.h>

const char *const algorithm_names[ALGORITHMS] = {"auto",  "idastar", "idastar-cr", "rbfs",
                                                 "astar", "iddfs",   "beam"};
const char *const heuristic_names[HEURISTICS] = {"auto", "tables", "linear-conflict", "manhattan",
                                                 "none"};
const char *const kernel_names[KERNEL_CHOICES] = {"auto", "avx512", "avx2", "portable"};

uint64_t method_search_memory(const struct method *method)
{
    return method->search_memory ? method->search_memory : DEFAULT_SEARCH_MEMORY;
}

// The default takes about a second on 5x5. Larger boards have longer solutions and slower nodes, so
// they get narrower beams.
uint32_t method_beam_width(const struct method *method)
{
    uint32_t width = 1 << 16;
    for (int side = 5; side * side < shape_cells(method->puzzle.shape); side++)
        width /= 2;
    return method->beam_width ? method->beam_width : width;
}

bool method_raises_bounds(const struct method *method)
{
    return method->algorithm == ALGORITHM_AUTO || method->algorithm == ALGORITHM_IDASTAR ||
           method->algorithm == ALGORITHM_IDDFS;
}

bool method_adapts_to_costs(const struct method *method)
{
    return method->algorithm == ALGORITHM_AUTO && !puzzle_has_unit_costs(&method->puzzle);
}

const char *method_inexact_option(const struct method *method)
{
    return method->algorithm == ALGORITHM_BEAM ? "--algorithm beam"
           : method->epsilon > 0               ? "--epsilon"
           : method->round_step                ? "--round"
                                               : NULL;
}

static bool check_beam(const struct method *method, struct error *error)
{
    if (method->algorithm != ALGORITHM_BEAM)
        return !method->beam_width ||
               error_refuse(error, "--beam-width goes with --algorithm beam");
    if (method->beam_width > GREATEST_BEAM_WIDTH)
        return error_refuse(error, "--beam-width is at most %d", GREATEST_BEAM_WIDTH);
    if (method_has_partition(method) ||
        (method->heuristic != HEURISTIC_AUTO && method->heuristic != HEURISTIC_LINEAR_CONFLICT))
        return error_refuse(error,
                            "--algorithm beam has a score of its own, and takes no %s; its lower "
                            "bound is that of linear conflicts, and --epsilon proves a higher one",
                            method_has_partition(method) ? "--partition" : "other --heuristic");
    return !method->round_step ||
           error_refuse(error, "--algorithm beam gains nothing by --round; leave that out");
}

bool method_check(const struct method *method, struct error *error)
{
    const char *algorithm = algorithm_names[method->algorithm];
    bool is_informed = method->heuristic != HEURISTIC_AUTO && method->heuristic != HEURISTIC_NONE;
    if (method->algorithm == ALGORITHM_IDDFS && is_informed)
        return error_refuse(error, "--algorithm iddfs uses no heuristic; idastar does");
    if (method_has_partition(method) && method->algorithm == ALGORITHM_IDDFS)
        return error_refuse(error, "--partition needs tables, and --algorithm iddfs uses none");
    if (method_has_partition(method) && method->heuristic != HEURISTIC_AUTO &&
        method->heuristic != HEURISTIC_TABLES)
        return error_refuse(error, "--partition needs tables, and --heuristic %s uses none",
                            heuristic_names[method->heuristic]);
    if (method->epsilon > 0 && !method_raises_bounds(method))
        return error_refuse(error, "--epsilon goes with auto, idastar or iddfs, not with %s",
                            algorithm);
    return check_beam(method, error);
}

// Rounding down keeps every bound that the search proves true of the real costs.
int64_t method_search_cost(const struct method *method, int tile)
{
    int64_t cost = method->puzzle.tile_cost[tile];
    return method->round_step ? cost - cost % method->round_step : cost;
}

double method_guarantee(const struct method *method)
{
    if (method->algorithm == ALGORITHM_BEAM)
        return INFINITY;
    double worst = 1;
    for (int tile = 1; tile < shape_cells(method->puzzle.shape); tile++)
        worst = fmax(worst, (double)method->puzzle.tile_cost[tile] /
                                (double)method_search_cost(method, tile));
    return worst * (1 + method->epsilon);
}
