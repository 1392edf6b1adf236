#include "puzzle/split.h"

enum { FLIP_ROWS = 1, FLIP_COLUMNS = 2, TRANSPOSE = 4, WHOLE_PERCENT = 100 };

static int image_of_cell(struct shape shape, int symmetry, int cell)
{
    int row = cell / shape.columns, column = cell % shape.columns;
    if (symmetry & FLIP_ROWS)
        row = shape.rows - 1 - row;
    if (symmetry & FLIP_COLUMNS)
        column = shape.columns - 1 - column;
    return symmetry & TRANSPOSE ? column * shape.columns + row : row * shape.columns + column;
}

void splitter_init(struct splitter *splitter, struct shape shape, const struct board *goal)
{
    *splitter = (struct splitter){.cells = shape_cells(shape)};
    int blank = board_blank(goal);
    int symmetries = shape.rows == shape.columns ? RECTANGLE_SYMMETRIES : TRANSPOSE;
    for (int symmetry = 0; symmetry < symmetries; symmetry++) {
        if (image_of_cell(shape, symmetry, blank) != blank)
            continue;
        for (int cell = 0; cell < splitter->cells; cell++) {
            int image = image_of_cell(shape, symmetry, cell);
            splitter->images[splitter->count].cell[cell] = (uint8_t)image;
            splitter->images[splitter->count].tile[goal->tiles[cell]] = goal->tiles[image];
        }
        splitter->count++;
    }
}

int splitter_part(const struct splitter *splitter, const int *percents, int parts,
                  const struct board *board)
{
    uint64_t least = UINT64_MAX;
    for (int i = 0; i < splitter->count; i++) {
        uint8_t image[MAX_CELLS];
        for (int cell = 0; cell < splitter->cells; cell++)
            image[splitter->images[i].cell[cell]] = splitter->images[i].tile[board->tiles[cell]];
        uint64_t hash = hash_bytes(0, image, (size_t)splitter->cells);
        least = hash < least ? hash : least;
    }
    int percentile = (int)(hash_mix(least) % WHOLE_PERCENT), part = 0;
    for (; part < parts - 1 && percentile >= percents[part]; part++)
        percentile -= percents[part];
    return part;
}
