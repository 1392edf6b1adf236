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

HOT vector read_flags(const struct partial_model *model, const struct partial_step *step,
                      size_t lane)
{
    vector words = gather((const void *)model->table.bytes, step->word_at[lane]);
    vector bytes = (load(step->byte_at[lane]) & EACH_WORD(3)) | WORDS(0, 4, 8, 12);
    return shuffle(words, shuffle(bytes, BYTES_OF_EACH_WORD(0, 4, 8, 12)));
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

/** The edges of all four moves, but for their parent and their move. `slack` is the bound less 2,
 * in the place of the excess. */
HOT vector bound_children(const struct partial_model *model, vector cells, vector facts,
                          vector flags, vector slack)
{
    vector flagged = equal8(flags & load(&model->flag_of_move), load(&model->flag_of_move));
    vector is_own = moves_own_tile(model, cells, facts);
    vector falls = is_own & flagged;
    falls |= partner(falls);

    // In the child, a demand gains a pair if the other's distance falls, and loses one if the
    // residual does. For the tile's own pattern the two cancel, or else nothing is known.
    vector other_distance =
        shuffle(facts, BYTES_OF_EACH_WORD(DISTANCE_BYTE + 1, DISTANCE_BYTE, DISTANCE_BYTE + 3,
                                          DISTANCE_BYTE + 2));
    vector demand = subtract8(half_residuals(flags), other_distance >> 1 & EACH_BYTE(127));
    demand = max8(add8(subtract8(demand, falls), flagged) & ~(is_own & ~flagged), ZEROS);

    // In a view, the child's depth plus estimate is the parent's depth and distances, plus 2 unless
    // a distance falls, plus 2 for each pair. The larger view counts. The parent's depth and
    // distances are within the bound, so the excess is 6 at most.
    vector share = add8(add8(other_distance, extra_pairs(demand)), falls);
    vector estimate = add8(share, partner(share));
    vector depth = shuffle(facts, BYTES_OF_EACH_WORD(DEPTH_BYTE, DEPTH_BYTE, NONE, NONE));
    vector excess = subtract8(add8(max8(estimate, estimate >> 16), depth), slack);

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
