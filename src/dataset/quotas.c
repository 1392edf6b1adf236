#include "dataset/quotas.h"

#include <stdlib.h>
#include <string.h>

// A layer is all boards of one length; none on ten cells is larger than this. A larger one is
// listed only if the quota is at least an eighth of it, as walks would then often repeat boards.
enum { LARGEST_USUAL_LAYER = 200000, LAYER_PER_WANTED = 8 };

const char *const quota_method_names[] = {"none", "enumeration", "uniform", "walk", "climb"};

bool quotas_init(struct quotas *quotas, const struct puzzle *puzzle, int shortest, int longest,
                 uint64_t wanted, uint64_t seed, struct error *error)
{
    *quotas =
        (struct quotas){puzzle,   seed,    wanted,
                        shortest, longest, calloc((size_t)longest + 1, sizeof *quotas->by_length)};
    for (int length = 0; quotas->by_length && length <= longest; length++)
        quotas->by_length[length] = (struct quota){
            .is_closed = length < shortest, .boards.key_size = (size_t)shape_cells(puzzle->shape)};
    return quotas->by_length || error_no_memory(error);
}

void quotas_free(struct quotas *quotas)
{
    for (int length = 0; quotas->by_length && length <= quotas->longest; length++)
        key_set_free(&quotas->by_length[length].boards);
    free(quotas->by_length);
}

/** The start of a Fisher-Yates shuffle. */
static bool sample_layer(struct quotas *quotas, int length, const struct key_set *layer)
{
    struct quota *quota = &quotas->by_length[length];
    quota->method = BY_ENUMERATION;
    quota->existing = layer->count;
    if (quota->is_closed)
        return true;
    quota->is_closed = true;
    uint32_t *order = calloc(layer->count + 1, sizeof *order);
    if (!order)
        return false;
    for (uint32_t place = 0; place < layer->count; place++)
        order[place] = place;
    struct random random = random_stream(quotas->seed, UINT64_MAX - (uint64_t)length);
    for (size_t place = 0; place < layer->count && place < quotas->wanted; place++) {
        size_t pick = place + random_below(&random, layer->count - place);
        key_set_add(&quota->boards, key_set_key(layer, order[pick]));
        order[pick] = order[place];
    }
    free(order);
    return !key_set_failed(&quota->boards);
}

// Every move changes the distance by one, so what is not in the layer before is in the next.
static void expand(struct shape shape, const struct key_set *before, const struct key_set *layer,
                   struct key_set *next, const atomic_bool *stop)
{
    struct board board = {{0}};
    for (size_t number = 0; number < layer->count && !atomic_load(stop); number++) {
        memcpy(board.tiles, key_set_key(layer, number), layer->key_size);
        for (int move = 0; move < MOVE_COUNT; move++) {
            struct board child = board;
            if (board_move(shape, &child, move) != BLANK &&
                key_set_find(before, child.tiles) == NO_KEY)
                key_set_add(next, child.tiles);
        }
    }
}

bool quotas_enumerate(struct quotas *quotas, const atomic_bool *stop, struct error *error)
{
    struct shape shape = quotas->puzzle->shape;
    const struct key_set empty = {.key_size = (size_t)shape_cells(shape)};
    struct key_set before = empty, layer = empty;
    key_set_add(&layer, quotas->puzzle->goal.tiles);
    bool has_memory = true;
    for (int length = 0; !atomic_load(stop); length++) {
        has_memory = !key_set_failed(&layer) && sample_layer(quotas, length, &layer);
        if (!has_memory || length == quotas->longest ||
            (layer.count > LARGEST_USUAL_LAYER && layer.count > LAYER_PER_WANTED * quotas->wanted))
            break;
        struct key_set next = empty;
        expand(shape, &before, &layer, &next, stop);
        key_set_free(&before);
        before = layer;
        layer = next;
    }
    key_set_free(&before);
    key_set_free(&layer);
    return atomic_load(stop) ? error_stopped(error) : has_memory || error_no_memory(error);
}
