// Bounds all children of nodes from their flags, as step_expand does. Word m of a lane serves move
// m, and its byte a abstraction a. A comparison gives -1 for true.
#pragma once

#include <stddef.h>

#include "kernel/partial/vectors/vectors.h"

// Bytes of a lane of facts.
enum {
    DISTANCE_BYTE = offsetof(struct facts, distances),
    DEPTH_BYTE = offsetof(struct facts, progress),
    BLANK_BYTE = DEPTH_BYTE + 1
};

/** Trades the bytes of the two patterns of each view. */
HOT vector partner(vector value)
{
    return shuffle(value, BYTES(1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14));
}

/** The bytes of entries. */
struct flags {
    vector first, second;
};

HOT struct flags read_flags(const struct partial_model *model, const struct partial_step *step,
                            size_t lane)
{
    vector words = gather((const void *)model->table.bytes, step->word_at[lane]);
    vector bytes = (load(step->byte_at[lane]) & EACH_WORD(3)) | WORDS(0, 4, 8, 12);
    bytes = shuffle(bytes, BYTES_OF_EACH_WORD(0, 4, 8, 12));
    return (struct flags){shuffle(words, bytes), shuffle(words >> 8, bytes)};
}

HOT vector with_state(vector facts, vector state)
{
    return (facts & WORDS(~0U, ~0U, ~0U, PROGRESS_DEPTH_MASK)) |
           (state << PROGRESS_STATE_SHIFT & WORDS(0, 0, 0, ~(uint32_t)PROGRESS_DEPTH_MASK));
}

/** Whether the tile that the move slides is the abstraction's own. */
HOT vector moves_own_tile(const struct partial_model *model, vector cells, vector facts)
{
    vector steps = BYTES(252, 252, 252, 252, 255, 255, 255, 255, 1, 1, 1, 1, 4, 4, 4, 4);
    vector from = add8(shuffle(facts, EACH_BYTE(BLANK_BYTE)), steps) & EACH_BYTE(FIFTEEN_CELLS - 1);
    return equal8(shuffle(cells, from) & load(&model->pattern_bit), load(&model->own_bit));
}

/** As flags_half_residual. */
HOT vector half_residuals(vector flags)
{
    return shuffle(BYTES(0, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18),
                   flags >> HALF_SHIFT & EACH_BYTE(15));
}

/** One pair if either pattern of the view demands any, and two if both demand more than one. */
HOT vector extra_pairs(vector demand)
{
    vector other = partner(demand);
    return min8(min8(max8(demand, other), EACH_BYTE(2)), max8(min8(demand, other), EACH_BYTE(1)));
}

/** As extra_moves, with second demands. */
HOT vector extra_pairs_of_two(vector first, vector second)
{
    const vector once = EACH_BYTE(1), other = partner(first);
    vector none = max8(first, other);
    vector one = max8(second, subtract8(other, once));
    one = min8(one, partner(one));
    vector two = min8(subtract8(min8(first, other), once), max8(second, partner(second)));
    return subtract8(add8(min8(none, once), min8(one, once)), greater8(two, once));
}

HOT vector is_flagged(const struct partial_model *model, vector flags)
{
    return equal8(flags & load(&model->flag_of_move), load(&model->flag_of_move));
}

// In the child, a demand gains a pair if the other's distance falls, and loses one if the residual
// does. For the tile's own pattern the two cancel.
HOT vector demand_after(const struct partial_model *model, vector flags, vector other_distance,
                        vector falls)
{
    vector demand = subtract8(half_residuals(flags), other_distance >> 1 & EACH_BYTE(127));
    return add8(subtract8(demand, falls), is_flagged(model, flags));
}

/** The edges of all four moves, but for their parent and their move. `slack` is the bound less 2,
 * in the place of the excess. */
HOT vector bound_children(const struct partial_model *model, vector cells, vector facts,
                          struct flags flags, vector slack)
{
    vector flagged = is_flagged(model, flags.first), is_own = moves_own_tile(model, cells, facts);
    vector falls = is_own & flagged, rises = is_own & ~flagged;
    falls |= partner(falls);

    // Where a pattern's distance rises, its second demand becomes its first.
    vector other_distance =
        shuffle(facts, BYTES_OF_EACH_WORD(DISTANCE_BYTE + 1, DISTANCE_BYTE, DISTANCE_BYTE + 3,
                                          DISTANCE_BYTE + 2));
    vector first = max8(demand_after(model, flags.first, other_distance, falls) & ~rises, ZEROS);
    vector pairs;
    if (RESIDUALS == 1) {
        pairs = extra_pairs(first);
    } else {
        vector second = max8(demand_after(model, flags.second, other_distance, falls), ZEROS);
        pairs = extra_pairs_of_two(first | (second & rises), second & ~rises);
    }

    // In a view, the child's depth plus estimate is the parent's depth and distances, plus 2 unless
    // a distance falls, plus 2 for each pair. The larger view counts. The parent's depth and
    // distances are within the bound, so only a third pair can pass GREATEST_EXCESS.
    vector share = add8(add8(other_distance, pairs), falls);
    vector estimate = add8(share, partner(share));
    vector depth = shuffle(facts, BYTES_OF_EACH_WORD(DEPTH_BYTE, DEPTH_BYTE, NONE, NONE));
    vector excess = subtract8(add8(max8(estimate, estimate >> 16), depth), slack);
    if (RESIDUALS > 1)
        excess = min8(excess, EACH_BYTE(GREATEST_EXCESS));

    enum { DEEPEST = 2 * (EDGE_KEYS - 1), FALLS = 1 << EDGE_FALLS_SHIFT };
    vector key = (min8(depth, EACH_BYTE(DEEPEST)) & EACH_WORD(DEEPEST)) << (EDGE_KEY_SHIFT - 1);
    vector fall_bits = dot16(falls, EACH_WORD((uint32_t)(-2 * FALLS) << 16 | (uint16_t)-FALLS));
    return (max8(excess, ZEROS) & EACH_WORD(EDGE_EXCESS)) | key | fall_bits;
}

HOT void expand_nodes(const struct partial_model *model, const struct partial_step *step,
                      uint32_t bound, struct packed_node *nodes, uint32_t first, uint32_t **within,
                      uint32_t **above)
{
    const unsigned counting = (1U << MOVE_COUNT * step->count) - 1; // a bit for each of their moves
    const vector slack = ZEROS + ((bound - 2) << EDGE_EXCESS_SHIFT);
    vector sources; // each edge's parent and move
    UNROLLED
    for (uint32_t i = 0; i < VECTOR_WORDS; i++)
        sources[i] = edge_from(i / MOVE_COUNT, i % MOVE_COUNT);
    sources += edge_from(first, 0);
    UNROLLED
    for (size_t lane = 0; lane < STEP_NODES; lane += LANES) {
        vector state = spread_words(step->state_at + lane);
        vector cells = load(step->cells[lane]), facts = with_state(load(&step->facts[lane]), state);
        vector edges = bound_children(model, cells, facts, read_flags(model, step, lane), slack);
        store_pairs(nodes + first + lane, cells, facts);

        unsigned allowed = ~zero_words(state & WORDS(1, 2, 4, 8)) & counting >> MOVE_COUNT * lane &
                           ((1U << VECTOR_WORDS) - 1);
        unsigned in_bound = zero_words(edges & EACH_WORD(EDGE_EXCESS)) & allowed;
        *within = append(model, *within, edges | sources, in_bound);
        if (above)
            *above = append(model, *above, edges | sources, allowed ^ in_bound);
        sources += EACH_WORD(LANES << EDGE_PARENT_SHIFT);
    }
}
