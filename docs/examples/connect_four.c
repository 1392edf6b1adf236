// Connect Four against itself, with 20 milliseconds a move.
#include <tilestar/game.h>

#include <stdio.h>

// A column takes seven bits, the lowest at the bottom; the seventh stays empty.
enum { COLUMNS = 7, ROWS = 6, STRIDE = ROWS + 1, WIN = 1000 };
static const int directions[] = {1, STRIDE - 1, STRIDE, STRIDE + 1};

struct position {
    uint64_t mover, waiter;
};

/** How many runs of so many discs there are. */
static int runs(uint64_t discs, int length)
{
    int count = 0;
    for (int way = 0; way < 4; way++) {
        uint64_t starts = discs;
        for (int more = 1; more < length; more++)
            starts &= discs >> more * directions[way];
        count += __builtin_popcountll(starts);
    }
    return count;
}

/** The positions after each legal move, centre first. Returns how many. */
static int list_moves(const struct position *position, struct position *after)
{
    static const int order[COLUMNS] = {3, 2, 4, 1, 5, 0, 6};
    int count = 0;
    for (int place = 0; place < COLUMNS && !runs(position->waiter, 4); place++) {
        uint64_t bottom = (uint64_t)1 << order[place] * STRIDE, column = ((1 << ROWS) - 1) * bottom;
        uint64_t disc = (((position->mover | position->waiter) & column) + bottom) & column;
        if (disc)
            after[count++] = (struct position){position->waiter, position->mover | disc};
    }
    return count;
}

static void expand(void *context, const void *state, tilestar_children *children)
{
    struct position after[COLUMNS];
    (void)context;
    for (int move = 0, count = list_moves(state, after); move < count; move++)
        tilestar_add_child(children, &after[move], 1);
}

static int64_t evaluate(void *context, const void *state)
{
    const struct position *position = state;
    (void)context;
    if (runs(position->waiter, 4)) // the later a loss comes, the better
        return __builtin_popcountll(position->mover) - WIN;
    return 4 * (runs(position->mover, 3) - runs(position->waiter, 3)) + runs(position->mover, 2) -
           runs(position->waiter, 2);
}

int main(void)
{
    struct position position = {0, 0}, after[COLUMNS];
    tilestar_game *game = tilestar_game_create(sizeof position, expand, evaluate, NULL);
    if (!game)
        return 1;
    tilestar_game_set(game, TILESTAR_GAME_WINDOW, 4);
    tilestar_timeline_set_seconds(tilestar_game_timeline(game), 0.02);
    int turns = 0;
    for (; list_moves(&position, after) > 0; turns++) {
        tilestar_game_run(game, &position, ROWS * COLUMNS);
        position = after[tilestar_game_move(game) < 0 ? 0 : tilestar_game_move(game)];
    }
    tilestar_game_destroy(game);

    uint64_t first = turns % 2 ? position.waiter : position.mover,
             all = position.mover | position.waiter;
    for (int row = ROWS - 1; row >= 0; row--, putchar('\n'))
        for (int cell = row; cell < COLUMNS * STRIDE; cell += STRIDE)
            putchar(first >> cell & 1 ? 'X' : all >> cell & 1 ? 'O' : '.');
    printf("%s after %d moves\n",
           !runs(position.waiter, 4) ? "a draw"
           : turns % 2               ? "X wins"
                                     : "O wins",
           turns);
    return 0;
}
