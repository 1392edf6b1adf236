#include "kernel/fifteen_model.h"

#include <stdlib.h>

DECLARE_STEPPERS(fifteen_bits);
DECLARE_STEPPERS(fifteen_residuals);

static bool place_one(const struct fifteen_model *fifteen, const struct board *board,
                      struct node node)
{
    const struct fifteen_tables *tables = &fifteen->tables;
    struct lookup lookups[MOST_VIEWS * FIFTEEN_PATTERNS];
    if (!look_up_views(tables->patterns, FIFTEEN_PATTERNS, &tables->mirror, fifteen->model.views,
                       board, lookups))
        return false;
    for (int cell = 0; cell < FIFTEEN_CELLS; cell++) {
        int tile = board->tiles[cell];
        uint32_t home = tile == BLANK ? 0 : tile - (tile <= fifteen->model.rules.frame.blank);
        *node_field(node, FIELD_BOARD + cell / 8) |= home << cell % 8 * 4;
    }
    for (int i = 0; i < fifteen->model.views * FIFTEEN_PATTERNS; i++) {
        int view = i / FIFTEEN_PATTERNS, pattern = i % FIFTEEN_PATTERNS;
        const struct placement *at = &lookups[i].placement;
        *node_field(node, FIELD_RANKS + view) |= at->rank << 16 * pattern;
        *node_field(node, FIELD_CELLS) |= pattern ? at->cells << 16 * view : 0;
        *node_field(node, FIELD_DISTANCES) |= (uint32_t)lookups[i].distance << 8 * i;
        const struct pattern_table *table = lookups[i].table;
        if (tables->form == FIFTEEN_RESIDUALS)
            *node_field(node, FIELD_ENTRIES + i) =
                *table->locate(table, at->cells, at->rank, at->blank).word;
    }
    return true;
}

static bool place(const struct model *model, const struct board *boards, int count, uint32_t *block)
{
    for (int lane = 0; lane < count; lane++)
        if (!place_one((const struct fifteen_model *)model, &boards[lane],
                       node_in_block(block, lane)))
            return false;
    return true;
}

static void weigh_tiles(struct fifteen_model *fifteen)
{
    for (int number = 0; number < FIFTEEN_PATTERNS; number++) {
        const struct pattern *pattern = &fifteen->tables.patterns[number].pattern;
        for (int member = 1; member <= pattern->members; member++)
            fifteen->rank_weight[pattern->home_of[member]] = RANK_WEIGHT[member] << 16 * number;
    }
}

static void close_model(struct model *model)
{
    fifteen_tables_close(&((struct fifteen_model *)model)->tables);
    free(model);
}

struct model *fifteen_model_open(const struct table_identity *identity,
                                 const struct table_store *store, struct error *error)
{
    static const struct model models[] = {
        [FIFTEEN_BITS] = {.path_field = FIFTEEN_BITS_FIELDS, .steppers = STEPPERS(fifteen_bits)},
        [FIFTEEN_RESIDUALS] = {.path_field = FIFTEEN_RESIDUALS_FIELDS,
                               .steppers = STEPPERS(fifteen_residuals)},
    };
    struct fifteen_model *fifteen = calloc(1, sizeof *fifteen);
    if (!fifteen) {
        (void)error_no_memory(error);
        return NULL;
    }
    struct model *model = &fifteen->model;
    if (!fifteen_tables_open(&fifteen->tables, identity, store, error)) {
        close_model(model);
        return NULL;
    }
    *model = models[fifteen->tables.form];
    model->tables = fifteen->tables.file.name;
    model->longest = FIFTEEN_LONGEST;
    model->place = place;
    model->close = close_model;
    model->entries = fifteen->tables.words;
    model->views = fifteen->tables.views;
    weigh_tiles(fifteen);
    return model;
}
