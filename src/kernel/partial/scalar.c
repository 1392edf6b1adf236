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

/** For each pattern, the pairs of moves by which a residual exceeds the other's distance. */
struct demands {
    int first[FIFTEEN_PATTERNS], second[FIFTEEN_PATTERNS];
};

// A solution spends each pattern's distance on that pattern, plus some pairs of extra moves. With
// no extra pair on one, it spends that one's residual or more on the other; with one pair, its
// second residual or more. Each test holds if no way to share out so many pairs meets the demands.
// A table with one residual has no second demands, and so adds two pairs at most.
static int extra_moves(const struct demands *demands)
{
    const int *first = demands->first, *second = demands->second;
    bool none = larger(first[0], first[1]) > 0;
    bool one = (second[0] > 0 || first[1] > 1) && (second[1] > 0 || first[0] > 1);
    bool two = smaller(first[0], first[1]) > 2 && larger(second[0], second[1]) > 1;
    return 2 * (none + one + two);
}

// A residual has the parity of the other pattern's distance.
static int demand_of(uint8_t flags, int other_distance)
{
    return flags_half_residual(flags) - other_distance / 2;
}

void start_place(const struct partial_model *model, const struct query *query, struct start *start)
{
    const struct board canonical = frame_board(&model->rules.frame, &query->board);
    const int blank = model->rules.frame.blank;
    *start =
        (struct start){.state = move_rules_start(&model->rules, &canonical, query->barred_moves)};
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
        struct demands demands = {0};
        for (int pattern = 0; pattern < FIFTEEN_PATTERNS; pattern++) {
            const uint8_t *entry =
                flags_at(&model->table, pattern, &start->placements[first + pattern]);
            demands.first[pattern] = demand_of(entry[0], distances[!pattern]);
            if (model->table.residuals > 1)
                demands.second[pattern] = demand_of(entry[1], distances[!pattern]);
        }
        estimate = larger(estimate, distances[0] + distances[1] + extra_moves(&demands));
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
                      cells_before(free_cells, model->views[a / FIFTEEN_PATTERNS].cell[blank]) *
                          model->table.residuals;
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
static int estimate_child(const uint8_t *const entries[FIFTEEN_PATTERNS], size_t residuals,
                          const uint8_t distances[FIFTEEN_PATTERNS], int moved, uint32_t flag,
                          bool *falls)
{
    const uint8_t *own = entries[moved], *other = entries[!moved];
    *falls = own[0] & flag;
    struct demands demands = {
        .first = {*falls * demand_of(own[0], distances[!moved]),
                  demand_of(other[0], distances[moved]) + *falls - !!(other[0] & flag)}};
    if (residuals > 1) {
        (*falls ? demands.second : demands.first)[0] = demand_of(own[1], distances[!moved]);
        demands.second[1] = demand_of(other[1], distances[moved]) + *falls - !!(other[1] & flag);
    }
    return distances[0] + distances[1] + 1 - 2 * *falls + extra_moves(&demands);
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
    const uint8_t *entries[ABSTRACTIONS];
    for (int a = 0; a < ABSTRACTIONS; a++)
        entries[a] = &model->table.bytes[step->word_at[lane][a] * sizeof(uint32_t) +
                                         step->byte_at[lane][a] % sizeof(uint32_t)];

    for (uint32_t left = state & STATE_MOVES_MASK; left; left &= left - 1) {
        uint32_t move = __builtin_ctz(left), edge = move;
        int tile = node->cells[model->layouts[blank][move].passing[ROW_CELLS - 1]] & TILE_MASK;
        int estimate = 0;
        for (int view = 0, first = 0; view < VIEWS; view++, first += FIFTEEN_PATTERNS) {
            bool falls;
            estimate =
                larger(estimate, estimate_child(entries + first, model->table.residuals,
                                                node->facts.distances + first,
                                                model->labels[view].bytes[tile] / OTHER_PATTERN,
                                                1U << model->views[view].move[move], &falls));
            edge |= (uint32_t)falls << (EDGE_FALLS_SHIFT + view);
        }
        int excess = smaller(larger((int)(depth + 1 - bound) + estimate, 0), GREATEST_EXCESS);
        edges[move] = edge | smaller((int)depth / 2, EDGE_KEYS - 1) << EDGE_KEY_SHIFT |
                      excess << EDGE_EXCESS_SHIFT;
    }
    return state & STATE_MOVES_MASK;
}
