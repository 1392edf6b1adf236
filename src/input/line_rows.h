// A row is a line of text or a JSON record, cut into fields. This reads the lines.
#pragma once

#include "input/names.h"
#include "input/source.h"

/** The ways to cut a row; apart from these three, the character between its fields. */
enum { CUT_NONE = 0, CUT_WORDS = 'w', CUT_JSON = '{' };

enum row_kind {
    ROW_DATA,
    ROW_EMPTY,   // no word at all: a blank line, a rule, a code fence
    ROW_COMMENT, // its fields are those after the comment sign
    ROW_GOAL,    // starts like "Goal:"
    ROW_BROKEN,  // not valid JSON; `fault` says why
};

/** Borrows from the text and from its reader, until the next row. */
struct row {
    enum row_kind kind;
    uint64_t line;
    struct span text;
    struct span code; // what stood before a list, as in "boards = [", and is no part of the text
    int count;
    int numbers; // fields that start with a digit
    struct span fields[MAX_FIELDS];
    bool quoted[MAX_FIELDS]; // "" in the field stands for "
    char fault[160];
};

/** Empty where the row has no such field. */
static inline struct span row_field(const struct row *row, int field)
{
    return field >= 0 && field < row->count ? row->fields[field] : SPAN_EMPTY;
}

/** Reads a line, or several if a quoted field spans them. False at the end of the scan. */
bool line_rows_next(struct scan *scan, char cut, struct row *row);

/** The text of a comment after its sign; any other line as it is. */
struct span row_without_comment_sign(struct span line);

/** A file's first rows. All layouts are tried on the same ones, so that their counts compare. */
struct sample {
    int rows, data_rows;
};

bool sample_takes(struct sample *sample, const struct row *row);
