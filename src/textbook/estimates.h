// The textbook heuristics. Each is Manhattan distance, weighted by the tiles' costs, plus a surplus
// for moves that take a tile away from home, each of which must be undone.
#pragma once

#include "deepening/depth_first.h"
#include "textbook/tree.h"

/** What is known of a board, apart from its patterns. */
struct assessment {
    int64_t manhattan;
    int64_t surplus[ALL_VIEWS]; // the largest counts
};

struct pattern_state {
    uint32_t cells, rank;
    int32_t entry; // a distance in moves, or a cost table's code
};

struct pattern_states {
    struct pattern_state of[ALL_VIEWS][MOST_PARTITION_PATTERNS];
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
                                        struct pattern_state moved[ALL_VIEWS])
{
    struct bit_address addresses[MOST_VIEWS];
    int views = tree->partition.views > 1 ? MOST_VIEWS : 1;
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
                                        struct pattern_state moved[ALL_VIEWS])
{
    int views = tree->cost_partitions.views > 1 ? MOST_VIEWS : 1;
    for (int number = FIRST_COST_VIEW; number < FIRST_COST_VIEW + views; number++) {
        const struct table_view *view = &tree->views[number];
        const struct cost_table *table =
            &tree->cost_partitions.tables[number - FIRST_COST_VIEW][view->pattern[slide.tile]];
        struct pattern_state state = pattern_after(view, tiles, patterns->of[number], slide);
        int64_t before = table->surpluses.values[state.entry];
        state.entry =
            (int32_t)cost_table_code(table, state.cells, state.rank, view->cell[slide.from]);
        after->surplus[number] += table->surpluses.values[state.entry] - before;
        moved[number] = state;
    }
}

// A second view that the tables lack has a surplus of 0, and its states are never read.
static ALWAYS_INLINE int first_view(enum estimator estimator)
{
    return uses_move_tables(estimator) ? 0 : FIRST_COST_VIEW;
}

static ALWAYS_INLINE int end_of_views(enum estimator estimator)
{
    return uses_cost_tables(estimator) ? ALL_VIEWS : FIRST_COST_VIEW;
}

/** Turns a board's assessment into that after a slide. With tables, `moved` gets the new state of
 *  the tile's pattern in each view. `estimator` is the tree's, given apart so that it can be a
 *  constant. */
static ALWAYS_INLINE void assess_slide(const struct tile_tree *tree, enum estimator estimator,
                                       uint8_t *tiles, const struct pattern_states *patterns,
                                       struct tile_slide slide, const struct assessment *before,
                                       struct assessment *after,
                                       struct pattern_state moved[ALL_VIEWS])
{
    const int64_t *homeward = tree->homeward[slide.tile];
    for (int view = first_view(estimator); view < end_of_views(estimator); view++)
        after->surplus[view] = before->surplus[view];
    if (uses_cost_tables(estimator))
        look_up_costs(tree, tiles, patterns, slide, after, moved);
    if (uses_move_tables(estimator))
        look_up_moves(tree, tiles, patterns, slide, after, moved);
    if (estimator == ESTIMATOR_LINEAR_CONFLICT)
        after->surplus[0] = before->surplus[0] + conflicts_change(tree, tiles, slide);
    after->manhattan = before->manhattan + homeward[slide.to] - homeward[slide.from];
}

/** Exchanges `moved` with the states that it stands for: once to slide, again to undo that. */
static ALWAYS_INLINE void exchange_patterns(const struct tile_tree *tree, enum estimator estimator,
                                            int tile, struct pattern_states *patterns,
                                            struct pattern_state moved[ALL_VIEWS])
{
    for (int view = first_view(estimator); view < end_of_views(estimator); view++) {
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
    int64_t largest = surplus[first_view(estimator)];
    switch (estimator) {
    case ESTIMATOR_MOVE_TABLES:
    case ESTIMATOR_COST_TABLES:
    case ESTIMATOR_BOTH_TABLES:
        for (int view = first_view(estimator); view < end_of_views(estimator); view++)
            largest = surplus[view] > largest ? surplus[view] : largest;
        return assessment->manhattan + largest;
    case ESTIMATOR_LINEAR_CONFLICT:
        return assessment->manhattan + surplus[0];
    case ESTIMATOR_MANHATTAN:
        return assessment->manhattan;
    default:
        return assessment->manhattan ? tree->blind_estimate : 0;
    }
}
