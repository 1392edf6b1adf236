// One alpha-beta search of a game to a fixed depth.
#pragma once

#include "deepening/children.h"
#include "deepening/timeline.h"
#include "tilestar/game.h"

#define BEYOND_ALL_VALUES (TILESTAR_MAX_COST + 1)
enum { NO_MOVE_KNOWN = -1 };

/** Only orders moves, so two states that share a hash do no harm. */
struct best_move {
    uint64_t hash;
    int move;
    int draft;      // the depth that was left below it
    unsigned stamp; // of the depth's search that stored it
};

struct tilestar_game {
    tilestar_expand_fn *expand;
    tilestar_evaluate_fn *evaluate;
    void *context;

    size_t table_entries;
    bool variation_first;
    int64_t window;
    int first_depth;
    tilestar_timeline timeline;

    // The run under way, or the last.
    tilestar_children nodes;
    struct bytes plies;
    struct best_move *table;
    unsigned stamp;
    struct effort effort; // of the present depth
    bool met_horizon, is_invalid;
    struct bytes line;      // of int, the last move first: the best that the last search found
    struct bytes variation; // the same, of the last finished depth
    int move, depth;
    int64_t value;

    // What the present depth has proved: the last depth's move is worth no more than
    // `incumbent_most`, and `challenger` is worth `challenger_least` or more.
    int64_t incumbent_most, challenger_least;
    int challenger;
};

/** Searches the state at place 0 of `nodes`. The value is exact if it lies inside the window, and
 *  else a bound on that side. False if the search was stopped or failed. */
bool negamax(tilestar_game *game, int depth, int64_t alpha, int64_t beta, int64_t *value);
void negamax_free(tilestar_game *game);

/** Move `ply` of a line, or NO_MOVE_KNOWN. */
int line_move(const struct bytes *line, int ply);

static inline void lines_swap(struct bytes *line, struct bytes *other)
{
    struct bytes held = *line;
    *line = *other;
    *other = held;
}
