// Makes children and locates their flags, as step_make does. Word a of a lane serves abstraction a.
#pragma once

#include <stddef.h>

#include "kernel/partial/vectors/vectors.h"

HOT vector count_bits8(vector nibbles)
{
    return shuffle(BYTES(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4), nibbles);
}

HOT vector sum_of_halves(vector halves)
{
    return dot16(halves, BYTES_OF_EACH_WORD(1, 0, 1, 0));
}

// The number that flags.c gives a set, from its free cells, a row in each byte. Rows join into
// halves and halves into the set, both in one way: the first number of the group with these counts
// of free cells, plus the lower part's number times the ways of the upper part, plus the upper
// part's number.
HOT vector set_number(vector rows)
{
    vector number = shuffle(BYTES(0, 0, 1, 0, 2, 1, 2, 0, 3, 3, 4, 1, 5, 2, 3, 0), rows);
    vector ways = shuffle(BYTES(1, 4, 4, 6, 4, 6, 6, 4, 4, 6, 6, 4, 6, 4, 4, 1), rows);
    // Of the 25 pairs of counts, those with the upper row all free or the lower all taken begin at
    // 0.
    vector group = shuffle(BYTES(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, NONE), rows) |
                   shuffle(BYTES(NONE, 0, 0, 4, 0, 4, 4, 8, 0, 4, 4, 8, 4, 8, 8, 12),
                           (vector)((vector16)rows >> 8));
    vector halves = dot8(number, (vector)((vector16)ways << 8) | BYTES_OF_EACH_WORD(1, 0, 1, 0)) +
                    shuffle(BYTES(4, 6, 4, 1, 22, 28, 17, 4, 52, 53, 28, 6, 69, 52, 22, 4), group);

    // The upper half has 1 to 8 free cells in pattern 0, which are groups 0 to 7, and 0 to 8 in
    // pattern 1, which are groups 7 to 15. A word's other three bytes become NONE.
    vector count = dot8(count_bits8(rows), BYTES_OF_EACH_WORD(1, 1, 0, 0));
    group = add8(count, WORDS(0x808080FF, 0x80808007, 0x808080FF, 0x80808007));
    ways = shuffle(BYTES(8, 28, 56, 70, 56, 28, 8, 1, 8, 28, 56, 70, 56, 28, 8, 1), group);
#define FIRST_NUMBERS(part)                                                                    \
    part(11432), part(11208), part(9640), part(5720), part(1800), part(232), part(8), part(0), \
        part(1), part(65), part(849), part(3985), part(8885), part(12021), part(12805),        \
        part(12869)
#define LOW_BYTE(number) ((number) % 256)
#define HIGH_BYTE(number) ((number) / 256)
    vector first = shuffle(BYTES(FIRST_NUMBERS(LOW_BYTE)), group) |
                   shuffle(BYTES(FIRST_NUMBERS(HIGH_BYTE)), group) << 8;
    return first + dot16(halves, ways << 16 | EACH_WORD(1));
}

// Offsets count words, to fit in 32 bits.
HOT void locate(struct partial_step *step, size_t lane, vector cells, vector facts,
                vector before_blank)
{
    enum { ROW_WORDS = SET_PLACES * RESIDUALS / 4, PATTERN_0 = FIRST_ROW_OF_PATTERN_0 * ROW_WORDS };
    vector rows = cells >> FREE_CELLS_SHIFT & EACH_BYTE(15);
    vector place = sum_of_halves(dot8(count_bits8(rows & before_blank), EACH_BYTE(1)));
    vector in_row = (dot16(set_number(rows), WORDS(9, 8, 9, 8)) + place) * RESIDUALS;
    vector ranks = shuffle(
        facts, BYTES(0, 1, NONE, NONE, 2, 3, NONE, NONE, 4, 5, NONE, NONE, 6, 7, NONE, NONE));
    vector row = ranks * EACH_WORD(ROW_WORDS) + WORDS(PATTERN_0, 0, PATTERN_0, 0);
    store(step->word_at[lane], row + (in_row >> 2));
    store(step->byte_at[lane], in_row);
}

// Each pair that changes its order changes the rank by the factorial of its larger label, here a
// product of two bytes. From OTHER_PATTERN on that is 0, which leaves out the other pattern's
// tiles.
HOT vector rank_gains(vector labels, vector mover)
{
    vector larger = max8(labels, mover);
    vector factor = shuffle(BYTES(1, 1, 2, 6, 24, 120, 120, 120, 0, 0, 0, 0, 0, 0, 0, 0), larger);
    vector cofactor = shuffle(BYTES(1, 1, 1, 1, 1, 1, 6, 42, 0, 0, 0, 0, 0, 0, 0, 0), larger);
    return sum_of_halves(dot8(factor, times_sign8(cofactor, subtract8(labels, mover))));
}

#define FOUR_NONE NONE, NONE, NONE, NONE

/** Only the ranks and distances of the tile's own patterns change, and the depth. */
HOT vector facts_after(vector facts, vector effect, vector gains, vector is_own)
{
    gains = shuffle(gains, BYTES(0, 1, 4, 5, 8, 9, 12, 13, FOUR_NONE, FOUR_NONE));
    vector changing = shuffle(is_own, BYTES(FOUR_NONE, FOUR_NONE, 0, 4, 8, 12, FOUR_NONE));
    return add8(add16(facts, multiply16(effect, gains)), effect & (changing | WORDS(0, 0, 0, ~0U)));
}

/** Makes LANES children from `lane` on. Returns other than 0 if one is the goal. */
HOT unsigned make_vector(const struct partial_model *model, struct partial_step *step, size_t lane,
                         const struct packed_node *nodes, const uint32_t *edges)
{
    const void *parents[LANES], *layouts[LANES], *effects[LANES];
    UNROLLED
    for (size_t i = 0; i < LANES; i++) {
        uint32_t edge = edges[lane + i];
        const struct packed_node *parent = parents[i] = nodes + edge_parent(edge);
        layouts[i] = &model->layouts[facts_blank(&parent->facts)][edge_move(edge)];
        effects[i] = &model->effects[edge % (1 << EDGE_KEY_SHIFT)];
        step->state_at[lane + i] = state_after(model, &parent->facts, edge_move(edge));
    }
    vector cells = load_lanes(parents, offsetof(struct packed_node, cells));
    vector facts = load_lanes(parents, offsetof(struct packed_node, facts));

    // Three passed tiles and the mover. Each abstraction labels its own tiles from 0.
    vector tiles = shuffle(cells, load_lanes(layouts, offsetof(struct move_layout, passing))) &
                   EACH_BYTE(TILE_MASK);
    vector labels =
        by_view(shuffle(load(&model->labels[0]), tiles), shuffle(load(&model->labels[1]), tiles)) ^
        WORDS(0, OTHER_PATTERN * 0x01010101, 0, OTHER_PATTERN * 0x01010101);
    vector mover = shuffle(labels, BYTES(3, 3, 3, 3, 7, 7, 7, 7, 11, 11, 11, 11, 15, 15, 15, 15));
    vector is_own = greater8(EACH_BYTE(OTHER_PATTERN), mover);

    facts = facts_after(facts, load_lanes(effects, 0), rank_gains(labels, mover), is_own);
    // The blank is 0, so one exclusive-or moves the tile, and its cell among its patterns' free
    // ones.
    cells ^= (shuffle(tiles, EACH_BYTE(3)) | (is_own & EACH_BYTE(0xFF ^ TILE_MASK))) &
             load_lanes(layouts, offsetof(struct move_layout, toggles));
    store(step->cells[lane], cells);
    store(&step->facts[lane], facts);
    locate(step, lane, cells, facts, load_lanes(layouts, offsetof(struct move_layout, before)));

    enum { DISTANCES_OF_EACH_LANE = 0x4444 };
    return zero_words(facts) & DISTANCES_OF_EACH_LANE;
}

HOT bool make_nodes(const struct partial_model *model, struct partial_step *step,
                    const struct packed_node *nodes, const uint32_t *edges)
{
    unsigned goals = 0;
    UNROLLED
    for (size_t lane = 0; lane < STEP_NODES; lane += LANES)
        goals |= make_vector(model, step, lane, nodes, edges);
    return goals;
}
