#include "tables/grid.h"

struct grid grid_of(struct shape shape)
{
    struct grid grid = {.shape = shape};
    for (int cell = 0; cell < shape_cells(shape); cell++) {
        int row = cell / shape.columns, column = cell % shape.columns;
        grid.row[cell] = row;
        grid.column[cell] = column;
        grid.all |= cell_bit(cell);
        grid.first_column |= column == 0 ? cell_bit(cell) : 0;
        grid.last_column |= column == shape.columns - 1 ? cell_bit(cell) : 0;
        grid.dark |= (row + column) % 2 ? cell_bit(cell) : 0;
    }
    return grid;
}
