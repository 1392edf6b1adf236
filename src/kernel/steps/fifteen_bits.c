// The 4x4 model for tables of one bit an entry.
#include "kernel/steps/bits.h"
#include "kernel/steps/fifteen.h"

#define MODEL_NAME fifteen_bits
enum { MODEL_NOTES = FIFTEEN_NOTES, MODEL_PATH_FIELD = FIFTEEN_BITS_FIELDS };

HOT void model_slide_in_view(const struct model *model, uint32_t *nodes, uint32_t *notes, int view,
                             struct sliding slide)
{
    lanes cells = slide_pattern(model, nodes, notes, view, slide);
    set(notes, NOTE_COLUMN + view, cells * FIFTEEN_CELLS + in_view(view, slide.from));
}

HOT void model_locate(const struct model *model, uint32_t *notes, int view)
{
    locate_bit(notes, view, column_of(model, notes, view));
}

HOT void model_complete(const struct model *model, uint32_t *nodes, const uint32_t *notes, int view)
{
    (void)model;
    update_distance(nodes, view, moves_second(notes, view), get(notes, NOTE_BIT + view));
}

HOT lanes model_estimate(const struct model *model, const uint32_t *nodes, int view)
{
    (void)model;
    return distance_of(nodes, view, 0) + distance_of(nodes, view, 1);
}

#include "kernel/steps/stepper.h"
