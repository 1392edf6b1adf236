/* Iterative-deepening negamax with alpha-beta, for two players who move in turn. */
#ifndef TILESTAR_GAME_H
#define TILESTAR_GAME_H

#include "tilestar/deepening.h"

typedef struct tilestar_game tilestar_game;

/** The state's worth to the player who is to move, within TILESTAR_MAX_COST of 0. Called at the
 *  depth limit, and where there are no children. */
typedef int64_t tilestar_evaluate_fn(void *context, const void *state);

/** The aids only order and narrow the search: none changes the value. */
typedef enum tilestar_game_setting {
    TILESTAR_GAME_TABLE_ENTRIES = 0,   /* of best moves; at first 65536; 0 for none */
    TILESTAR_GAME_VARIATION_FIRST = 1, /* 1, as at first, tries the last depth's best line first */
    TILESTAR_GAME_WINDOW = 2,          /* half the aspiration window; 0, as at first, for none */
    TILESTAR_GAME_FIRST_DEPTH = 3      /* at first 1 */
} tilestar_game_setting;

/** NULL if `state_size` is 0 or memory runs out. */
TILESTAR_API tilestar_game *tilestar_game_create(size_t state_size, tilestar_expand_fn *expand,
                                                 tilestar_evaluate_fn *evaluate, void *context);
/** Takes NULL. */
TILESTAR_API void tilestar_game_destroy(tilestar_game *game);
/** TILESTAR_REFUSED for a value out of range. */
TILESTAR_API tilestar_result tilestar_game_set(tilestar_game *game, tilestar_game_setting setting,
                                               int64_t value);
TILESTAR_API tilestar_timeline *tilestar_game_timeline(tilestar_game *game);

/** Deepens until `depth`, the end of the game or the timeline's limit; only the last gives
 *  TILESTAR_CANCELLED. TILESTAR_REFUSED if `depth` is below 1 or a value is out of range,
 *  TILESTAR_FAILED when memory runs out. */
TILESTAR_API tilestar_result tilestar_game_run(tilestar_game *game, const void *state, int depth);

/* Of the last run. */

/** The place among the state's children of the last finished depth's best move, or of one that the
 *  unfinished depth proved better than that. -1 if no depth finished or there is no move. */
TILESTAR_API int tilestar_game_move(const tilestar_game *game);
/** The last finished depth, and the minimax value at that depth. */
TILESTAR_API int tilestar_game_depth(const tilestar_game *game);
TILESTAR_API int64_t tilestar_game_value(const tilestar_game *game);
/** Move number `ply`, from 0, of that depth's principal variation; -1 past its end. */
TILESTAR_API int tilestar_game_variation(const tilestar_game *game, int ply);

#endif
