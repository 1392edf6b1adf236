// Experiments with the iterative-deepening family, through the public API. Each prints a Markdown
// table. They count nodes, so their figures are the same on every machine.
#pragma once

#include <stdio.h>
#include <tilestar/game.h>
#include <tilestar/search.h>

void compare_on_uniform_trees(void);
void compare_on_grids(void);
void compare_on_the_8_puzzle(void);
void compare_with_real_costs(void);
void compare_in_games(void);

static inline double total_of(const tilestar_timeline *timeline, tilestar_measure measure)
{
    double total = 0;
    for (size_t iteration = 0; iteration < tilestar_timeline_iterations(timeline); iteration++)
        total += tilestar_timeline_measure(timeline, iteration, measure);
    return total;
}

static inline double nodes_of(tilestar_search *search)
{
    return total_of(tilestar_search_timeline(search), TILESTAR_GENERATED);
}

/** SplitMix64 (Steele, Lea and Flood, 2014). */
static inline uint64_t mix(uint64_t value)
{
    value += 0x9E3779B97F4A7C15U;
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9U;
    value = (value ^ value >> 27) * 0x94D049BB133111EBU;
    return value ^ value >> 31;
}
