#include "experiments.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 3, CELLS = 9, INSTANCES = 20, COST_UNIT = 1000 };

/** The goal is blank first. The context is each tile's cost. */
struct board {
    unsigned char tiles[CELLS];
};

static int distance(int cell, int other)
{
    return abs(cell / SIDE - other / SIDE) + abs(cell % SIDE - other % SIDE);
}

static int slide(struct board *board, int cell)
{
    int blank = (int)strnlen((char *)board->tiles, CELLS), tile = board->tiles[cell];
    if (distance(blank, cell) != 1)
        return 0;
    board->tiles[blank] = (unsigned char)tile;
    board->tiles[cell] = 0;
    return tile;
}

static void expand(void *costs, const void *state, tilestar_children *children)
{
    for (int cell = 0; cell < CELLS; cell++) {
        struct board child = *(const struct board *)state;
        int tile = slide(&child, cell);
        if (tile)
            tilestar_add_child(children, &child, ((int64_t *)costs)[tile]);
    }
}

static int64_t manhattan(void *costs, const void *state)
{
    int64_t sum = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        int tile = ((const struct board *)state)->tiles[cell];
        sum += ((int64_t *)costs)[tile] * distance(cell, tile);
    }
    return sum;
}

static int is_goal(void *costs, const void *state)
{
    return manhattan(costs, state) == 0;
}

static void print_iteration(tilestar_search *search, int bound)
{
    const tilestar_timeline *timeline = tilestar_search_timeline(search);
    for (size_t at = 0; at < tilestar_timeline_iterations(timeline); at++)
        if (tilestar_timeline_measure(timeline, at, TILESTAR_BOUND) == bound)
            printf(" %.0f", tilestar_timeline_measure(timeline, at, TILESTAR_GENERATED));
    printf(" |");
}

void compare_on_the_8_puzzle(void)
{
    enum { BREADTH_FIRST, IDDFS, MEMO, IDASTAR, WAYS };
    int64_t costs[CELLS] = {0, 1, 1, 1, 1, 1, 1, 1, 1};
    const struct board start = {{7, 2, 4, 5, 0, 6, 8, 3, 1}};
    tilestar_search *searches[WAYS];
    for (int way = 0; way < WAYS; way++) {
        searches[way] = tilestar_search_create(sizeof start, expand, is_goal, costs);
        tilestar_search_set(searches[way], TILESTAR_SEARCH_PRUNING,
                            way == MEMO ? TILESTAR_PRUNE_TABLE : TILESTAR_PRUNE_PATH);
        tilestar_search_set_heuristic(searches[way], way == IDASTAR ? manhattan : NULL);
        tilestar_search_run(searches[way],
                            way == BREADTH_FIRST ? TILESTAR_ASTAR
                            : way == IDASTAR     ? TILESTAR_IDASTAR
                                                 : TILESTAR_IDDFS,
                            &start);
    }
    double before = 0;
    puts("\n| depth | breadth-first | IDDFS | IDDFS with memo | IDA* |\n|---|---|---|---|---|");
    for (int depth = 1; depth <= tilestar_search_cost(searches[IDDFS]); depth++) {
        tilestar_search_set(searches[BREADTH_FIRST], TILESTAR_SEARCH_LIMIT, depth - 1);
        tilestar_search_run(searches[BREADTH_FIRST], TILESTAR_ASTAR, &start);
        printf("| %d | %.0f |", depth, nodes_of(searches[BREADTH_FIRST]) - before);
        before = nodes_of(searches[BREADTH_FIRST]);
        for (int way = IDDFS; way < WAYS; way++)
            print_iteration(searches[way], depth);
        putchar('\n');
    }
    printf("| all |");
    for (int way = 0; way < WAYS; way++) {
        printf(" %.0f |", nodes_of(searches[way]));
        tilestar_search_destroy(searches[way]);
    }
    putchar('\n');
}

static tilestar_search *weighted_instance(uint64_t seed, int64_t costs[CELLS], struct board *start)
{
    *start = (struct board){{0, 1, 2, 3, 4, 5, 6, 7, 8}};
    for (int step = 0; step < 5000; step++)
        slide(start, (int)((seed = mix(seed)) % CELLS));
    for (int tile = 1; tile < CELLS; tile++)
        costs[tile] = COST_UNIT + (int64_t)((seed = mix(seed)) % (COST_UNIT + 1));
    tilestar_search *search = tilestar_search_create(sizeof *start, expand, is_goal, costs);
    tilestar_search_set_heuristic(search, manhattan);
    tilestar_search_set(search, TILESTAR_SEARCH_PRUNING, TILESTAR_PRUNE_LAST_MOVE);
    return search;
}

void compare_with_real_costs(void)
{
    static const struct {
        const char *name;
        tilestar_algorithm algorithm;
        double epsilon;
        int64_t round;
    } ways[] = {{"IDA*, exact rule", TILESTAR_IDASTAR, 0, 0},
                {"epsilon 0.02", TILESTAR_IDASTAR, 0.02, 0},
                {"epsilon 0.1", TILESTAR_IDASTAR, 0.1, 0},
                {"rounded to 0.1", TILESTAR_IDASTAR, 0, COST_UNIT / 10},
                {"IDA*_CR", TILESTAR_IDASTAR_CR, 0, 0},
                {"RBFS", TILESTAR_RBFS, 0, 0},
                {"A*", TILESTAR_ASTAR, 0, 0}};
    double optimum[INSTANCES], exact_nodes[INSTANCES];
    puts("\n| rule | iterations | nodes | times fewer nodes | worst cost / optimum "
         "|\n|---|---|---|---|---|");
    for (size_t way = 0; way < sizeof ways / sizeof *ways; way++) {
        double iterations = 0, nodes = 0, least = INFINITY, most = 0, worst = 1;
        for (int instance = 0; instance < INSTANCES; instance++) {
            int64_t costs[CELLS] = {0};
            struct board start;
            tilestar_search *search = weighted_instance((uint64_t)instance, costs, &start);
            tilestar_search_set_epsilon(search, ways[way].epsilon);
            tilestar_search_set(search, TILESTAR_SEARCH_ROUND, ways[way].round);
            tilestar_search_run(search, ways[way].algorithm, &start);
            if (way == 0) {
                optimum[instance] = (double)tilestar_search_cost(search);
                exact_nodes[instance] = nodes_of(search);
            }
            iterations += (double)tilestar_timeline_iterations(tilestar_search_timeline(search));
            nodes += nodes_of(search);
            least = fmin(least, exact_nodes[instance] / nodes_of(search));
            most = fmax(most, exact_nodes[instance] / nodes_of(search));
            worst = fmax(worst, (double)tilestar_search_cost(search) / optimum[instance]);
            tilestar_search_destroy(search);
        }
        printf("| %s | %.0f | %.0f | %.1f to %.1f | %.4f |\n", ways[way].name,
               iterations / INSTANCES, nodes / INSTANCES, least, most, worst);
    }
}
