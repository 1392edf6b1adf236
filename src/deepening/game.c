// Iterative deepening for games: a search to a depth, the next depth, and a stopping condition.
#include "deepening/negamax.h"

#include <limits.h>
#include <stdlib.h>

enum { DEFAULT_TABLE_ENTRIES = 1 << 16 };

tilestar_game *tilestar_game_create(size_t state_size, tilestar_expand_fn *expand,
                                    tilestar_evaluate_fn *evaluate, void *context)
{
    tilestar_game *game =
        expand && evaluate && state_size && state_size <= INT32_MAX ? malloc(sizeof *game) : NULL;
    if (game)
        *game = (tilestar_game){expand,
                                evaluate,
                                context,
                                .table_entries = DEFAULT_TABLE_ENTRIES,
                                .variation_first = true,
                                .first_depth = 1,
                                .timeline = timeline_unlimited(),
                                .nodes = children_of_size(state_size),
                                .move = NO_MOVE_KNOWN};
    return game;
}

void tilestar_game_destroy(tilestar_game *game)
{
    if (!game)
        return;
    children_free(&game->nodes);
    bytes_free(&game->variation);
    bytes_free(&game->timeline.log);
    free(game);
}

tilestar_result tilestar_game_set(tilestar_game *game, tilestar_game_setting setting, int64_t value)
{
    if (!game || value < 0 || value > TILESTAR_MAX_COST)
        return TILESTAR_REFUSED;
    if (setting == TILESTAR_GAME_TABLE_ENTRIES)
        game->table_entries = (size_t)value;
    else if (setting == TILESTAR_GAME_VARIATION_FIRST)
        game->variation_first = value;
    else if (setting == TILESTAR_GAME_WINDOW)
        game->window = value;
    else if (setting == TILESTAR_GAME_FIRST_DEPTH && value >= 1 && value <= INT_MAX)
        game->first_depth = (int)value;
    else
        return TILESTAR_REFUSED;
    return TILESTAR_OK;
}

tilestar_timeline *tilestar_game_timeline(tilestar_game *game)
{
    return game ? &game->timeline : NULL;
}

/** Guesses that the value is near the last. On the side where it is not, opens the window. */
static bool search_depth(tilestar_game *game, int depth, int64_t *value)
{
    bool aspires = game->window && game->depth;
    int64_t alpha = aspires ? game->value - game->window : -BEYOND_ALL_VALUES;
    int64_t beta = aspires ? game->value + game->window : BEYOND_ALL_VALUES;
    while (negamax(game, depth, alpha, beta, value)) {
        if (*value <= alpha)
            alpha = -BEYOND_ALL_VALUES;
        else if (*value >= beta)
            beta = BEYOND_ALL_VALUES;
        else
            return true;
    }
    return false;
}

static bool finish_depth(tilestar_game *game, int depth)
{
    game->effort = (struct effort){0};
    game->met_horizon = false;
    game->stamp++;
    game->incumbent_most = BEYOND_ALL_VALUES;
    game->challenger_least = -BEYOND_ALL_VALUES;
    int64_t value;
    bool finished = search_depth(game, depth, &value);
    timeline_log(&game->timeline, depth, game->effort.expanded, game->effort.generated, finished);
    if (!finished) {
        if (game->challenger_least > game->incumbent_most)
            game->move = game->challenger;
        return false;
    }
    lines_swap(&game->variation, &game->line);
    game->move = line_move(&game->variation, 0);
    game->depth = depth;
    game->value = value;
    return true;
}

static bool deepen_game(tilestar_game *game, int deepest)
{
    for (int depth = game->first_depth < deepest ? game->first_depth : deepest;; depth++) {
        if (!timeline_allows_iteration(&game->timeline) || !finish_depth(game, depth))
            return false;
        if (depth == deepest || !game->met_horizon)
            return true;
    }
}

tilestar_result tilestar_game_run(tilestar_game *game, const void *state, int depth)
{
    if (!game)
        return TILESTAR_REFUSED;
    bytes_free(&game->variation);
    game->move = NO_MOVE_KNOWN;
    game->value = game->depth = 0;
    game->is_invalid = depth < 1;
    game->table = game->table_entries ? calloc(game->table_entries, sizeof *game->table) : NULL;
    timeline_begin(&game->timeline);
    bool has_memory = children_begin(&game->nodes, state) && (game->table || !game->table_entries);
    bool finished = has_memory && !game->is_invalid && deepen_game(game, depth);
    has_memory &= !children_failed(&game->nodes) && !game->plies.failed && !game->line.failed &&
                  !game->timeline.log.failed;
    game->is_invalid |= game->nodes.got_null;
    free(game->table);
    negamax_free(game);
    bytes_free(&game->line);
    if (game->is_invalid || !has_memory)
        return game->is_invalid ? TILESTAR_REFUSED : TILESTAR_FAILED;
    return finished ? TILESTAR_OK : TILESTAR_CANCELLED;
}

int tilestar_game_move(const tilestar_game *game)
{
    return game ? game->move : NO_MOVE_KNOWN;
}

int tilestar_game_depth(const tilestar_game *game)
{
    return game ? game->depth : 0;
}

int64_t tilestar_game_value(const tilestar_game *game)
{
    return game ? game->value : 0;
}

int tilestar_game_variation(const tilestar_game *game, int ply)
{
    return game ? line_move(&game->variation, ply) : NO_MOVE_KNOWN;
}
