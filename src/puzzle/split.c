#include "puzzle/split.h"

enum { WHOLE_PERCENT = 100 };

void splitter_init(struct splitter *splitter, struct shape shape, const struct board *goal)
{
    *splitter = (struct splitter){.cells = shape_cells(shape)};
    int blank = board_blank(goal);
    for (int symmetry = 0; symmetry < SYMMETRIES; symmetry++) {
        if (symmetry & SWAPS_AXES && shape.rows != shape.columns)
            continue;
        if (shape_image(shape, symmetry, blank) != blank)
            continue;
        for (int cell = 0; cell < splitter->cells; cell++) {
            int image = shape_image(shape, symmetry, cell);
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
