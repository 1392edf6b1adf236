#include "textbook/best_first.h"

#include <limits.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/heap.h"
#include "textbook/estimates.h"

// 58 MB in all, touched as it is used. Every board of a puzzle of ten cells fits.
enum { NODE_BYTES = 36 << 20, OPEN_BYTES = 18 << 20, MOST_BUCKETS = 1 << 20 };
enum { FIRST_BUCKETS = 1 << 8, EXPANSIONS_PER_POLL = 64, NO_LAST_MOVE = MOVE_COUNT };

struct __attribute__((packed)) node {
    int64_t cost;  // of the best way known
    uint32_t next; // in its bucket's chain, numbered as in `buckets`
    uint8_t move : 3, is_expanded : 1;
    uint8_t key[];
};

struct open_node {
    int64_t f;
    float estimate; // only breaks ties
    uint32_t number;
};

static bool comes_first(const void *left, const void *right)
{
    const struct open_node *one = left, *other = right;
    return one->f != other->f ? one->f < other->f : one->estimate < other->estimate;
}

static const struct heap_order least_f_first = {sizeof(struct open_node), comes_first};

static void pack_board(const struct best_first *search, const struct board *board, uint8_t *key)
{
    unsigned held = 0;
    for (int cell = 0, bits = 0; cell < shape_cells(search->tree->shape); cell++) {
        held |= (unsigned)board->tiles[cell] << bits;
        if ((bits += search->tile_bits) >= CHAR_BIT) {
            *key++ = (uint8_t)held;
            held >>= CHAR_BIT;
            bits -= CHAR_BIT;
        }
    }
    *key = (uint8_t)held;
}

static struct board unpack_board(const struct best_first *search, const uint8_t *key)
{
    struct board board = {{0}};
    unsigned held = 0;
    for (int cell = 0, bits = 0; cell < shape_cells(search->tree->shape); cell++) {
        if (bits < search->tile_bits) {
            held |= (unsigned)*key++ << bits;
            bits += CHAR_BIT;
        }
        board.tiles[cell] = (uint8_t)(held & ((1U << search->tile_bits) - 1));
        held >>= search->tile_bits;
        bits -= search->tile_bits;
    }
    return board;
}

static struct node *node_at(const struct best_first *search, uint32_t number)
{
    return (struct node *)(search->nodes.data + number * search->node_size);
}

static uint32_t *bucket_of(const struct best_first *search, const uint8_t *key)
{
    return &search->buckets[hash_bytes(0, key, search->key_size) & (search->bucket_count - 1)];
}

static void chain_node(struct best_first *search, uint32_t number)
{
    uint32_t *bucket = bucket_of(search, node_at(search, number)->key);
    node_at(search, number)->next = *bucket;
    *bucket = number + 1;
}

static void rehash(struct best_first *search, uint32_t bucket_count)
{
    search->bucket_count = bucket_count;
    memset(search->buckets, 0, bucket_count * sizeof *search->buckets);
    for (uint32_t number = 0; number < search->node_count; number++)
        chain_node(search, number);
}

/** The number of the board's node. A new one has no cost yet. */
static uint32_t find_or_add(struct best_first *search, const struct board *board)
{
    uint8_t key[MAX_CELLS];
    pack_board(search, board, key);
    for (uint32_t link = *bucket_of(search, key); link; link = node_at(search, link - 1)->next)
        if (memcmp(node_at(search, link - 1)->key, key, search->key_size) == 0)
            return link - 1;
    if (search->node_count == search->bucket_count && search->bucket_count < MOST_BUCKETS)
        rehash(search, 4 * search->bucket_count);
    struct node *node = node_at(search, search->node_count);
    node->cost = COST_NONE;
    memcpy(node->key, key, search->key_size);
    chain_node(search, search->node_count);
    return search->node_count++;
}

/** Takes the way to the board if it is the best so far. That opens an expanded node again. */
static void offer(struct best_first *search, const struct board *board, int move, int64_t cost,
                  int64_t estimate)
{
    uint32_t number = find_or_add(search, board);
    struct node *node = node_at(search, number);
    if (cost >= node->cost)
        return;
    node->cost = cost;
    node->move = (uint8_t)move;
    node->is_expanded = false;
    heap_push(&search->open, least_f_first,
              &(struct open_node){cost + estimate, (float)estimate, number});
}

/** False if the tables prove wrong. */
static bool expand(struct best_first *search, struct node *node, struct effort *effort)
{
    const struct tile_tree *tree = search->tree;
    struct board board = unpack_board(search, node->key);
    struct assessment parent;
    struct pattern_states patterns;
    if (!assess_board(tree, &board, &parent, &patterns))
        return false;
    node->is_expanded = true;
    effort->expanded++;
    int blank = board_blank(&board);
    for (int move = 0; move < MOVE_COUNT; move++) {
        if (!(tree->moves_from[blank] >> move & 1) || move_opposite(move) == node->move)
            continue;
        int from = blank + tree->offset[move], tile = board.tiles[from];
        struct assessment child = parent;
        struct pattern_state moved[ALL_VIEWS];
        assess_slide(tree, tree->estimator, board.tiles, &patterns,
                     (struct tile_slide){tile, from, blank}, &parent, &child, moved);
        struct board after = board;
        after.tiles[blank] = (uint8_t)tile;
        after.tiles[from] = BLANK;
        offer(search, &after, move, node->cost + tree->cost[tile],
              estimate_of(tree, tree->estimator, &child));
        effort->generated++;
    }
    return true;
}

static void put_moves(struct best_first *search, const struct node *goal, struct bytes *moves)
{
    size_t first = moves->size;
    struct board board = unpack_board(search, goal->key);
    for (const struct node *node = goal; node->move != NO_LAST_MOVE;) {
        bytes_put(moves, &(uint8_t){node->move}, 1);
        board_move(search->tree->shape, &board, move_opposite(node->move));
        node = node_at(search, find_or_add(search, &board));
    }
    for (size_t end = moves->size; first + 1 < end; first++, end--) {
        uint8_t move = moves->data[first];
        moves->data[first] = moves->data[end - 1];
        moves->data[end - 1] = move;
    }
}

/** False when memory runs out. */
static bool reserve(struct best_first *search)
{
    int cells = shape_cells(search->tree->shape);
    while (1 << search->tile_bits < cells)
        search->tile_bits++;
    search->key_size = ((size_t)cells * search->tile_bits + CHAR_BIT - 1) / CHAR_BIT;
    search->node_size = sizeof(struct node) + search->key_size;
    search->nodes.size = search->open.size = 0;
    return bytes_extend(&search->nodes, NODE_BYTES) && bytes_extend(&search->open, OPEN_BYTES) &&
           (search->buckets = malloc(MOST_BUCKETS * sizeof *search->buckets));
}

static bool has_room_to_expand(const struct best_first *search)
{
    return (search->node_count + MOVE_COUNT) * search->node_size <= NODE_BYTES &&
           search->open.size + MOVE_COUNT * sizeof(struct open_node) <= OPEN_BYTES;
}

bool best_first_search(struct best_first *search, const struct query *query, struct poller *poller,
                       struct best_first_result *result, struct bytes *moves, struct error *error)
{
    if (!search->buckets && !reserve(search))
        return error_no_memory(error);
    double began = poller_clock(poller);
    search->open.size = search->node_count = 0;
    rehash(search, FIRST_BUCKETS);
    uint8_t goal[MAX_CELLS];
    pack_board(search, &search->tree->goal, goal);
    *result = (struct best_first_result){0};
    offer(search, &query->board, NO_LAST_MOVE, 0, 0);
    for (struct open_node next;;) {
        if (!heap_pop(&search->open, least_f_first, &next))
            return tile_tree_blame_tables(search->tree, error);
        struct node *node = node_at(search, next.number);
        if (node->is_expanded) // a better way came later
            continue;
        if (next.f > result->lower_bound)
            result->lower_bound = next.f;
        if (result->lower_bound > query->ceiling) {
            result->outcome = OUTCOME_ABOVE_CEILING;
        } else if (memcmp(node->key, goal, search->key_size) == 0) {
            result->outcome = OUTCOME_SOLVED;
            put_moves(search, node, moves);
        } else if (!has_room_to_expand(search)) {
            result->outcome = OUTCOME_MEMORY_LIMIT;
        } else if (!expand(search, node, &result->effort)) {
            return tile_tree_blame_tables(search->tree, error);
        } else if (result->effort.expanded % EXPANSIONS_PER_POLL == 0 && !poller_poll(poller)) {
            result->outcome = OUTCOME_STOPPED;
        } else {
            continue;
        }
        result->effort.seconds = poller_clock(poller) - began;
        return true;
    }
}

void best_first_free(struct best_first *search)
{
    bytes_free(&search->nodes);
    bytes_free(&search->open);
    free(search->buckets);
    search->buckets = NULL;
}
