#include "input/rows.h"

enum { SAMPLE_DATA_ROWS = 300, SAMPLE_ROWS = 20000 };

bool rows_next(struct rows *rows, struct row *row)
{
    return rows->cut == CUT_JSON ? json_rows_next(&rows->json, rows->scan, row)
                                 : line_rows_next(rows->scan, rows->cut, row);
}

bool sample_next(struct sample *sample, struct row *row)
{
    if (sample->data_rows == SAMPLE_DATA_ROWS || sample->seen++ == SAMPLE_ROWS ||
        !rows_next(&sample->rows, row))
        return false;
    sample->data_rows += row->kind == ROW_DATA;
    return row->text.size <= MAX_LINE_BYTES;
}
