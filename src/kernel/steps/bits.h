// What the models share whose tables have one bit an entry.
#pragma once

#include "kernel/steps/rows.h"
#include "tables/bits.h"

/** Finds the bit of a slot in the row of NOTE_WORD. */
HOT void locate_bit(uint32_t *notes, int view, lanes slot)
{
    set(notes, NOTE_WORD + view, get(notes, NOTE_WORD + view) + slot / SLOTS_PER_WORD);
    set(notes, NOTE_BIT + view, slot % SLOTS_PER_WORD);
}

HOT void model_read(const struct model *model, const uint32_t *nodes, uint32_t *notes, int view)
{
    (void)nodes;
    lanes word = gather(model->entries, get(notes, NOTE_WORD + view));
    set(notes, NOTE_BIT + view, shift_right(word, get(notes, NOTE_BIT + view)));
}
