#include "deepening/negamax.h"

#include "base/hash.h"

/** A node on the way down. */
struct ply {
    size_t node, first; // its place, and that of its first child
    int moves, tried;
    int favourite; // the move to try first
    int move;      // the one being tried
    int best_move;
    int64_t alpha, beta, best;
    bool on_variation;
    struct bytes line; // kept from node to node
};

static struct ply *ply_at(const tilestar_game *game, int height)
{
    return (struct ply *)(void *)game->plies.data + height;
}

void negamax_free(tilestar_game *game)
{
    for (int height = 0; (size_t)height < game->plies.size / sizeof(struct ply); height++)
        bytes_free(&ply_at(game, height)->line);
    bytes_free(&game->plies);
}

int line_move(const struct bytes *line, int ply)
{
    size_t count = line->size / sizeof(int);
    return ply >= 0 && (size_t)ply < count
               ? ((const int *)(const void *)line->data)[count - 1 - (size_t)ply]
               : NO_MOVE_KNOWN;
}

static struct best_move *entry_for(const tilestar_game *game, const struct ply *ply, uint64_t *hash)
{
    *hash = hash_bytes(0, child_at(&game->nodes, ply->node)->state, game->nodes.state_size);
    return &game->table[*hash % game->table_entries];
}

static int favourite_of(const tilestar_game *game, const struct ply *ply, int height)
{
    int move = ply->on_variation ? line_move(&game->variation, height) : NO_MOVE_KNOWN;
    if (move == NO_MOVE_KNOWN && game->table) {
        uint64_t hash;
        const struct best_move *entry = entry_for(game, ply, &hash);
        move = entry->hash == hash ? entry->move : NO_MOVE_KNOWN;
    }
    return move >= 0 && move < ply->moves ? move : 0;
}

// An entry gives way to a search that was deeper, or later.
static void remember(const tilestar_game *game, const struct ply *ply, int draft)
{
    uint64_t hash;
    struct best_move *entry = entry_for(game, ply, &hash);
    if (entry->stamp != game->stamp || entry->draft <= draft)
        *entry = (struct best_move){hash, ply->best_move, draft, game->stamp};
}

/** Makes the node's children or, at a leaf, its value. False when memory runs out. */
static bool open_ply(tilestar_game *game, int height, int depth, struct ply start)
{
    if ((size_t)height == game->plies.size / sizeof start)
        bytes_put(&game->plies, &(struct ply){0}, sizeof start);
    if (game->plies.failed)
        return false;
    struct ply *ply = ply_at(game, height);
    start.line = ply->line;
    *ply = start;
    ply->line.size = 0;
    ply->first = game->nodes.count;
    ply->best = -BEYOND_ALL_VALUES;
    ply->best_move = NO_MOVE_KNOWN;
    game->met_horizon |= height == depth;
    if (height < depth) {
        children_push(&game->nodes, child_at(&game->nodes, ply->node)->state, game->expand,
                      game->context);
        ply->moves = (int)(game->nodes.count - ply->first);
        ply->favourite = favourite_of(game, ply, height);
        game->effort.expanded++;
    }
    if (ply->moves == 0) {
        ply->best = game->evaluate(game->context, child_at(&game->nodes, ply->node)->state);
        game->is_invalid |= ply->best < -TILESTAR_MAX_COST || ply->best > TILESTAR_MAX_COST;
    }
    return !children_failed(&game->nodes) && !game->is_invalid;
}

/** The favourite, then the others in their own order. */
static int next_move(struct ply *ply)
{
    int turn = ply->tried++;
    return turn == 0 ? ply->favourite : turn - (turn <= ply->favourite);
}

// A score above alpha is at most the move's worth, and one below beta at least.
static void note_proof(tilestar_game *game, const struct ply *root, int64_t score)
{
    if (root->move == game->move && score < root->beta && score < game->incumbent_most)
        game->incumbent_most = score;
    if (root->move != game->move && score > root->alpha && score > game->challenger_least) {
        game->challenger = root->move;
        game->challenger_least = score;
    }
}

static void take_score(tilestar_game *game, struct ply *parent, struct ply *child)
{
    int64_t score = -child->best;
    if (parent == ply_at(game, 0))
        note_proof(game, parent, score);
    parent->best = score > parent->best ? score : parent->best;
    if (score <= parent->alpha)
        return;
    parent->alpha = score;
    parent->best_move = parent->move;
    lines_swap(&parent->line, &child->line);
    bytes_put(&parent->line, &parent->move, sizeof parent->move);
}

bool negamax(tilestar_game *game, int depth, int64_t alpha, int64_t beta, int64_t *value)
{
    children_keep(&game->nodes, 1);
    if (!open_ply(
            game, 0, depth,
            (struct ply){.alpha = alpha, .beta = beta, .on_variation = game->variation_first}))
        return false;
    for (int height = 0;;) {
        struct ply *ply = ply_at(game, height);
        // Once a move reaches beta, the opponent has a better choice above, whatever the rest hold.
        if (ply->tried < ply->moves && ply->alpha < ply->beta) {
            ply->move = next_move(ply);
            struct ply child = {.node = ply->first + (size_t)ply->move,
                                .alpha = -ply->beta,
                                .beta = -ply->alpha,
                                .on_variation = ply->on_variation &&
                                                ply->move == line_move(&game->variation, height)};
            if (!open_ply(game, ++height, depth, child) ||
                (++game->effort.generated % TIMELINE_POLL_INTERVAL == 0 &&
                 !timeline_carry_on(&game->timeline)))
                return false;
            continue;
        }
        if (game->table && ply->best_move != NO_MOVE_KNOWN)
            remember(game, ply, depth - height);
        children_keep(&game->nodes, ply->first);
        if (height == 0) {
            lines_swap(&game->line, &ply->line);
            *value = ply->best;
            return !game->line.failed;
        }
        take_score(game, ply_at(game, --height), ply);
    }
}
