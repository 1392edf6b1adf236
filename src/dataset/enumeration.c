#include "dataset/enumeration.h"

#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_SMALL_LAYER = 200000, // none on ten cells is larger
    BOARDS_PER_LOOK = 1 << 14,
};

struct search {
    struct quotas *quotas;
    struct enumeration_watch watch;
    int length;
    struct key_set before, layer;
    double expanded, to_expand; // boards, in all layers; the second is an estimate, or 0
};

static void begin(struct search *search)
{
    const struct puzzle *puzzle = search->quotas->puzzle;
    search->before.key_size = search->layer.key_size = (size_t)shape_cells(puzzle->shape);
    key_set_add(&search->layer, puzzle->goal.tiles);
}

static void end(struct search *search)
{
    key_set_free(&search->before);
    key_set_free(&search->layer);
}

static bool carries_on(const struct search *search)
{
    double share = search->to_expand > 0 ? search->expanded / search->to_expand : 0;
    return search->watch.carry_on(search->watch.context, share < 1 ? share : 1);
}

// Every move changes the distance by one, so what is not in the layer before is in the next.
static bool go_to_next_layer(struct search *search, struct error *error)
{
    const struct key_set *layer = &search->layer;
    struct key_set next = {.key_size = layer->key_size};
    struct board board = {{0}};
    bool goes_on = true;
    for (size_t number = 0; number < layer->count && goes_on; number++, search->expanded++) {
        memcpy(board.tiles, key_set_key(layer, number), layer->key_size);
        for (int move = 0; move < MOVE_COUNT; move++) {
            struct board child = board;
            if (board_move(search->quotas->puzzle->shape, &child, move) != BLANK &&
                key_set_find(&search->before, child.tiles) == NO_KEY)
                key_set_add(&next, child.tiles);
        }
        goes_on = number % BOARDS_PER_LOOK || (!key_set_failed(&next) && carries_on(search));
    }
    key_set_free(&search->before);
    search->before = search->layer;
    search->layer = next;
    search->length++;
    return key_set_failed(&next) ? error_no_memory(error) : goes_on || error_stopped(error);
}

/** Adds the start of a Fisher-Yates shuffle to the boards that the quota has. */
static bool sample_layer(const struct search *search, struct error *error)
{
    const struct key_set *layer = &search->layer;
    struct quota *quota = &search->quotas->by_length[search->length];
    if (!quota->boards.count || quota->wanted >= layer->count)
        quota->method = BY_ENUMERATION;
    quota->existing = layer->count;
    quota->is_closed = true;
    uint32_t *order = key_set_failed(layer) ? NULL : calloc(layer->count + 1, sizeof *order);
    if (!order)
        return error_no_memory(error);
    for (uint32_t place = 0; place < layer->count; place++)
        order[place] = place;
    struct random random =
        random_stream(search->quotas->seed, UINT64_MAX - (uint64_t)search->length);
    for (size_t place = 0; place < layer->count && quota->boards.count < quota->wanted; place++) {
        size_t pick = place + random_below(&random, layer->count - place);
        key_set_add(&quota->boards, key_set_key(layer, order[pick]));
        order[pick] = order[place];
    }
    free(order);
    return !key_set_failed(&quota->boards) || error_no_memory(error);
}

// Layers grow ever more slowly, and odd and even ones differently.
static void estimate_layers_after(struct quotas *quotas, int last)
{
    struct quota *at = quotas->by_length;
    for (int length = 0; length <= quotas->longest; length++)
        at[length].likely = length <= last
                                ? (double)at[length].existing
                                : at[length - 2].likely * at[last].likely / at[last - 2].likely;
}

bool enumerate_small_layers(struct quotas *quotas, struct enumeration_watch watch,
                            struct error *error)
{
    struct search search = {quotas, watch, .length = 0};
    begin(&search);
    bool done = sample_layer(&search, error);
    while (done && search.length < quotas->longest && search.layer.count <= LARGEST_SMALL_LAYER)
        done = go_to_next_layer(&search, error) && sample_layer(&search, error);
    if (done)
        estimate_layers_after(quotas, search.length);
    end(&search);
    return done;
}

static bool awaits_layer(const struct quota *quota)
{
    bool had_its_trials = quota->method == BY_ENUMERATION
                              ? !quota->existing && quota->likely > 0
                              : quota->boards.count >= quota_from_trials(quota);
    return had_its_trials && quota->boards.count < quota->wanted;
}

bool enumerate_large_layers(struct quotas *quotas, struct enumeration_watch watch,
                            struct error *error)
{
    int last = quotas->longest;
    while (last > 0 && !awaits_layer(&quotas->by_length[last]))
        last--;
    struct search search = {quotas, watch, .length = 0};
    for (int length = 0; length < last; length++)
        search.to_expand += quotas->by_length[length].likely;
    begin(&search);
    bool done = true;
    while (done && search.length < last)
        done = go_to_next_layer(&search, error) &&
               (!awaits_layer(&quotas->by_length[search.length]) || sample_layer(&search, error));
    end(&search);
    return done;
}
