// The 7-8 tables of the wide 4x4 search.
#pragma once

#include "tables/partition.h"
#include "tables/seven_eight.h"

enum fifteen_form {
    FIFTEEN_BITS,      // see bits.h; 196 MB
    FIFTEEN_RESIDUALS, // see residuals.h; 2.3 GB
};

/** The best tables that fit in `memory` bytes. False if none do, or the shape is not 4x4. */
bool fifteen_choose(struct shape shape, int blank, uint64_t memory,
                    struct table_identity *identity);

/** A placement's row begins at words[first_word[pattern] + rank * row_words[pattern]].
 *  FIFTEEN_BITS:      its bit is number `column[cells * 16 + blank]` of the row, lowest first.
 *  With residuals: its entry begins at word number `column[cells]` of the row. */
struct fifteen_tables {
    enum fifteen_form form;
    const uint32_t *words;
    uint32_t first_word[FIFTEEN_PATTERNS], row_words[FIFTEEN_PATTERNS];
    const uint16_t *column; // of both patterns; any of its entries may be read as 32 bits

    int views;           // 1 with the goal's blank on an edge; `mirror` then changes nothing
    struct frame mirror; // view 1 of a board

    struct pattern_table patterns[FIFTEEN_PATTERNS];
    struct table_file file;
    struct pages column_pages;
    struct bit_tables bits; // of FIFTEEN_BITS
};

/** Takes what fifteen_choose gave. */
bool fifteen_tables_open(struct fifteen_tables *tables, const struct table_identity *identity,
                         const struct table_store *store, struct error *error);
/** Takes tables that are all zeros, or that failed to open. */
void fifteen_tables_close(struct fifteen_tables *tables);
