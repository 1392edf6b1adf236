#include "tables/fifteen.h"

#include "tables/residuals.h"

bool fifteen_choose(struct shape shape, int blank, uint64_t memory, struct table_identity *identity)
{
    return fifteen_identity(&residuals_form, shape, blank, memory, identity) ||
           fifteen_identity(&bits_form, shape, blank, memory, identity);
}

// As bits_locate, with one read in place of three, which the search keeps in the cache.
static struct bit_address locate_by_column(const struct pattern_table *table, uint32_t cells,
                                           uint32_t rank, int blank)
{
    const uint16_t *column = table->index;
    return bit_of_slot(table, rank, column[cells * FIFTEEN_CELLS + (uint32_t)blank]);
}

static bool index_bits(struct fifteen_tables *tables, struct error *error)
{
    size_t columns = (size_t)CELL_SETS * FIFTEEN_CELLS + 1;
    if (!bit_tables_lay_out(&tables->bits, &tables->file.identity, error) ||
        !pages_allocate(&tables->column_pages, columns * sizeof *tables->column, error))
        return false;
    bit_tables_attach(&tables->bits, tables->file.data);
    uint16_t *column = tables->column_pages.data;
    for (int pattern = 0; pattern < FIFTEEN_PATTERNS; pattern++) {
        tables->patterns[pattern] = tables->bits.patterns[pattern];
        const struct slots *slots = tables->patterns[pattern].index;
        for (uint32_t slot = 0; slot < slots->count; slot++)
            for (uint32_t left = slots->list[slot].region; left; left &= left - 1)
                column[slots->list[slot].cells * FIFTEEN_CELLS + cells_first(left)] = slot;
        tables->patterns[pattern].index = column;
        tables->patterns[pattern].locate = locate_by_column;
    }
    return true;
}

static bool index_residuals(struct fifteen_tables *tables, struct error *error)
{
    if (!pages_allocate(&tables->column_pages, (CELL_SETS + 1) * sizeof *tables->column, error) ||
        !residuals_number_sets(tables->column_pages.data, error))
        return false;
    for (int pattern = 0; pattern < FIFTEEN_PATTERNS; pattern++)
        tables->patterns[pattern] = residuals_table(&tables->file.identity, pattern,
                                                    tables->file.data, tables->column_pages.data);
    return true;
}

bool fifteen_tables_open(struct fifteen_tables *tables, const struct table_identity *identity,
                         const struct table_store *store, struct error *error)
{
    bool has_bits = table_form_of(identity) == &bits_form;
    *tables = (struct fifteen_tables){.form = has_bits ? FIFTEEN_BITS : FIFTEEN_RESIDUALS};
    if (!table_file_open(&tables->file, table_form_of(identity), identity, store, error) ||
        !(has_bits ? index_bits : index_residuals)(tables, error))
        return false;
    tables->words = tables->file.data;
    tables->column = tables->column_pages.data;
    for (int pattern = 0; pattern < FIFTEEN_PATTERNS; pattern++) {
        tables->first_word[pattern] = (uint32_t)(tables->patterns[pattern].words - tables->words);
        tables->row_words[pattern] = tables->patterns[pattern].row_words;
    }
    tables->views =
        frame_mirror(table_shape(identity), (int)identity->blank, &tables->mirror) ? MOST_VIEWS : 1;
    return true;
}

void fifteen_tables_close(struct fifteen_tables *tables)
{
    bit_tables_free(&tables->bits);
    pages_free(&tables->column_pages);
    table_file_close(&tables->file);
}
