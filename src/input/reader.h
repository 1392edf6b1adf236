// Boards from text in any layout.
#pragma once

#include "input/grids.h"
#include "input/json_rows.h"
#include "input/record.h"
#include "input/statements.h"

/** Starts as all zeros. */
struct reader {
    struct source *source;
    const struct layout_options *options;
    struct text_layout layout;
    struct rows rows;
    struct partial_grid partial;
    struct board_rules rules;
    struct statement_parser parser; // its statements are complete once the records have ended
    bool has_board, follows_gap;
    char id[MAX_ID_BYTES];
};

/** Borrows the source and the options. */
bool reader_open(struct reader *reader, struct source *source, const struct layout_options *options,
                 struct error *error);
enum record_outcome reader_next(struct reader *reader, struct record *record, struct error *error);
void reader_close(struct reader *reader);
