// The 4x4 model for tables with residuals. A node keeps the entry of each pattern in each view,
// since an entry serves every cell that the blank may go to while the pattern stands still.
#include "kernel/steps/fifteen.h"
#include "tables/residuals.h"

#define MODEL_NAME fifteen_residuals
enum { MODEL_NOTES = FIFTEEN_NOTES };
enum { MODEL_PATH_FIELD = FIFTEEN_RESIDUALS_FIELDS };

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

/** Both of a view's entries, shifted to the blank's code. Each skips the other pattern's cells. */
HOT void read_codes(const struct fifteen_model *fifteen, const uint32_t *nodes, int view,
                    lanes code[2])
{
    lanes blank = cell_in_view(fifteen, view, blank_of(nodes));
    lanes second_before = bits_set(get(nodes, FIELD_CELLS) >> 16 * view & (lanes_bit(blank) - 1));
    code[0] = get(nodes, FIELD_ENTRIES + 2 * view) >> second_before * CODE_BITS;
    code[1] = get(nodes, FIELD_ENTRIES + 2 * view + 1) >> (blank - second_before) * CODE_BITS;
}

HOT void model_read(const struct model *model, uint32_t *nodes, const uint32_t *notes)
{
    const struct fifteen_model *fifteen = fifteen_of(model);
    FOR_VIEWS (view, fifteen) {
        int first = FIELD_ENTRIES + 2 * view;
        lanes word = get(notes, NOTE_WORD + view), entry = gather(fifteen->tables.words, word);
        verdict is_second = word_is_of_second(fifteen, word);
        set(nodes, first, choose(is_second, get(nodes, first), entry));
        set(nodes, first + 1, choose(is_second, entry, get(nodes, first + 1)));
        lanes code[2];
        read_codes(fifteen, nodes, view, code);
        update_distance(nodes, view, is_second, choose(is_second, code[1], code[0]));
    }
}

// As residual_half.
HOT lanes half_residual(lanes entry, lanes code)
{
    return (entry >> BASE_SHIFT) + (code & CODE_MASK) / 2;
}

// A solution spends each pattern's distance plus an even number of moves on that pattern. If it
// spends no more than the distance on one, it spends that one's residual or more on the other. So 2
// may be added if either residual exceeds the other distance, and 4 only if both do by more than 2.
// A residual has the parity of the other distance, so their halves can be compared.
HOT lanes model_estimate(const struct model *model, const uint32_t *nodes)
{
    lanes estimate = lanes_of(0);
    FOR_VIEWS (view, fifteen_of(model)) {
        lanes code[2], first = distance_of(nodes, view, 0), second = distance_of(nodes, view, 1);
        read_codes(fifteen_of(model), nodes, view, code);
        lanes first_over =
            half_residual(get(nodes, FIELD_ENTRIES + 2 * view), code[0]) - second / 2;
        lanes second_over =
            half_residual(get(nodes, FIELD_ENTRIES + 2 * view + 1), code[1]) - first / 2;
        lanes one = only_if(is_less(lanes_of(0), larger(first_over, second_over)), lanes_of(2));
        lanes both = only_if(is_less(lanes_of(1), smaller(first_over, second_over)), lanes_of(2));
        estimate = larger(estimate, first + second + one + both);
    }
    return estimate;
}

HOT lanes model_moves_within(const struct model *model, const uint32_t *nodes, lanes allowance)
{
    return all_moves_if_within(model_estimate(model, nodes), allowance);
}

#include "kernel/steps/stepper.h"
