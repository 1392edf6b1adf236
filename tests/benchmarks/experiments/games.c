#include "experiments.h"

enum { BRANCHING = 8, TREES = 10, DEEPEST = 9, GAINS = 101 };

/** Each move adds a random gain to its player's score, so shallow scores predict deep ones. */
struct node {
    uint64_t name;
    int64_t score; // for the player to move
};

static void expand(void *context, const void *state, tilestar_children *children)
{
    const struct node *node = state;
    (void)context;
    for (uint64_t move = 0; move < BRANCHING; move++) {
        uint64_t name = mix(node->name * BRANCHING + move);
        tilestar_add_child(children, &(struct node){name, -(node->score + (int64_t)(name % GAINS))},
                           1);
    }
}

static int64_t evaluate(void *context, const void *state)
{
    (void)context;
    return ((const struct node *)state)->score;
}

static double mean_nodes(int depth, int deepens)
{
    tilestar_game *game = tilestar_game_create(sizeof(struct node), expand, evaluate, NULL);
    tilestar_game_set(game, TILESTAR_GAME_FIRST_DEPTH, deepens ? 1 : depth);
    tilestar_game_set(game, TILESTAR_GAME_TABLE_ENTRIES, deepens ? 1 << 18 : 0);
    double nodes = 0;
    for (uint64_t tree = 0; tree < TREES; tree++) {
        tilestar_game_run(game, &(struct node){tree, 0}, depth);
        nodes += total_of(tilestar_game_timeline(game), TILESTAR_GENERATED);
    }
    tilestar_game_destroy(game);
    return nodes / TREES;
}

void compare_in_games(void)
{
    puts("\n| depth | one unordered search | all depths up to it | ratio |\n|---|---|---|---|");
    for (int depth = 3; depth <= DEEPEST; depth++) {
        double unordered = mean_nodes(depth, 0), deepening = mean_nodes(depth, 1);
        printf("| %d | %.0f | %.0f | %.2f |\n", depth, unordered, deepening, deepening / unordered);
    }
}
