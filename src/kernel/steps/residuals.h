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

HOT void model_slide(const struct model *model, uint32_t *nodes, uint32_t *notes,
                     struct sliding slide)
{
    const struct fifteen_model *fifteen = fifteen_of(model);
    lanes tile = slide_tile(fifteen, nodes, slide);
    FOR_VIEWS (view, fifteen) {
        struct moved_pattern moved = slide_in_view(fifteen, nodes, view, tile, slide);
        set(notes, NOTE_COLUMN + view, moved.cells);
        set(notes, NOTE_WORD + view, moved.row);
    }
}

HOT void model_locate(const struct model *model, uint32_t *notes)
{
    FOR_VIEWS (view, fifteen_of(model)) {
        lanes column =
            gather_halves(fifteen_of(model)->tables.column, get(notes, NOTE_COLUMN + view));
        set(notes, NOTE_WORD + view, get(notes, NOTE_WORD + view) + column);
    }
}

/** Where the blank's code is in each of a view's entries. Each skips the other pattern's cells. */
HOT void find_codes(const struct fifteen_model *fifteen, const uint32_t *nodes, int view,
                    lanes shifts[2])
{
    lanes blank = cell_in_view(fifteen, view, blank_of(nodes));
    lanes second_before = bits_set(get(nodes, FIELD_CELLS) >> 16 * view & (lanes_bit(blank) - 1));
    shifts[0] = second_before * CODE_BITS;
    shifts[1] = (blank - second_before) * CODE_BITS;
}

HOT void keep_entry(uint32_t *nodes, int field, verdict is_second, lanes entry)
{
    set(nodes, field, choose(is_second, get(nodes, field), entry));
    set(nodes, field + 1, choose(is_second, entry, get(nodes, field + 1)));
}

HOT void read_entries(const struct fifteen_model *fifteen, uint32_t *nodes, const uint32_t *notes,
                      int entry_words)
{
    FOR_VIEWS (view, fifteen) {
        lanes word = get(notes, NOTE_WORD + view), entry = gather(fifteen->tables.words, word),
              shifts[2];
        verdict is_second = word_is_of_second(fifteen, word);
        keep_entry(nodes, FIELD_ENTRIES + 2 * view, is_second, entry);
        if (entry_words > 1)
            keep_entry(nodes, FIELD_SECOND_ENTRIES + 2 * view, is_second,
                       gather(fifteen->tables.words + 1, word));
        find_codes(fifteen, nodes, view, shifts);
        update_distance(nodes, view, is_second, entry >> choose(is_second, shifts[1], shifts[0]));
    }
}

/** The extra pairs that each pattern's residual, in the entries from `field` on, demands of the
 *  other; it may be below 0. A residual has the parity of the other distance. See residual_half. */
HOT void find_demands(const struct fifteen_model *fifteen, const uint32_t *nodes, int view,
                      int field, lanes demands[2])
{
    lanes shifts[2];
    find_codes(fifteen, nodes, view, shifts);
    for (int pattern = 0; pattern < 2; pattern++) {
        lanes entry = get(nodes, field + 2 * view + pattern);
        demands[pattern] = (entry >> BASE_SHIFT) + (entry >> shifts[pattern] & CODE_MASK) / 2 -
                           distance_of(nodes, view, !pattern) / 2;
    }
}

HOT lanes pair_if_above(lanes demand, uint32_t pairs)
{
    return only_if(is_less(lanes_of(pairs), demand), lanes_of(2));
}
