// The options that decide what a search answers. Plain data, the same on every rank.
#pragma once

#include "base/error.h"
#include "puzzle/puzzle.h"
#include "puzzle/tile_partition.h"

enum algorithm {
    ALGORITHM_AUTO,
    ALGORITHM_IDASTAR,
    ALGORITHM_IDASTAR_CR,
    ALGORITHM_RBFS,
    ALGORITHM_ASTAR,
    ALGORITHM_IDDFS,
    ALGORITHM_BEAM,
    ALGORITHMS
};

enum heuristic {
    HEURISTIC_AUTO, // the strongest that the shape has
    HEURISTIC_TABLES,
    HEURISTIC_LINEAR_CONFLICT,
    HEURISTIC_MANHATTAN,
    HEURISTIC_NONE,
    HEURISTICS
};

/** The instruction set of the wide search. It never changes an answer. */
enum kernel_choice { KERNEL_AUTO, KERNEL_AVX512, KERNEL_AVX2, KERNEL_PORTABLE, KERNEL_CHOICES };

// As the options spell them.
extern const char *const algorithm_names[ALGORITHMS];
extern const char *const heuristic_names[HEURISTICS];
extern const char *const kernel_names[KERNEL_CHOICES];

#define DEFAULT_SEARCH_MEMORY ((uint64_t)1 << 30)
#define DEFAULT_TABLE_MEMORY ((uint64_t)5 << 30)

enum { GREATEST_BEAM_WIDTH = 1 << 28, GREATEST_EPSILON = 1000 };

struct method {
    struct puzzle puzzle;
    enum algorithm algorithm;
    enum heuristic heuristic;
    uint64_t memory;    // the most bytes that tables may take
    double epsilon;     // answers may cost 1 + epsilon times the optimum
    int64_t round_step; // the search rounds tile costs down to multiples of this; 0 for not at all
    uint64_t search_memory;          // the cap on `astar` or `beam` for a board; 0 for the default
    struct tile_partition partition; // the user's patterns, if any
    uint32_t beam_width;             // the widest that `beam` tries; 0 for the default
};

static inline bool method_has_partition(const struct method *method)
{
    return method->partition.count > 0;
}

/** These two put in the defaults. */
uint64_t method_search_memory(const struct method *method);
uint32_t method_beam_width(const struct method *method);

/** Whether it is plain iterative deepening, whose next bound needs only the smallest overflow. */
bool method_raises_bounds(const struct method *method);
/** Whether it is `auto` with tile costs, which is free to leave the textbook. */
bool method_adapts_to_costs(const struct method *method);
/** The option by which its answers may cost more than the optimum, or NULL. */
const char *method_inexact_option(const struct method *method);
/** Refuses options that contradict each other. */
bool method_check(const struct method *method, struct error *error);
/** What the search takes a move of the tile to cost. */
int64_t method_search_cost(const struct method *method, int tile);
/** No answer costs more than this many times the optimum: 1 for an exact method, and INFINITY
 *  for `beam`. */
double method_guarantee(const struct method *method);
