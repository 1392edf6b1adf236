// The layout of the residual tables. residuals_build.c fills them.
#include "tables/residuals.h"

#include "tables/slots.h"

bool residuals_number_sets(uint16_t column[CELL_SETS], struct error *error)
{
    struct grid grid = grid_of((struct shape){4, 4});
    for (int members = 7; members <= 8; members++) {
        struct slots *slots = slots_create(&grid, members, error);
        if (!slots)
            return false;
        for (uint32_t slot = 0, set = 0; slot < slots->count; slot++)
            if (slot == 0 || slots->list[slot].cells != slots->list[slot - 1].cells)
                column[slots->list[slot].cells] = set++;
        slots_destroy(slots);
    }
    return true;
}

static struct bit_address locate(const struct pattern_table *table, uint32_t cells, uint32_t rank,
                                 int blank)
{
    const uint16_t *column = table->index;
    return (struct bit_address){table->words + (size_t)rank * table->row_words + column[cells],
                                cells_before(~cells, blank) * CODE_BITS};
}

struct pattern_table residuals_table(const struct table_identity *identity, int pattern,
                                     const void *data, const uint16_t column[CELL_SETS])
{
    size_t first_word = pattern == 0 ? 0 : (size_t)rank_count(7) * PATTERN_SETS[0];
    return (struct pattern_table){.pattern = table_pattern(identity, pattern),
                                  .words = (const uint32_t *)data + first_word,
                                  .row_words = PATTERN_SETS[pattern],
                                  .index = column,
                                  .locate = locate};
}
