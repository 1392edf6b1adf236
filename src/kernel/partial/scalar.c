#include "kernel/partial/scalar.h"

#include <string.h>

static int larger(int a, int b)
{
    return a > b ? a : b;
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

// A solution spends each pattern's distance on that pattern, plus some pairs of extra moves. With
// no extra pair on one, it spends that one's residual or more on the other. A pattern's demand is
// the pairs by which its residual exceeds the other's distance. So one pair is needed if either
// demands any, and two only if both demand more than one.
static int extra_moves(const int demands[FIFTEEN_PATTERNS])
{
    return 2 * (larger(demands[0], demands[1]) > 0) + 2 * (smaller(demands[0], demands[1]) > 1);
}

// A residual has the parity of the other pattern's distance.
static int demand_of(uint8_t flags, int other_distance)
{
    return flags_half_residual(flags) - other_distance / 2;
}

void start_place(const struct partial_model *model, const struct board *board, struct start *start)
{
    const struct board canonical = frame_board(&model->rules.frame, board);
    const int blank = model->rules.frame.blank;
    *start = (struct start){.state = move_rules_start(&model->rules, &canonical)};
    for (int cell = 0; cell < FIFTEEN_CELLS; cell++) {
        int tile = canonical.tiles[cell];
        start->node.cells[cell] = tile == BLANK ? 0 : (tile - (tile <= blank)) ^ blank;
    }
    for (int a = 0; a < ABSTRACTIONS; a++) {
        struct board view = frame_board(&model->views[a / FIFTEEN_PATTERNS], &canonical);
        struct placement *at = &start->placements[a];
        *at = pattern_place(&model->table.patterns[a % FIFTEEN_PATTERNS], &view);
        start->node.facts.ranks[a] = at->rank;
        for (int row = 0; row < ROW_CELLS; row++)
            start->node.cells[ROW_CELLS * a + row] |= (~at->cells >> ROW_CELLS * row & 15)
                                                      << FREE_CELLS_SHIFT;
    }
}

uint32_t start_estimate(const struct partial_model *model, const struct start *start)
{
    int estimate = 0;
    for (int first = 0; first < ABSTRACTIONS; first += FIFTEEN_PATTERNS) {
        const uint8_t *distances = start->node.facts.distances + first;
        int demands[FIFTEEN_PATTERNS];
        for (int pattern = 0; pattern < FIFTEEN_PATTERNS; pattern++)
            demands[pattern] =
                demand_of(flags_at(&model->table, pattern, &start->placements[first + pattern]),
                          distances[!pattern]);
        estimate = larger(estimate, distances[0] + distances[1] + extra_moves(demands));
    }
    return (uint32_t)estimate;
}

static void locate(const struct partial_model *model, struct partial_step *step, size_t lane,
                   int blank)
{
    for (int a = 0; a < ABSTRACTIONS; a++) {
        uint32_t free_cells = 0;
        for (int row = 0; row < ROW_CELLS; row++)
            free_cells |= step->cells[lane][ROW_CELLS * a + row] >> FREE_CELLS_SHIFT
                                                                        << ROW_CELLS * row;
        const uint8_t *set = flags_of_set(&model->table, a % FIFTEEN_PATTERNS,
                                          step->facts[lane].ranks[a], (uint16_t)~free_cells);
        size_t byte = (size_t)(set - model->table.bytes) +
                      cells_before(free_cells, model->views[a / FIFTEEN_PATTERNS].cell[blank]);
        step->word_at[lane][a] = byte / sizeof(uint32_t);
        step->byte_at[lane][a] = byte % sizeof(uint32_t);
    }
}

void step_put(const struct partial_model *model, struct partial_step *step, size_t lane,
              const struct packed_node *node, const uint32_t *state)
{
    memcpy(step->cells[lane], node->cells, FIFTEEN_CELLS);
    step->facts[lane] = node->facts;
    step->state_at[lane] = state;
    locate(model, step, lane, *state >> STATE_BLANK_SHIFT & STATE_BLANK_MASK);
}

void step_make(const struct partial_model *model, struct partial_step *step, size_t lane,
               const struct packed_node *parent, uint32_t edge)
{
    const uint32_t blank = facts_blank(&parent->facts);
    const struct move_layout *layout = &model->layouts[blank][edge_move(edge)];
    const struct move_effect *effect = &model->effects[edge % (1 << EDGE_KEY_SHIFT)];
    const int from = layout->passing[ROW_CELLS - 1], tile = parent->cells[from] & TILE_MASK;
    uint8_t *cells = memcpy(step->cells[lane], parent->cells, FIFTEEN_CELLS);
    struct facts facts = parent->facts;
    cells[from] ^= tile;
    cells[blank] ^= tile;
    for (int view = 0; view < VIEWS; view++) {
        const uint8_t *labels = model->labels[view].bytes;
        const int mover = labels[tile], a = FIFTEEN_PATTERNS * view + mover / OTHER_PATTERN;
        for (int at = ROW_CELLS * a; at < ROW_CELLS * (a + 1); at++) {
            int passed = labels[parent->cells[layout->passing[at]] & TILE_MASK];
            bool reorders = passed != mover && (passed ^ mover) < OTHER_PATTERN;
            facts.ranks[a] +=
                reorders * effect->ranks[a] *
                model->rank_gains[1 + mover % OTHER_PATTERN][1 + passed % OTHER_PATTERN];
            cells[at] ^= layout->toggles[at] & ~TILE_MASK;
        }
        facts.distances[a] += effect->distances[a];
    }
    facts.progress += effect->progress;
    step->facts[lane] = facts;
    step->state_at[lane] = state_after(model, &parent->facts, edge_move(edge));
    locate(model, step, lane, from);
}

/** The rules of flags.h, in one view: a child's estimate, and whether its distance falls. */
static int estimate_child(const uint8_t flags[FIFTEEN_PATTERNS],
                          const uint8_t distances[FIFTEEN_PATTERNS], int moved, uint32_t flag,
                          bool *falls)
{
    *falls = flags[moved] & flag;
    bool residual_falls = flags[!moved] & flag;
    int demands[FIFTEEN_PATTERNS] = {*falls * demand_of(flags[moved], distances[!moved]),
                                     demand_of(flags[!moved], distances[moved]) + *falls -
                                         residual_falls};
    return distances[0] + distances[1] + 1 - 2 * *falls + extra_moves(demands);
}

uint32_t step_expand(const struct partial_model *model, const struct partial_step *step,
                     size_t lane, uint32_t bound, struct packed_node *node,
                     uint32_t edges[MOVE_COUNT])
{
    const uint32_t state = *step->state_at[lane], depth = facts_depth(&step->facts[lane]);
    const uint32_t blank = state >> STATE_BLANK_SHIFT & STATE_BLANK_MASK;
    memcpy(node->cells, step->cells[lane], FIFTEEN_CELLS);
    node->facts = step->facts[lane];
    node->facts.progress = (state & ~STATE_MOVES_MASK) << PROGRESS_STATE_SHIFT | depth;
    uint8_t flags[ABSTRACTIONS];
    for (int a = 0; a < ABSTRACTIONS; a++)
        flags[a] = model->table.bytes[step->word_at[lane][a] * sizeof(uint32_t) +
                                      step->byte_at[lane][a] % sizeof(uint32_t)];

    for (uint32_t left = state & STATE_MOVES_MASK; left; left &= left - 1) {
        uint32_t move = __builtin_ctz(left), edge = move;
        int tile = node->cells[model->layouts[blank][move].passing[ROW_CELLS - 1]] & TILE_MASK;
        int estimate = 0;
        for (int view = 0, first = 0; view < VIEWS; view++, first += FIFTEEN_PATTERNS) {
            bool falls;
            estimate =
                larger(estimate, estimate_child(flags + first, node->facts.distances + first,
                                                model->labels[view].bytes[tile] / OTHER_PATTERN,
                                                1U << model->views[view].move[move], &falls));
            edge |= (uint32_t)falls << (EDGE_FALLS_SHIFT + view);
        }
        edges[move] =
            edge | smaller((int)depth / 2, EDGE_KEYS - 1) << EDGE_KEY_SHIFT |
            (larger((int)(depth + 1 - bound) + estimate, 0) << EDGE_EXCESS_SHIFT & EDGE_EXCESS);
    }
    return state & STATE_MOVES_MASK;
}
