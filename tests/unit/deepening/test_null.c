// NULL in place of a handle, a callback or a state.
#include <math.h>

#include "support.h"
#include "tilestar/game.h"
#include "tilestar/search.h"

static const int start = 0;

static void add_null_child(void *context, const void *state, tilestar_children *children)
{
    (void)context, (void)state;
    tilestar_add_child(children, NULL, 1);
}

static int is_goal(void *context, const void *state)
{
    (void)context;
    return *(const int *)state;
}

static int64_t evaluate(void *context, const void *state)
{
    return is_goal(context, state);
}

static void a_search_refuses_null(void **state)
{
    assert_null(tilestar_search_create(sizeof start, NULL, is_goal, *state));
    assert_null(tilestar_search_create(sizeof start, add_null_child, NULL, NULL));
    tilestar_search *search = tilestar_search_create(sizeof start, add_null_child, is_goal, NULL);
    assert_int_equal(tilestar_search_set_hint(search, NULL, 1), TILESTAR_REFUSED);
    for (tilestar_algorithm algorithm = 0; algorithm <= TILESTAR_ASTAR; algorithm++) {
        assert_int_equal(tilestar_search_run(search, algorithm, NULL), TILESTAR_INVALID);
        assert_int_equal(tilestar_search_run(search, algorithm, &start), TILESTAR_INVALID);
        assert_int_equal(tilestar_search_run(search, algorithm, &(int){1}), TILESTAR_FOUND);
    }
    assert_int_equal(tilestar_search_check_heuristic(search, NULL), TILESTAR_INVALID);
    assert_int_equal(tilestar_search_check_heuristic(search, &start), TILESTAR_INVALID);
    tilestar_search_destroy(search);

    tilestar_search_set_heuristic(NULL, evaluate);
    assert_int_equal(tilestar_search_set(NULL, TILESTAR_SEARCH_LIMIT, 1), TILESTAR_REFUSED);
    assert_int_equal(tilestar_search_set_epsilon(NULL, 1), TILESTAR_REFUSED);
    assert_int_equal(tilestar_search_set_hint(NULL, &start, 1), TILESTAR_REFUSED);
    assert_int_equal(tilestar_search_run(NULL, TILESTAR_IDDFS, &start), TILESTAR_INVALID);
    assert_int_equal(tilestar_search_check_heuristic(NULL, &start), TILESTAR_INVALID);
    assert_int_equal(tilestar_search_cost(NULL), -1);
    assert_int_equal(tilestar_search_lower_bound(NULL), 0);
    assert_int_equal(tilestar_search_length(NULL), 0);
    assert_null(tilestar_search_state(NULL, 0));
    assert_null(tilestar_search_timeline(NULL));
}

static void a_game_refuses_null(void **state)
{
    assert_null(tilestar_game_create(sizeof start, NULL, evaluate, *state));
    assert_null(tilestar_game_create(sizeof start, add_null_child, NULL, NULL));
    tilestar_game *game = tilestar_game_create(sizeof start, add_null_child, evaluate, NULL);
    assert_int_equal(tilestar_game_run(game, NULL, 1), TILESTAR_REFUSED);
    assert_int_equal(tilestar_game_run(game, &start, 1), TILESTAR_REFUSED);
    tilestar_game_destroy(game);

    assert_int_equal(tilestar_game_set(NULL, TILESTAR_GAME_WINDOW, 1), TILESTAR_REFUSED);
    assert_int_equal(tilestar_game_run(NULL, &start, 1), TILESTAR_REFUSED);
    assert_true(tilestar_game_move(NULL) == -1 && tilestar_game_variation(NULL, 0) == -1);
    assert_true(tilestar_game_depth(NULL) == 0 && tilestar_game_value(NULL) == 0);

    tilestar_timeline *timeline = tilestar_game_timeline(NULL);
    assert_null(timeline);
    tilestar_timeline_set_seconds(timeline, 1);
    tilestar_timeline_set_foresight(timeline, 1);
    tilestar_timeline_set_clock(timeline, NULL, NULL);
    tilestar_timeline_set_poll(timeline, NULL, NULL);
    assert_int_equal(tilestar_timeline_iterations(timeline), 0);
    assert_true(isnan(tilestar_timeline_measure(timeline, 0, TILESTAR_BOUND)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_search_refuses_null),
        cmocka_unit_test(a_game_refuses_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
