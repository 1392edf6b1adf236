// The path searches on random graphs, against Dijkstra's algorithm; with unit costs that is
// breadth-first search.
#include <math.h>

#include "base/random.h"
#include "support.h"
#include "tilestar/search.h"

enum { MOST_VERTICES = 14, GRAPHS = 500, FAR = 1 << 30 };

struct graph {
    int vertices;
    int64_t cost[MOST_VERTICES][MOST_VERTICES]; // 0 for no arc
    bool is_goal[MOST_VERTICES];
    int64_t exact[MOST_VERTICES], estimate[MOST_VERTICES];
};

static void find_exact_costs(struct graph *graph)
{
    bool is_settled[MOST_VERTICES] = {false};
    for (int vertex = 0; vertex < graph->vertices; vertex++)
        graph->exact[vertex] = graph->is_goal[vertex] ? 0 : FAR;
    for (int round = 0; round < graph->vertices; round++) {
        int nearest = -1;
        for (int vertex = 0; vertex < graph->vertices; vertex++)
            if (!is_settled[vertex] &&
                (nearest < 0 || graph->exact[vertex] < graph->exact[nearest]))
                nearest = vertex;
        is_settled[nearest] = true;
        for (int from = 0; from < graph->vertices; from++)
            if (graph->cost[from][nearest] &&
                graph->exact[nearest] + graph->cost[from][nearest] < graph->exact[from])
                graph->exact[from] = graph->exact[nearest] + graph->cost[from][nearest];
    }
}

/** Its estimates are admissible, and seldom consistent. */
static struct graph random_graph(uint64_t seed, uint64_t dearest)
{
    struct random random = random_stream(seed, dearest);
    struct graph graph = {.vertices = 2 + (int)random_below(&random, MOST_VERTICES - 1)};
    for (int arcs = (int)random_below(&random, 3 * (uint64_t)graph.vertices); arcs > 0; arcs--) {
        uint64_t from = random_below(&random, (uint64_t)graph.vertices),
                 to = random_below(&random, (uint64_t)graph.vertices);
        graph.cost[from][to] = 1 + (int64_t)random_below(&random, dearest);
    }
    for (uint64_t goals = 1 + seed % 2; goals > 0; goals--)
        graph.is_goal[random_below(&random, (uint64_t)graph.vertices)] = true;
    find_exact_costs(&graph);
    for (int vertex = 0; vertex < graph.vertices; vertex++)
        graph.estimate[vertex] = (int64_t)random_below(
            &random, graph.exact[vertex] == FAR ? dearest : (uint64_t)graph.exact[vertex] + 1);
    return graph;
}

static void expand(void *context, const void *state, tilestar_children *children)
{
    const struct graph *graph = context;
    for (int to = 0; to < graph->vertices; to++)
        if (graph->cost[*(const int *)state][to])
            tilestar_add_child(children, &to, graph->cost[*(const int *)state][to]);
}

static int is_goal(void *context, const void *state)
{
    return ((const struct graph *)context)->is_goal[*(const int *)state];
}

static int64_t estimate(void *context, const void *state)
{
    return ((const struct graph *)context)->estimate[*(const int *)state];
}

static tilestar_search *search_of(struct graph *graph)
{
    tilestar_search *search = tilestar_search_create(sizeof(int), expand, is_goal, graph);
    tilestar_search_set_heuristic(search, estimate);
    tilestar_search_set(search, TILESTAR_SEARCH_MEMORY, 1 << 16);
    return search;
}

/** Runs from vertex 0, checks the path and the lower bound, and returns the cost or FAR. */
static int64_t run(tilestar_search *search, tilestar_algorithm algorithm, const struct graph *graph)
{
    tilestar_outcome outcome = tilestar_search_run(search, algorithm, &(int){0});
    assert_int_equal(outcome, graph->exact[0] == FAR ? TILESTAR_EXHAUSTED : TILESTAR_FOUND);
    if (outcome != TILESTAR_FOUND)
        return FAR;
    int64_t cost = 0;
    int at = 0;
    for (size_t step = 1; step <= tilestar_search_length(search); step++) {
        int to = *(const int *)tilestar_search_state(search, step);
        assert_true(graph->cost[at][to] > 0);
        cost += graph->cost[at][to];
        at = to;
    }
    assert_true(graph->is_goal[at] && tilestar_search_lower_bound(search) <= graph->exact[0]);
    assert_int_equal(tilestar_search_cost(search), cost);
    return cost;
}

static void iddfs_agrees_with_breadth_first_search(void **state)
{
    (void)state;
    int unreachable = 0;
    for (uint64_t seed = 0; seed < GRAPHS; seed++) {
        struct graph graph = random_graph(seed, 1);
        tilestar_search *search = search_of(&graph);
        unreachable += graph.exact[0] == FAR;
        assert_int_equal(run(search, TILESTAR_IDDFS, &graph), graph.exact[0]);
        tilestar_search_set(search, TILESTAR_SEARCH_PRUNING, TILESTAR_PRUNE_TABLE);
        for (int bytes = 1 << 12; bytes > 8; bytes /= 8) {
            tilestar_search_set(search, TILESTAR_SEARCH_MEMORY, bytes);
            tilestar_search_set(search, TILESTAR_SEARCH_PATH_FIRST, seed % 2 == 1);
            assert_int_equal(run(search, TILESTAR_IDDFS, &graph), graph.exact[0]);
        }
        tilestar_search_destroy(search);
    }
    assert_in_range(unreachable, GRAPHS / 5, GRAPHS - GRAPHS / 5);
}

static void every_exact_algorithm_agrees_with_dijkstra(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < GRAPHS; seed++) {
        struct graph graph = random_graph(seed, 9);
        tilestar_search *search = search_of(&graph);
        tilestar_search_set(search, TILESTAR_SEARCH_PATH_FIRST, seed % 3 == 0);
        // Only a check of the whole path ends where no goal can be reached.
        for (int pruning = graph.exact[0] == FAR ? TILESTAR_PRUNE_PATH : 0;
             pruning <= TILESTAR_PRUNE_TABLE; pruning++)
            for (tilestar_algorithm algorithm = TILESTAR_LENGTHENING; algorithm <= TILESTAR_ASTAR;
                 algorithm++) {
                tilestar_search_set(search, TILESTAR_SEARCH_PRUNING, pruning);
                assert_int_equal(run(search, algorithm, &graph), graph.exact[0]);
                assert_true(graph.exact[0] == FAR ||
                            tilestar_search_lower_bound(search) == graph.exact[0]);
            }
        tilestar_search_destroy(search);
    }
}

static void epsilon_and_rounding_keep_their_bounds(void **state)
{
    (void)state;
    int dearer[2] = {0};
    for (uint64_t seed = 0; seed < 4 * GRAPHS; seed++) {
        struct graph graph = random_graph(seed, 100);
        tilestar_search *search = search_of(&graph);
        tilestar_search_set_epsilon(search, 0.5);
        int64_t cost = run(search, TILESTAR_IDASTAR, &graph);
        assert_true(2 * cost <= 3 * graph.exact[0]);
        dearer[0] += cost > graph.exact[0];
        tilestar_search_set_epsilon(search, 0);
        tilestar_search_set(search, TILESTAR_SEARCH_ROUND, 40);
        cost = run(search, TILESTAR_LENGTHENING + seed % 5, &graph);
        assert_true(cost <= graph.exact[0] + 40 * graph.vertices);
        dearer[1] += cost > graph.exact[0];
        tilestar_search_destroy(search);
    }
    assert_true(dearer[0] > 0 && dearer[1] > 0);
}

static void giving_up_is_not_unreachable(void **state)
{
    (void)state;
    struct graph line = {
        .vertices = 4, .cost = {[0][1] = 1, [1][2] = 1, [2][3] = 1}, .is_goal[3] = true};
    tilestar_search *search = search_of(&line);
    for (tilestar_algorithm algorithm = 0; algorithm <= TILESTAR_ASTAR; algorithm++) {
        line.is_goal[3] = true;
        tilestar_search_set(search, TILESTAR_SEARCH_LIMIT, 2);
        assert_int_equal(tilestar_search_run(search, algorithm, &(int){0}), TILESTAR_CUT_OFF);
        assert_int_equal(tilestar_search_lower_bound(search), 3);
        tilestar_search_set(search, TILESTAR_SEARCH_LIMIT, 3);
        assert_int_equal(tilestar_search_run(search, algorithm, &(int){0}), TILESTAR_FOUND);
        line.is_goal[3] = false;
        tilestar_search_set(search, TILESTAR_SEARCH_LIMIT, 4);
        assert_int_equal(tilestar_search_run(search, algorithm, &(int){0}), TILESTAR_EXHAUSTED);
    }
    tilestar_search_set(search, TILESTAR_SEARCH_ROUND, 10);
    assert_int_equal(tilestar_search_run(search, TILESTAR_IDASTAR, &(int){0}), TILESTAR_INVALID);
    tilestar_search_set(search, TILESTAR_SEARCH_ROUND, 0);
    tilestar_search_set(search, TILESTAR_SEARCH_LIMIT, TILESTAR_MAX_COST);
    line.estimate[2] = TILESTAR_MAX_COST; // a dead end
    assert_int_equal(tilestar_search_run(search, TILESTAR_IDASTAR, &(int){0}), TILESTAR_EXHAUSTED);
    tilestar_search_destroy(search);
}

static void settings_are_exact_or_refused(void **state)
{
    (void)state;
    const int64_t beyond_doubles = ((int64_t)1 << 53) + 1;
    struct graph arc = {.vertices = 2, .cost[0][1] = beyond_doubles, .is_goal[1] = true};
    tilestar_search *search = search_of(&arc);
    tilestar_search_set(search, TILESTAR_SEARCH_LIMIT, beyond_doubles);
    assert_int_equal(tilestar_search_set(search, TILESTAR_SEARCH_LIMIT, -1), TILESTAR_REFUSED);
    assert_int_equal(tilestar_search_set(search, TILESTAR_SEARCH_PRUNING, 4), TILESTAR_REFUSED);
    assert_int_equal(tilestar_search_set_epsilon(search, NAN), TILESTAR_REFUSED);
    assert_int_equal(tilestar_search_run(search, TILESTAR_IDASTAR, &(int){0}), TILESTAR_FOUND);
    tilestar_search_destroy(search);
}

static void runs_and_the_check_refuse_the_same_costs_and_estimates(void **state)
{
    (void)state;
    struct graph spoilt[] = {
        {.vertices = 2, .cost[0][1] = -1},
        {.vertices = 2, .cost[0][1] = TILESTAR_MAX_COST + 1},
        {.vertices = 2, .cost[0][1] = 1, .estimate[1] = -1},
        {.vertices = 2, .cost[0][1] = 1, .estimate[1] = TILESTAR_MAX_COST + 1},
        {.vertices = 2, .cost[0][1] = 1, .is_goal[1] = true, .estimate = {-1, 1}},
    };
    for (size_t at = 0; at < sizeof spoilt / sizeof *spoilt; at++) {
        tilestar_search *search = search_of(&spoilt[at]);
        for (tilestar_algorithm algorithm = TILESTAR_IDASTAR; algorithm <= TILESTAR_ASTAR;
             algorithm++)
            assert_int_equal(tilestar_search_run(search, algorithm, &(int){0}), TILESTAR_INVALID);
        assert_int_equal(tilestar_search_check_heuristic(search, &(int){0}), TILESTAR_INVALID);
        assert_int_equal(tilestar_search_cost(search), -1);
        assert_null(tilestar_search_state(search, 0));
        tilestar_search_destroy(search);
    }
}

static void the_check_finds_exactly_the_heuristics_that_overestimate(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < GRAPHS; seed++) {
        struct graph graph = random_graph(seed, 9);
        tilestar_search *search = search_of(&graph);
        assert_int_equal(tilestar_search_check_heuristic(search, &(int){0}), TILESTAR_EXHAUSTED);
        if (run(search, TILESTAR_ASTAR, &graph) != FAR) {
            int spoilt =
                *(const int *)tilestar_search_state(search, tilestar_search_length(search) / 2);
            graph.estimate[spoilt] = graph.exact[spoilt] + 1;
            assert_int_equal(tilestar_search_check_heuristic(search, &(int){0}), TILESTAR_FOUND);
            assert_int_equal(*(const int *)tilestar_search_state(search, 0), spoilt);
            assert_int_equal(tilestar_search_cost(search), graph.exact[spoilt]);
        }
        tilestar_search_destroy(search);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(iddfs_agrees_with_breadth_first_search),
        cmocka_unit_test(every_exact_algorithm_agrees_with_dijkstra),
        cmocka_unit_test(epsilon_and_rounding_keep_their_bounds),
        cmocka_unit_test(giving_up_is_not_unreachable),
        cmocka_unit_test(settings_are_exact_or_refused),
        cmocka_unit_test(runs_and_the_check_refuse_the_same_costs_and_estimates),
        cmocka_unit_test(the_check_finds_exactly_the_heuristics_that_overestimate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
