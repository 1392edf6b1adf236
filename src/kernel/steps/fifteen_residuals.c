// The 4x4 model for tables with residuals. A node keeps the entry of each pattern in each view,
// since an entry serves every cell that the blank may go to while the pattern stands still.
//
// A solution spends each pattern's distance on that pattern, plus some pairs of extra moves. With
// no extra pair on one, it spends that one's residual or more on the other. The estimate adds the
// fewest pairs that meet these demands.
#include "kernel/steps/fifteen.h"
#include "tables/residuals.h"

#define MODEL_NAME fifteen_residuals
enum { MODEL_NOTES = FIFTEEN_NOTES, MODEL_PATH_FIELD = FIFTEEN_RESIDUALS_FIELDS };

HOT void model_slide_in_view(const struct model *model, uint32_t *nodes, uint32_t *notes, int view,
                             struct sliding slide)
{
    set(notes, NOTE_COLUMN + view, slide_pattern(model, nodes, notes, view, slide));
}

HOT void model_locate(const struct model *model, uint32_t *notes, int view)
{
    set(notes, NOTE_WORD + view, get(notes, NOTE_WORD + view) + column_of(model, notes, view));
}

HOT void model_read(const struct model *model, uint32_t *nodes, const uint32_t *notes, int view)
{
    lane_mask is_second = moves_second(notes, view);
    lanes entry = gather(model->entries, get(notes, NOTE_WORD + view));
    int first = FIELD_ENTRIES + 2 * view, second = first + 1;
    set(nodes, first, choose(is_second, get(nodes, first), entry));
    set(nodes, second, choose(is_second, entry, get(nodes, second)));
}

/** The blank's code in a pattern's entry, in the lowest bits. An entry skips the
 *  cells of its own pattern. */
HOT lanes code_of(const uint32_t *nodes, int view, int pattern)
{
    lanes blank = in_view(view, blank_of(nodes));
    lanes second_before = bits_set(get(nodes, FIELD_CELLS) >> 16 * view & (lanes_bit(blank) - 1));
    lanes place = pattern ? blank - second_before : second_before;
    return shift_right(get(nodes, FIELD_ENTRIES + 2 * view + pattern), place * CODE_BITS);
}

HOT void model_complete(const struct model *model, uint32_t *nodes, const uint32_t *notes, int view)
{
    (void)model;
    lane_mask is_second = moves_second(notes, view);
    lanes code = choose(is_second, code_of(nodes, view, 1), code_of(nodes, view, 0));
    update_distance(nodes, view, is_second, code);
}

/** The extra pairs that each pattern's residual demands of the
 *  other; it may be below 0. A residual has the parity of the other distance. See residual_half. */
HOT void find_demands(const uint32_t *nodes, int view, lanes demands[2])
{
    for (int pattern = 0; pattern < 2; pattern++)
        demands[pattern] = (get(nodes, FIELD_ENTRIES + 2 * view + pattern) >> BASE_SHIFT) +
                           (code_of(nodes, view, pattern) & CODE_MASK) / 2 -
                           distance_of(nodes, view, !pattern) / 2;
}

HOT lanes pair_if_above(lanes demand, uint32_t pairs)
{
    return only_if(is_less(lanes_of(pairs), demand), lanes_of(2));
}

// One pair is needed if either pattern demands any, and two only if both demand more than one.
HOT lanes model_estimate(const struct model *model, const uint32_t *nodes, int view)
{
    (void)model;
    lanes demands[2];
    find_demands(nodes, view, demands);
    lanes extra = pair_if_above(larger(demands[0], demands[1]), 0) +
                  pair_if_above(smaller(demands[0], demands[1]), 1);
    return distance_of(nodes, view, 0) + distance_of(nodes, view, 1) + extra;
}

#include "kernel/steps/stepper.h"
