// The nodes of the 15-puzzle. Each is seen in two views, itself and its mirror image, and in each
// view as two patterns: tiles 1-7 and tiles 8-15.
#pragma once

#include "kernel/model.h"
#include "tables/fifteen.h"

enum {
    FIELD_BOARD = FIRST_MODEL_FIELD,        // two words, a nibble a cell: its tile's home
    FIELD_RANKS = FIELD_BOARD + 2,          // for each view: a half for each pattern
    FIELD_CELLS = FIELD_RANKS + MOST_VIEWS, // a half for each view: those of pattern 1
    FIELD_DISTANCES,                        // a byte for each [view][pattern]
    FIELD_ENTRIES,                          // with residuals, a word for each [view][pattern]
    FIFTEEN_BITS_FIELDS = FIELD_ENTRIES,
    FIFTEEN_RESIDUALS_FIELDS = FIELD_ENTRIES + MOST_VIEWS * FIFTEEN_PATTERNS
};

struct fifteen_model {
    struct model model;
    struct fifteen_tables tables;
    uint32_t rank_weight[FIFTEEN_CELLS]; // of the tile with each home, in its pattern's half
};

/** Takes what fifteen_choose gave. */
struct model *fifteen_model_open(const struct table_identity *identity,
                                 const struct table_store *store, struct error *error);
