// Takes a beam from its start, layer by layer, to a solution.
#include <string.h>

#include "beam/layers.h"
#include "engine/team.h"

// With tile costs, a beam would rather shuffle cheap tiles for ever than move a costly one aside.
// So after so many moves that bring it no nearer, it scores without costs until one does.
enum { STALL_OVER_COSTS = 4 };
// Narrower beams have too few chunks to share.
enum { NARROWEST_SHARED = 4 * CHUNK_NODES };

/** A beam that gets no nearer in so many moves is going round in circles. */
static int longest_stall(struct shape shape)
{
    return 8 * (shape.rows + shape.columns);
}

/** Names the tiles by their cells in the target, and makes the start and the target's scores. */
static void place_start(const struct beam *beam, struct layers *layers)
{
    const struct puzzle *puzzle = beam->puzzle;
    const struct score_tables *tables = beam->tables;
    const struct board *start = beam->direction == FORWARDS ? beam->board : &puzzle->goal;
    const struct board *target = beam->direction == FORWARDS ? &puzzle->goal : beam->board;
    struct shape shape = puzzle->shape;
    struct tile_cells homes = board_tile_cells(shape, target);
    int cells = shape_cells(shape), blank = board_blank(start);
    int64_t all_costs = puzzle->tile_cost[1];
    for (int tile = 2; tile < cells; tile++)
        all_costs += puzzle->tile_cost[tile];

    struct node *node = node_at(layers, &layers->present, 0);
    *node = (struct node){.blank = (uint8_t)blank, .moves = moves_from(shape, blank)};
    uint8_t *classes = node->cells + cells + 1;
    memset(node->cells, nowhere(shape), (size_t)cells + 1);
    memset(classes, NO_CLASS, (size_t)cells + 1);
    for (int cell = 0; cell < cells; cell++) {
        layers->blank_scores[cell] = blank_term(&tables->weights, shape, cell, homes.of[BLANK]);
        if (cell == blank)
            continue;
        int tile = homes.of[start->tiles[cell]];
        int64_t cost = puzzle->tile_cost[start->tiles[cell]];
        int distance = shape_distance(shape, cell, tile);
        node->cells[cell] = (uint8_t)tile;
        classes[tile] = (uint8_t)class_of(offset_between(shape, cell, tile));
        node->distance += distance;
        node->floor += distance * cost;
        layers->detour_costs[tile] = 2 * cost;
        layers->detour_scores[tile] =
            (int32_t)(tables->weights.detour_cost * (cost * (cells - 1) - all_costs) / all_costs);
        for (int other = 0; other < cells; other++)
            layers->tile_scores[tile][other] = tile_term(
                &tables->weights, shape, (struct tile_facts){tile, other, cell, homes.of[BLANK]});
    }
}

/** The path has one move more than the present depth. */
static void put_moves(const struct beam *beam, const struct layers *layers, struct path path,
                      struct bytes *moves)
{
    size_t length = (size_t)layers->depth + 1;
    moves->size = 0;
    uint8_t *all = bytes_extend(moves, length);
    for (size_t step = length; all && step--;) {
        all[step] = path.recent % MOVE_COUNT;
        path.recent >>= MOVE_BITS;
        if (step && step % RECENT_MOVES == 0)
            path = layers->saved_paths[(step / RECENT_MOVES - 1) * layers->capacity + path.earlier];
    }
    if (all && beam->direction == BACKWARDS)
        moves_reverse(all, length);
}

struct survey {
    size_t children;
    int least_distance;
};

/** Takes in what the present layer's chunks have found. */
static struct survey survey_layer(const struct beam *beam, struct layers *layers,
                                  struct bytes *moves, struct beam_outcome *outcome)
{
    const struct layer *layer = &layers->present;
    struct survey survey = {0, INT32_MAX};
    outcome->effort.expanded += layer->count;
    for (size_t at = 0; at < chunks_for(layer->count); at++) {
        const struct chunk *chunk = &layer->chunks[at];
        outcome->effort.generated += chunk->generated;
        survey.children += chunk->count;
        if (chunk->least_distance < survey.least_distance)
            survey.least_distance = chunk->least_distance;
        if (chunk->goal_cost <= layers->ceiling) {
            outcome->cost = chunk->goal_cost;
            layers->ceiling = chunk->goal_cost - 1;
            put_moves(beam, layers, chunk->goal, moves);
        }
    }
    return survey;
}

static void prepare_selection(struct layers *layers, size_t children, size_t width)
{
    layers->cutoff = children > width ? find_cutoff(layers, children, width) : INT32_MAX;
    layers->is_exhaustive &= children <= width;
    // About half full, and never full. The last layer's slots are clear.
    size_t selected = children < width ? children : width;
    size_t size = 2 * selected > children ? 2 * selected : children + 1;
    if (size > layers->seen_size)
        memset((void *)(layers->seen + layers->seen_size), 0,
               (size - layers->seen_size) * sizeof *layers->seen);
    layers->seen_size = size;
}

static void go_deeper(struct layers *layers)
{
    struct layer selected = layers->present;
    size_t count = 0;
    for (size_t at = 0; at < chunks_for(selected.count); at++) {
        selected.chunks[at].first = (uint32_t)count;
        count += selected.chunks[at].count - selected.chunks[at].duplicates;
    }
    layers->present = layers->previous;
    layers->present.count = count < layers->capacity ? count : layers->capacity;
    layers->previous = selected;
    layers->depth++;
}

static enum beam_ending run(const struct beam *beam, struct layers *layers, struct poller *poller,
                            struct bytes *moves, struct beam_outcome *outcome)
{
    struct shape shape = beam->puzzle->shape;
    expand_start(layers);
    for (int nearest = INT32_MAX, last_gain = 0;;) {
        struct survey survey = survey_layer(beam, layers, moves, outcome);
        if (!survey.children)
            return layers->is_exhaustive ? BEAM_EXHAUSTIVE : BEAM_CUT;
        if (survey.least_distance < nearest)
            nearest = survey.least_distance, last_gain = layers->depth;
        if (layers->depth + 1 == greatest_depth(shape) ||
            layers->depth - last_gain > longest_stall(shape))
            return BEAM_CUT;
        layers->heeds_costs = layers->depth - last_gain < STALL_OVER_COSTS;
        prepare_selection(layers, survey.children, beam->width);
        if (!team_loop(poller, chunks_for(layers->present.count), select_chunk, layers))
            return BEAM_STOPPED;
        go_deeper(layers);
        if (!team_loop(poller, chunks_for(layers->present.count), expand_chunk, layers))
            return BEAM_STOPPED;
    }
}

bool beam_search(const struct beam *beam, struct pages *memory, struct poller *poller,
                 struct bytes *moves, struct beam_outcome *outcome, struct error *error)
{
    double began = poller_clock(poller);
    *outcome = (struct beam_outcome){.cost = COST_NONE};
    struct layers *layers = beam_layers_begin(beam, memory, error);
    if (!layers)
        return false;
    place_start(beam, layers);
    if (beam->width >= NARROWEST_SHARED)
        team_open(poller);
    outcome->ending = run(beam, layers, poller, moves, outcome);
    outcome->effort.seconds = team_close(poller);
    beam_layers_end(memory);
    outcome->effort.seconds += poller_clock(poller) - began;
    return !moves->failed || error_no_memory(error);
}
