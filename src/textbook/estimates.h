// The textbook heuristics. Each is Manhattan distance, weighted by the tiles' costs, plus a surplus
// for moves that take a tile away from home, each of which must be undone.
#pragma once

#include "deepening/depth_first.h"
#include "textbook/tree.h"

/** What is known of a board, apart from its patterns. */
struct assessment {
    int64_t manhattan;
    int64_t surplus[MOST_VIEWS]; // the larger counts
};

struct pattern_state {
    uint32_t cells, rank;
    int32_t entry; // a distance in moves, or a cost table's code
};

struct pattern_states {
    struct pattern_state of[MOST_VIEWS][MOST_PARTITION_PATTERNS];
};

/** A tile is about to slide. */
struct tile_slide {
    int tile, from, to;
};

/** False if the tables prove wrong. */
bool assess_board(const struct tile_tree *tree, const struct board *board,
                  struct assessment *assessment, struct pattern_states *patterns);

/** What the slide adds to the surplus of linear conflicts. Leaves the tiles as they were. */
int64_t conflicts_change(const struct tile_tree *tree, uint8_t *tiles, struct tile_slide slide);

/** The cells and rank of the sliding tile's pattern after the slide, with the entry before it. */
static ALWAYS_INLINE struct pattern_state pattern_after(const struct table_view *view,
                                                        const uint8_t *tiles,
                                                        const struct pattern_state *patterns,
                                                        struct tile_slide slide)
{
    int from = view->cell[slide.from], to = view->cell[slide.to];
    struct pattern_state state = patterns[view->pattern[slide.tile]];
    uint32_t gain = 0, between = (cell_bit(from) - 1) ^ (cell_bit(to) - 1);
    for (uint32_t passed = state.cells & between & ~cell_bit(from); passed; passed &= passed - 1)
        gain += rank_gain(view->member[slide.tile],
                          view->member[tiles[view->original[cells_first(passed)]]]);
    state.rank += from < to ? gain : -gain;
    state.cells ^= cell_bit(from) | cell_bit(to);
    return state;
}

// A pattern's moves beyond its tiles' Manhattan distance each cost its cheapest tile or more.
static ALWAYS_INLINE void look_up_moves(const struct tile_tree *tree, const uint8_t *tiles,
                                        const struct pattern_states *patterns,
                                        struct tile_slide slide, struct assessment *after,
                                        struct pattern_state moved[MOST_VIEWS])
{
    struct bit_address addresses[MOST_VIEWS];
    int views = tree->view_count > 1 ? MOST_VIEWS : 1;
    for (int number = 0; number < views; number++) {
        const struct table_view *view = &tree->views[number];
        struct pattern_state state = pattern_after(view, tiles, patterns->of[number], slide);
        addresses[number] = bits_locate(&tree->partition.bits.patterns[view->pattern[slide.tile]],
                                        state.cells, state.rank, view->cell[slide.from]);
        moved[number] = state;
    }
    const int64_t *homeward = tree->homeward[slide.tile];
    int manhattan_change = homeward[slide.to] < homeward[slide.from] ? -1 : 1;
    for (int number = 0; number < views; number++) {
        const struct table_view *view = &tree->views[number];
        int before = moved[number].entry;
        moved[number].entry = distance_after(before, bit_read(addresses[number]));
        after->surplus[number] += (moved[number].entry - before - manhattan_change) *
                                  view->cheapest[view->pattern[slide.tile]];
    }
}

static ALWAYS_INLINE void look_up_costs(const struct tile_tree *tree, const uint8_t *tiles,
                                        const struct pattern_states *patterns,
                                        struct tile_slide slide, struct assessment *after,
                                        struct pattern_state moved[MOST_VIEWS])
{
    int views = tree->view_count > 1 ? MOST_VIEWS : 1;
    for (int number = 0; number < views; number++) {
        const struct table_view *view = &tree->views[number];
        const struct cost_table *table =
            &tree->cost_partitions.tables[number][view->pattern[slide.tile]];
        struct pattern_state state = pattern_after(view, tiles, patterns->of[number], slide);
        int64_t before = table->surpluses.values[state.entry];
        state.entry =
            (int32_t)cost_table_code(table, state.cells, state.rank, view->cell[slide.from]);
        after->surplus[number] += table->surpluses.values[state.entry] - before;
        moved[number] = state;
    }
}

/** Turns a board's assessment into that after a slide. With tables, `moved` gets the new state of
 *  the tile's pattern in each view. `estimator` is the tree's, given apart so that it can be a
 *  constant. */
static ALWAYS_INLINE void assess_slide(const struct tile_tree *tree, enum estimator estimator,
                                       uint8_t *tiles, const struct pattern_states *patterns,
                                       struct tile_slide slide, const struct assessment *before,
                                       struct assessment *after,
                                       struct pattern_state moved[MOST_VIEWS])
{
    const int64_t *homeward = tree->homeward[slide.tile];
    if (estimator == ESTIMATOR_MOVE_TABLES) {
        *after = *before;
        look_up_moves(tree, tiles, patterns, slide, after, moved);
    } else if (estimator == ESTIMATOR_COST_TABLES) {
        *after = *before;
        look_up_costs(tree, tiles, patterns, slide, after, moved);
    } else if (estimator == ESTIMATOR_LINEAR_CONFLICT) {
        after->surplus[0] = before->surplus[0] + conflicts_change(tree, tiles, slide);
    }
    after->manhattan = before->manhattan + homeward[slide.to] - homeward[slide.from];
}

/** Exchanges `moved` with the states that it stands for: once to slide, again to undo that. */
static ALWAYS_INLINE void exchange_patterns(const struct tile_tree *tree, int tile,
                                            struct pattern_states *patterns,
                                            struct pattern_state moved[MOST_VIEWS])
{
    for (int view = 0; view < MOST_VIEWS && view < tree->view_count; view++) {
        struct pattern_state *state = &patterns->of[view][tree->views[view].pattern[tile]];
        struct pattern_state held = *state;
        *state = moved[view];
        moved[view] = held;
    }
}

static ALWAYS_INLINE int64_t estimate_of(const struct tile_tree *tree, enum estimator estimator,
                                         const struct assessment *assessment)
{
    const int64_t *surplus = assessment->surplus;
    switch (estimator) {
    case ESTIMATOR_MOVE_TABLES:
    case ESTIMATOR_COST_TABLES:
        return assessment->manhattan + (surplus[0] > surplus[1] ? surplus[0] : surplus[1]);
    case ESTIMATOR_LINEAR_CONFLICT:
        return assessment->manhattan + surplus[0];
    case ESTIMATOR_MANHATTAN:
        return assessment->manhattan;
    default:
        return assessment->manhattan ? tree->blind_estimate : 0;
    }
}
