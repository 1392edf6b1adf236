// The cheapest route across a map, by IDA* with a transposition table.
#include <tilestar/search.h>

#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 6, COLUMNS = 12 };

// A step onto a road costs 1, and into water 5. Walls cannot be entered.
static char map[ROWS][COLUMNS + 1] = {
    "S..#....~~..", ".#.#.##.~~..", ".#...#..~~#.", ".####~.#~~#.", "....#~.#..#.", "###.~~.#...G",
};

struct place {
    int row, column;
};

static void expand(void *context, const void *state, tilestar_children *children)
{
    static const struct place steps[] = {{-1, 0}, {0, -1}, {0, 1}, {1, 0}};
    const struct place *from = state;
    (void)context;
    for (int step = 0; step < 4; step++) {
        struct place to = {from->row + steps[step].row, from->column + steps[step].column};
        if (to.row >= 0 && to.row < ROWS && to.column >= 0 && to.column < COLUMNS &&
            map[to.row][to.column] != '#')
            tilestar_add_child(children, &to, map[to.row][to.column] == '~' ? 5 : 1);
    }
}

static int64_t steps_left(void *context, const void *state)
{
    const struct place *place = state, *goal = context;
    return abs(goal->row - place->row) + abs(goal->column - place->column);
}

static int is_goal(void *context, const void *state)
{
    return steps_left(context, state) == 0;
}

int main(void)
{
    struct place start = {0, 0}, goal = {ROWS - 1, COLUMNS - 1};
    tilestar_search *search = tilestar_search_create(sizeof start, expand, is_goal, &goal);
    if (!search)
        return 1;
    tilestar_search_set_heuristic(search, steps_left);
    tilestar_search_set(search, TILESTAR_SEARCH_PRUNING, TILESTAR_PRUNE_TABLE);
    int found = tilestar_search_run(search, TILESTAR_IDASTAR, &start) == TILESTAR_FOUND;
    for (size_t step = 1; step < tilestar_search_length(search); step++) {
        const struct place *place = tilestar_search_state(search, step);
        map[place->row][place->column] = 'o';
    }
    for (int row = 0; row < ROWS; row++)
        puts(map[row]);
    printf("cost %lld, in %zu iterations\n", (long long)tilestar_search_cost(search),
           tilestar_timeline_iterations(tilestar_search_timeline(search)));
    tilestar_search_destroy(search);
    return !found;
}
