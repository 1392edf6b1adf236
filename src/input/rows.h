// Cuts text into rows, and rows into fields, in one of the ways that files do.
#pragma once

#include "base/bytes.h"
#include "input/names.h"
#include "input/source.h"

/** The ways to cut a row; apart from these three, the character between its fields. */
enum { CUT_NONE = 0, CUT_WORDS = ' ', CUT_JSON = '{' };

enum row_kind {
    ROW_DATA,
    ROW_EMPTY,   // no word at all: a blank line, a rule, a code fence
    ROW_COMMENT, // its fields are those after the comment sign
    ROW_GOAL,    // starts like "Goal:"
    ROW_BROKEN,  // not valid JSON; the one field says why
};

/** Borrows from the text and from its `struct rows`, until the next row. */
struct row {
    enum row_kind kind;
    uint64_t line;
    struct span text;
    int count;
    int numbers; // fields that start with a digit
    struct span fields[MAX_FIELDS];
    bool quoted[MAX_FIELDS]; // "" in the field stands for "
};

/** Set `scan`, `cut` and, for JSON, `keys`; the rest starts as zeros. */
struct rows {
    struct scan *scan;
    char cut;

    struct header *keys;            // grows: field i holds the value of key i
    struct json_t *document, *list; // an object that wraps a list of records, and that list
    size_t next_in_list;
    uint64_t document_line;
    bool in_list; // inside a list of boards that spans the file
    struct bytes values;
};

/** False at the end of the scan. */
bool rows_next(struct rows *rows, struct row *row);
/** The same for a cut other than JSON, into a row with no fields yet. */
bool line_rows_next(struct rows *rows, struct row *row);
void rows_close(struct rows *rows);

/** A file's first rows. All readings are tried on the same ones, so that their counts compare. */
struct sample {
    struct rows rows;
    int seen, data_rows;
};

bool sample_next(struct sample *sample, struct row *row);

/** Empty where the row has no such field. */
static inline struct span row_field(const struct row *row, int field)
{
    return field >= 0 && field < row->count ? row->fields[field] : SPAN_EMPTY;
}

/** The text of a comment after its sign; any other line as it is. */
struct span row_without_comment_sign(struct span line);
