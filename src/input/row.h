// A line of text or a JSON record, cut into fields.
#pragma once

#include "input/names.h"

/** The ways to cut a row; apart from these three, the character between its fields. */
enum { CUT_NONE = 0, CUT_WORDS = ' ', CUT_JSON = '{' };

enum row_kind {
    ROW_DATA,
    ROW_EMPTY,   // no word at all: a blank line, a rule, a code fence
    ROW_COMMENT, // its fields are those after the comment sign
    ROW_GOAL,    // starts like "Goal:"
    ROW_BROKEN,  // not valid JSON; the one field says why
};

/** Borrows from the text and from its reader, until the next row. */
struct row {
    enum row_kind kind;
    uint64_t line;
    struct span text;
    int count;
    int numbers; // fields that start with a digit
    struct span fields[MAX_FIELDS];
    bool quoted[MAX_FIELDS]; // "" in the field stands for "
};

/** Empty where the row has no such field. */
static inline struct span row_field(const struct row *row, int field)
{
    return field >= 0 && field < row->count ? row->fields[field] : SPAN_EMPTY;
}
