// The 4x4 model for tables of one bit an entry: the larger of the two views' sums.
#include "kernel/steps/fifteen.h"

#define MODEL_NAME fifteen_bits
enum { NOTE_BIT = FIFTEEN_NOTES, MODEL_NOTES = NOTE_BIT + FIFTEEN_VIEWS };
enum { MODEL_PATH_FIELD = FIFTEEN_BITS_FIELDS };

HOT void model_slide(const struct model *model, uint32_t *nodes, uint32_t *notes,
                     struct sliding slide)
{
    const struct fifteen_model *fifteen = fifteen_of(model);
    lanes tile = slide_tile(fifteen, nodes, slide);
    FOR_VIEWS (view, fifteen) {
        struct moved_pattern moved = slide_in_view(fifteen, nodes, view, tile, slide);
        set(notes, NOTE_COLUMN + view, moved.cells * FIFTEEN_CELLS + moved.blank);
        set(notes, NOTE_WORD + view, moved.row);
    }
}

HOT void model_locate(const struct model *model, uint32_t *notes)
{
    FOR_VIEWS (view, fifteen_of(model)) {
        lanes column =
            gather_halves(fifteen_of(model)->tables.column, get(notes, NOTE_COLUMN + view));
        set(notes, NOTE_WORD + view, get(notes, NOTE_WORD + view) + column / 32);
        set(notes, NOTE_BIT + view, column % 32);
    }
}

HOT void model_read(const struct model *model, uint32_t *nodes, const uint32_t *notes)
{
    const struct fifteen_model *fifteen = fifteen_of(model);
    FOR_VIEWS (view, fifteen) {
        lanes word = get(notes, NOTE_WORD + view);
        lanes bit = gather(fifteen->tables.words, word) >> get(notes, NOTE_BIT + view);
        update_distance(nodes, view, word_is_of_second(fifteen, word), bit);
    }
}

HOT lanes model_estimate(const struct model *model, const uint32_t *nodes)
{
    lanes estimate = lanes_of(0);
    FOR_VIEWS (view, fifteen_of(model))
        estimate = larger(estimate, distance_of(nodes, view, 0) + distance_of(nodes, view, 1));
    return estimate;
}

#include "kernel/steps/stepper.h"
