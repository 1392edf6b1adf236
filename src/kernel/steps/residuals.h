// What the 4x4 models with residuals share. A node keeps the entry of each pattern in each view,
// since an entry serves every cell that the blank may go to while the pattern stands still.
//
// A solution spends each pattern's distance on that pattern, plus some pairs of extra moves. With
// no extra pair on one, it spends that one's residual or more on the other; with one pair, its
// second residual or more. The estimate adds the fewest pairs that meet these demands.
#pragma once

#include "kernel/steps/fifteen.h"
#include "tables/residuals.h"

enum { MODEL_NOTES = FIFTEEN_NOTES };

HOT void model_slide_in_view(const struct model *model, uint32_t *nodes, uint32_t *notes, int view,
                             struct sliding slide)
{
    set(notes, NOTE_COLUMN + view, slide_pattern(model, nodes, notes, view, slide));
}

HOT void model_locate(const struct model *model, uint32_t *notes, int view)
{
    set(notes, NOTE_WORD + view, get(notes, NOTE_WORD + view) + column_of(model, notes, view));
}

/** Reads a word of the moved pattern's entry into its place among those from `field` on. */
HOT void keep_entry(const uint32_t *words, uint32_t *nodes, const uint32_t *notes, int field,
                    int view)
{
    lane_mask is_second = moves_second(notes, view);
    lanes entry = gather(words, get(notes, NOTE_WORD + view));
    int first = field + 2 * view, second = first + 1;
    set(nodes, first, choose(is_second, get(nodes, first), entry));
    set(nodes, second, choose(is_second, entry, get(nodes, second)));
}

/** The blank's code in a pattern's entry from `field` on, in the lowest bits. An entry skips the
 *  cells of its own pattern. */
HOT lanes code_of(const uint32_t *nodes, int field, int view, int pattern)
{
    lanes blank = in_view(view, blank_of(nodes));
    lanes second_before = bits_set(get(nodes, FIELD_CELLS) >> 16 * view & (lanes_bit(blank) - 1));
    lanes place = pattern ? blank - second_before : second_before;
    return shift_right(get(nodes, field + 2 * view + pattern), place * CODE_BITS);
}

HOT void model_complete(const struct model *model, uint32_t *nodes, const uint32_t *notes, int view)
{
    (void)model;
    lane_mask is_second = moves_second(notes, view);
    lanes code = choose(is_second, code_of(nodes, FIELD_ENTRIES, view, 1),
                        code_of(nodes, FIELD_ENTRIES, view, 0));
    update_distance(nodes, view, is_second, code);
}

/** The extra pairs that each pattern's residual, in the entries from `field` on, demands of the
 *  other; it may be below 0. A residual has the parity of the other distance. See residual_half. */
HOT void find_demands(const uint32_t *nodes, int view, int field, lanes demands[2])
{
    for (int pattern = 0; pattern < 2; pattern++)
        demands[pattern] = (get(nodes, field + 2 * view + pattern) >> BASE_SHIFT) +
                           (code_of(nodes, field, view, pattern) & CODE_MASK) / 2 -
                           distance_of(nodes, view, !pattern) / 2;
}

HOT lanes pair_if_above(lanes demand, uint32_t pairs)
{
    return only_if(is_less(lanes_of(pairs), demand), lanes_of(2));
}
