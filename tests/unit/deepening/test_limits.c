// Depth, time, memory and hints, on the tree whose node n has the children 2n and 2n + 1.
#include <math.h>

#include "support.h"
#include "tilestar/search.h"

struct tree {
    uint64_t goal, expanded;
    bool is_line; // n has only n + 1
};

static void expand(void *context, const void *state, tilestar_children *children)
{
    struct tree *tree = context;
    uint64_t node = *(const uint64_t *)state;
    tree->expanded++;
    if (!tree->is_line)
        tilestar_add_child(children, &(uint64_t){2 * node}, 1);
    tilestar_add_child(children, &(uint64_t){(tree->is_line ? node : 2 * node) + 1}, 1);
}

static int is_goal(void *context, const void *state)
{
    return *(const uint64_t *)state == ((const struct tree *)context)->goal;
}

static int64_t steps_along_line(void *context, const void *state)
{
    return (int64_t)(((const struct tree *)context)->goal - *(const uint64_t *)state);
}

/** A second for each expansion. */
static double read_clock(void *context)
{
    return (double)((const struct tree *)context)->expanded;
}

static tilestar_outcome run(tilestar_search *search, tilestar_algorithm algorithm)
{
    return tilestar_search_run(search, algorithm, &(uint64_t){1});
}

static double last_measure(tilestar_search *search, tilestar_measure measure)
{
    const tilestar_timeline *timeline = tilestar_search_timeline(search);
    return tilestar_timeline_measure(timeline, tilestar_timeline_iterations(timeline) - 1, measure);
}

static void depth_does_not_overflow_the_stack(void **state)
{
    (void)state;
    struct tree line = {.goal = 300000, .is_line = true};
    tilestar_search *search = tilestar_search_create(sizeof(uint64_t), expand, is_goal, &line);
    tilestar_search_set_heuristic(search, steps_along_line);
    tilestar_search_set(search, TILESTAR_SEARCH_PRUNING, TILESTAR_PRUNE_LAST_MOVE);
    const tilestar_algorithm algorithms[] = {TILESTAR_DEPTH_LIMITED, TILESTAR_IDASTAR,
                                             TILESTAR_IDASTAR_CR, TILESTAR_RBFS, TILESTAR_ASTAR};
    for (size_t at = 0; at < sizeof algorithms / sizeof *algorithms; at++) {
        assert_int_equal(run(search, algorithms[at]), TILESTAR_FOUND);
        assert_int_equal(tilestar_search_length(search), line.goal - 1);
    }
    tilestar_search_destroy(search);
}

static void a_deadline_leaves_the_deepest_complete_bound_as_a_proof(void **state)
{
    (void)state;
    struct tree tree = {0};
    tilestar_search *search = tilestar_search_create(sizeof(uint64_t), expand, is_goal, &tree);
    tilestar_timeline *timeline = tilestar_search_timeline(search);
    tilestar_timeline_set_clock(timeline, read_clock, &tree);
    tilestar_timeline_set_seconds(timeline, 10000);
    // Depth d expands 2^d - 1 nodes, so the first twelve take 8178 seconds.
    assert_int_equal(run(search, TILESTAR_IDDFS), TILESTAR_STOPPED);
    assert_int_equal(tilestar_search_lower_bound(search), 13);
    assert_in_range(tree.expanded, 10000, 11000);
    assert_true(last_measure(search, TILESTAR_BOUND) == 13 &&
                last_measure(search, TILESTAR_COMPLETE) == 0);

    tree.expanded = 0;
    tilestar_timeline_set_foresight(timeline, 1);
    assert_int_equal(run(search, TILESTAR_IDDFS), TILESTAR_STOPPED);
    assert_int_equal(tilestar_search_lower_bound(search), 13);
    assert_int_equal(tree.expanded, 8178);
    assert_true(last_measure(search, TILESTAR_SECONDS) == 4095 &&
                last_measure(search, TILESTAR_GENERATED) == 8190);

    for (tilestar_algorithm algorithm = TILESTAR_LENGTHENING; algorithm <= TILESTAR_ASTAR;
         algorithm++) {
        assert_int_equal(run(search, algorithm), TILESTAR_STOPPED);
        assert_in_range(tilestar_search_lower_bound(search), 8, 14);
    }
    tilestar_timeline_set_seconds(timeline, INFINITY);
    tilestar_search_set(search, TILESTAR_SEARCH_MEMORY, 1 << 16);
    assert_int_equal(run(search, TILESTAR_ASTAR), TILESTAR_MEMORY_CAP);
    tilestar_search_destroy(search);
}

static int64_t zero_on_the_right_edge(void *context, const void *state)
{
    uint64_t node = *(const uint64_t *)state;
    (void)context;
    return (node & (node + 1)) != 0;
}

static void a_hint_or_the_last_path_is_tried_first(void **state)
{
    (void)state;
    struct tree tree = {.goal = 63};
    tilestar_search *search = tilestar_search_create(sizeof(uint64_t), expand, is_goal, &tree);
    tilestar_search_set_heuristic(search, zero_on_the_right_edge);
    assert_int_equal(run(search, TILESTAR_IDDFS), TILESTAR_FOUND);
    assert_true(last_measure(search, TILESTAR_EXPANDED) == 31);
    tilestar_search_set(search, TILESTAR_SEARCH_PATH_FIRST, 1);
    assert_int_equal(run(search, TILESTAR_IDDFS), TILESTAR_FOUND);
    assert_true(last_measure(search, TILESTAR_EXPANDED) == 5);
    tilestar_search_set(search, TILESTAR_SEARCH_PATH_FIRST, 0);
    tilestar_search_set_hint(search, (uint64_t[]){1, 3, 7, 15, 31, 63}, 6);
    assert_int_equal(run(search, TILESTAR_IDDFS), TILESTAR_FOUND);
    assert_true(last_measure(search, TILESTAR_GENERATED) == 5);
    tilestar_search_destroy(search);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depth_does_not_overflow_the_stack),
        cmocka_unit_test(a_deadline_leaves_the_deepest_complete_bound_as_a_proof),
        cmocka_unit_test(a_hint_or_the_last_path_is_tried_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
