// Boards from text in any layout.
#pragma once

#include "input/record.h"
#include "input/statements.h"

struct reader;

/** Borrows the source and the options. */
struct reader *reader_open(struct source *source, const struct layout_options *options,
                           struct error *error);
enum record_outcome reader_next(struct reader *reader, struct record *record, struct error *error);
const struct text_layout *reader_layout(const struct reader *reader);
/** Complete once the records have ended. */
const struct statements *reader_statements(const struct reader *reader);
/** Takes NULL. */
void reader_close(struct reader *reader);
