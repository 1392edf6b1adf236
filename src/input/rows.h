// A file's rows, whichever way it is cut.
#pragma once

#include "input/json_rows.h"

/** Set `scan`, `cut` and, for JSON, `json.keys`; the rest starts as zeros. Close `json`. */
struct rows {
    struct scan *scan;
    char cut;
    struct json_rows json;
};

/** False at the end of the scan. */
bool rows_next(struct rows *rows, struct row *row);

/** A file's first rows. All layouts are tried on the same ones, so that their counts compare. */
struct sample {
    struct rows rows;
    int seen, data_rows;
};

bool sample_next(struct sample *sample, struct row *row);
