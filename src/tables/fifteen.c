#include "tables/fifteen.h"

#include "tables/residuals.h"

static const struct shape SHAPE = {4, 4};
enum { UPPER_ROWS = 0x00FF, LOWER_ROWS = 0xFF00 };

static struct table_identity identity_of(enum fifteen_form form, int blank)
{
    struct table_identity identity =
        table_identity_of(form == FIFTEEN_BITS ? &bits_form : &residuals_form, SHAPE, blank);
    identity.setting = form == FIFTEEN_TWO_RESIDUALS;
    identity.pattern_count = FIFTEEN_PATTERNS;
    identity.homes[0] = UPPER_ROWS & ~cell_bit(blank);
    identity.homes[1] = LOWER_ROWS;
    return identity;
}

// Whoever allows 5G for tables has seldom the 13 GB that building the largest takes.
static uint64_t cost_of(enum fifteen_form form, const struct table_identity *identity)
{
    const struct table_form *kind = table_form_of(identity);
    return (form == FIFTEEN_TWO_RESIDUALS ? kind->bytes_to_build : kind->bytes)(identity);
}

enum fifteen_form fifteen_form_within(uint64_t memory)
{
    enum fifteen_form form = FIFTEEN_TWO_RESIDUALS;
    for (; form != FIFTEEN_NONE; form--) {
        struct table_identity identity = identity_of(form, 0);
        if (cost_of(form, &identity) <= memory)
            break;
    }
    return form;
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
    }
    return true;
}

static bool index_residuals(struct fifteen_tables *tables, struct error *error)
{
    if (!pages_allocate(&tables->column_pages, (CELL_SETS + 1) * sizeof *tables->column, error) ||
        !residuals_number_sets(&tables->file.identity, tables->column_pages.data, error))
        return false;
    for (int pattern = 0; pattern < FIFTEEN_PATTERNS; pattern++)
        tables->patterns[pattern] = residuals_table(&tables->file.identity, pattern,
                                                    tables->file.data, tables->column_pages.data);
    return true;
}

bool fifteen_tables_open(struct fifteen_tables *tables, enum fifteen_form form, int blank,
                         const struct table_store *store, struct error *error)
{
    struct table_identity identity = identity_of(form, blank);
    *tables = (struct fifteen_tables){.form = form};
    if (!table_file_open(&tables->file, &identity, store, error) ||
        !(form == FIFTEEN_BITS ? index_bits : index_residuals)(tables, error))
        return false;
    tables->words = tables->file.data;
    tables->column = tables->column_pages.data;
    for (int pattern = 0; pattern < FIFTEEN_PATTERNS; pattern++) {
        tables->first_word[pattern] = (uint32_t)(tables->patterns[pattern].words - tables->words);
        tables->row_words[pattern] = tables->patterns[pattern].row_words;
    }
    tables->has_mirror = frame_mirror(SHAPE, blank, &tables->mirror);
    return true;
}

void fifteen_tables_close(struct fifteen_tables *tables)
{
    bit_tables_free(&tables->bits);
    pages_free(&tables->column_pages);
    table_file_close(&tables->file);
}

void fifteen_sound(const struct fifteen_tables *tables, const struct board *board,
                   struct sounding soundings[FIFTEEN_VIEWS * FIFTEEN_PATTERNS])
{
    const struct board views[FIFTEEN_VIEWS] = {*board, frame_board(&tables->mirror, board)};
    for (int i = 0; i < FIFTEEN_VIEWS * FIFTEEN_PATTERNS; i++) {
        const struct pattern_table *table = &tables->patterns[i % FIFTEEN_PATTERNS];
        soundings[i].table = table;
        soundings[i].placement = pattern_place(&table->pattern, &views[i / FIFTEEN_PATTERNS]);
    }
    walk_downhill(soundings, FIFTEEN_VIEWS * FIFTEEN_PATTERNS);
}
