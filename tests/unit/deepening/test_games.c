// Alpha-beta on random games with transpositions and early ends, against plain minimax.
#include "base/hash.h"
#include "support.h"
#include "tilestar/game.h"

enum { GAMES = 60, DEPTH = 6, STATES = 3000 };

static int move_count(uint64_t state)
{
    return state % 23 == 0 ? 0 : 2 + (int)(state % 5);
}

static uint64_t after(uint64_t state, int move)
{
    return hash_add(state, (uint64_t)move) % STATES;
}

static void expand(void *context, const void *state, tilestar_children *children)
{
    ++*(double *)context;
    for (int move = 0; move < move_count(*(const uint64_t *)state); move++)
        tilestar_add_child(children, &(uint64_t){after(*(const uint64_t *)state, move)}, 1);
}

static int64_t evaluate(void *context, const void *state)
{
    (void)context;
    return (int64_t)(hash_mix(*(const uint64_t *)state) % 201) - 100;
}

static double read_clock(void *context)
{
    return *(double *)context;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as `depth`
static int64_t minimax(uint64_t state, int depth)
{
    if (depth == 0 || move_count(state) == 0)
        return evaluate(NULL, &state);
    int64_t best = INT64_MIN;
    for (int move = 0; move < move_count(state); move++) {
        int64_t score = -minimax(after(state, move), depth - 1);
        best = score > best ? score : best;
    }
    return best;
}

static void set_aids(tilestar_game *game, unsigned aids)
{
    tilestar_game_set(game, TILESTAR_GAME_TABLE_ENTRIES, aids & 1 ? 64 : 0);
    tilestar_game_set(game, TILESTAR_GAME_VARIATION_FIRST, aids >> 1 & 1);
    tilestar_game_set(game, TILESTAR_GAME_WINDOW, aids & 4 ? 5 : 0);
}

static void each_aid_keeps_the_minimax_value_and_its_line(void **state)
{
    (void)state;
    double expansions = 0;
    tilestar_game *game = tilestar_game_create(sizeof(uint64_t), expand, evaluate, &expansions);
    for (uint64_t start = 0; start < GAMES; start++) {
        int64_t value = minimax(start, DEPTH);
        for (unsigned aids = 0; aids < 8; aids++) {
            set_aids(game, aids);
            assert_int_equal(tilestar_game_run(game, &start, DEPTH), TILESTAR_OK);
            assert_int_equal(tilestar_game_value(game), value);
            assert_int_equal(tilestar_game_move(game), tilestar_game_variation(game, 0));
            uint64_t end = start;
            int plies = 0;
            for (; tilestar_game_variation(game, plies) >= 0; plies++)
                end = after(end, tilestar_game_variation(game, plies));
            assert_true(plies == DEPTH || move_count(end) == 0);
            assert_int_equal(evaluate(NULL, &end), plies % 2 ? -value : value);
        }
    }
    tilestar_game_destroy(game);
}

static void an_unfinished_depth_gives_no_unproved_move(void **state)
{
    (void)state;
    double expansions = 0;
    int changed = 0, kept = 0;
    tilestar_game *game = tilestar_game_create(sizeof(uint64_t), expand, evaluate, &expansions);
    tilestar_timeline_set_clock(tilestar_game_timeline(game), read_clock, &expansions);
    for (uint64_t trial = 0; trial < 2000; trial++) {
        uint64_t start = trial % GAMES * 23 + 1;
        set_aids(game, (unsigned)trial % 8);
        tilestar_timeline_set_seconds(tilestar_game_timeline(game),
                                      (double)(hash_mix(trial) % 1500));
        assert_int_equal(tilestar_game_run(game, &start, 99), TILESTAR_CANCELLED);
        int depth = tilestar_game_depth(game), move = tilestar_game_move(game),
            last = tilestar_game_variation(game, 0);
        assert_int_equal(-minimax(after(start, last), depth - 1), tilestar_game_value(game));
        assert_true(move == last ||
                    minimax(after(start, move), depth) < minimax(after(start, last), depth));
        changed += move != last;
        kept += move == last;
    }
    assert_true(changed > 20 && kept > 20);
    tilestar_game_destroy(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_aid_keeps_the_minimax_value_and_its_line),
        cmocka_unit_test(an_unfinished_depth_gives_no_unproved_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
