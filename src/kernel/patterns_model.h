// The nodes of any puzzle whose tables have two to four patterns, such as the 24-puzzle. A node
// holds no board: each pattern's cells and rank, in each view, say where every tile is.
#pragma once

#include "kernel/model.h"
#include "tables/partition.h"

enum { WIDE_PATTERNS = 4 };

// The fields of one view.
enum {
    VIEW_PATTERNS, // a word for each: its cells, and its distance above
    VIEW_RANKS = VIEW_PATTERNS + WIDE_PATTERNS, // a half for each
    VIEW_FIELDS = VIEW_RANKS + WIDE_PATTERNS / 2
};
enum { PATTERNS_FIELDS = FIRST_MODEL_FIELD + MOST_VIEWS * VIEW_FIELDS };

/** For each set of cells: a nibble for each cell, with the number of its region, and after the last
 *  nibble the set's first slot. */
enum { RECORD_WORDS = 4, FIRST_SLOT_SHIFT = 4 };

struct patterns_model {
    struct model model;
    struct partition partition;
    uint32_t distance_shift;
    uint32_t mirror_cell[2][16];

    // For each pattern.
    uint32_t first_word[16], row_words[16];
    uint32_t first_low[16]; // in `index`: what a set's two parts add to its record's place
    uint32_t first_reranking[16];

    uint32_t rank_stride[16]; // in `rerankings`

    const uint32_t *index;      // those parts, and the records
    const uint16_t *rerankings; // for each rank, as list_rerankings gives them
    uint32_t reach;             // the most members that a move passes
    struct pages index_pages, reranking_pages;
};

/** As partition_choose, but false too if the model cannot hold that partition. */
bool patterns_model_choose(struct shape shape, int blank, uint64_t memory,
                           struct table_identity *identity);
struct model *patterns_model_open(const struct table_identity *identity,
                                  const struct table_store *store, struct error *error);
