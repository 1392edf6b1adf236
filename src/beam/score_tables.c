#include "beam/score_tables.h"

#include <stdlib.h>

static const struct offset MOVE_STEPS[MOVE_COUNT] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};
static const struct offset AROUND[TARGET_NEIGHBOURS] = {{-1, -1}, {0, -1}, {1, -1}, {-1, 0},
                                                        {1, 0},   {-1, 1}, {0, 1},  {1, 1}};

static struct offset minus(struct offset offset, struct offset other)
{
    return (struct offset){offset.right - other.right, offset.down - other.down};
}

static struct offset plus(struct offset offset, struct offset other)
{
    return (struct offset){offset.right + other.right, offset.down + other.down};
}

static int cut(int steps)
{
    return steps < -LONGEST_WAY ? -LONGEST_WAY : steps > LONGEST_WAY ? LONGEST_WAY : steps;
}

static struct offset cut_way(struct offset way)
{
    return (struct offset){cut(way.right), cut(way.down)};
}

static int class_of(struct offset way)
{
    return (cut(way.down) + LONGEST_WAY) * WAYS + cut(way.right) + LONGEST_WAY;
}

static int way_number(struct shape shape, struct offset way)
{
    return (way.down + shape.rows - 1) * (2 * shape.columns - 1) + way.right + shape.columns - 1;
}

static uint8_t cell_at(struct shape shape, int cell, struct offset offset)
{
    int row = cell / shape.columns + offset.down, column = cell % shape.columns + offset.right;
    bool is_on_board = row >= 0 && row < shape.rows && column >= 0 && column < shape.columns;
    return (uint8_t)(is_on_board ? row * shape.columns + column : nowhere(shape));
}

/** From the blank to one of the cells around it and the tile that slides. */
static struct offset board_neighbour(int move, int at)
{
    static const struct offset of_move_right[BOARD_NEIGHBOURS] = {
        {-1, -1}, {0, -1}, {1, -1}, {2, -1}, {-1, 0}, {2, 0}, {-1, 1}, {0, 1}, {1, 1}, {2, 1}};
    struct offset step = MOVE_STEPS[move], offset = of_move_right[at];
    return (struct offset){offset.right * step.right + offset.down * step.down,
                           offset.right * step.down + offset.down * step.right};
}

static struct slide slide_of(struct shape shape, int blank, int move)
{
    int from = cell_at(shape, blank, MOVE_STEPS[move]), columns = shape.columns;
    bool in_rows = MOVE_STEPS[move].down != 0;
    struct slide slide = {
        .from = (uint8_t)from,
        .left_line = (uint8_t)(in_rows ? from / columns : shape.rows + from % columns),
        .entered_line = (uint8_t)(in_rows ? blank / columns : shape.rows + blank % columns),
        .length = (uint8_t)(in_rows ? columns : shape.rows)};
    for (int at = 0; at < BOARD_NEIGHBOURS; at++)
        slide.neighbours[at] = cell_at(shape, blank, board_neighbour(move, at));
    int own = in_rows ? blank % columns : blank / columns, stride = in_rows ? 1 : columns;
    for (int at = 0; at < slide.length - 1; at++) {
        int apart = at - own + (at >= own);
        slide.others[at].left = (uint8_t)(from + apart * stride);
        slide.others[at].entered = (uint8_t)(blank + apart * stride);
        slide.others[at].side = apart < 0 ? BEFORE : AFTER;
    }
    return slide;
}

static void tabulate_cells(struct score_tables *tables)
{
    struct shape shape = tables->shape;
    for (int cell = 0; cell < shape_cells(shape); cell++) {
        for (int move = 0; move < MOVE_COUNT; move++)
            if (shape_neighbour(shape, cell, move) != NO_CELL) {
                tables->moves[cell] |= 1 << move;
                tables->slides[cell][move] = slide_of(shape, cell, move);
            }
        for (int at = 0; at < TARGET_NEIGHBOURS; at++)
            tables->target_neighbours[cell][at] = cell_at(shape, cell, AROUND[at]);
        for (int tile = 0; tile < shape_cells(shape); tile++) {
            struct offset way = offset_between(shape, cell, tile);
            tables->placements[tile][cell] = (struct placement){
                hash_add((uint64_t)tile, (uint64_t)cell), (uint16_t)way_number(shape, way),
                (uint8_t)class_of(way), (uint8_t)shape_distance(shape, cell, tile)};
        }
    }
}

static void tabulate_conflicts(struct score_tables *tables, int tile, int other)
{
    struct shape shape = tables->shape;
    struct offset home = offset_between(shape, 0, tile), its = offset_between(shape, 0, other);
    struct conflicts *lines = tables->conflicts[tile];
    for (int row = 0; row < shape.rows && home.right != its.right; row++)
        lines[row].with[its.right > home.right ? BEFORE : AFTER][other] =
            (int16_t)conflict_term(&tables->weights, abs(home.down - row) + abs(its.down - row));
    for (int column = 0; column < shape.columns && home.down != its.down; column++)
        lines[shape.rows + column].with[its.down > home.down ? BEFORE : AFTER][other] =
            (int16_t)conflict_term(&tables->weights,
                                   abs(home.right - column) + abs(its.right - column));
}

/** The tile has the way `before` to go, and a neighbour `way`. The tile goes against the move. */
static void tabulate_pair(const struct weights *weights, int move, struct offset before,
                          struct offset way, struct pair_changes *changes)
{
    struct offset step = MOVE_STEPS[move], after = cut_way(plus(before, step));
    int class = class_of(way);
    before = cut_way(before);
    for (int at = 0; at < BOARD_NEIGHBOURS; at++) {
        struct offset from_blank = board_neighbour(move, at), from_tile = minus(from_blank, step);
        changes->on_board[at][class] = (int16_t)(board_pair_term(weights, from_blank, after, way) -
                                                 board_pair_term(weights, from_tile, before, way) +
                                                 blank_pair_term(weights, from_tile, way) -
                                                 blank_pair_term(weights, from_blank, way));
    }
    for (int at = 0; at < TARGET_NEIGHBOURS; at++)
        changes->in_target[at][class] =
            (int16_t)(target_pair_term(weights, AROUND[at], after, way) -
                      target_pair_term(weights, AROUND[at], before, way));
}

static void tabulate_slide(struct score_tables *tables, int move, struct offset before)
{
    struct shape shape = tables->shape;
    struct pair_changes *changes = &tables->pair_changes[way_number(shape, before)][move];
    struct offset most = cut_way((struct offset){shape.columns - 1, shape.rows - 1});
    for (int down = -most.down; down <= most.down; down++)
        for (int right = -most.right; right <= most.right; right++)
            tabulate_pair(&tables->weights, move, before, (struct offset){right, down}, changes);
    // The tile is beside the blank before and after. Any neighbour's row can carry that change.
    struct offset step = MOVE_STEPS[move];
    int own = blank_pair_term(&tables->weights, MOVE_STEPS[move_opposite(move)],
                              cut_way(plus(before, step))) -
              blank_pair_term(&tables->weights, step, cut_way(before));
    for (int class = 0; class < CLASSES; class ++)
        changes->on_board[0][class] = (int16_t)(changes->on_board[0][class] + own);
}

struct score_tables *score_tables_create(struct shape shape, const struct weights *weights)
{
    struct score_tables *tables = calloc(1, sizeof *tables);
    if (!tables)
        return NULL;
    int cells = shape_cells(shape), ways = (2 * shape.rows - 1) * (2 * shape.columns - 1);
    tables->shape = shape;
    tables->weights = *weights;
    tables->conflicts = calloc((size_t)cells, sizeof *tables->conflicts);
    tables->pair_changes = calloc((size_t)ways, sizeof *tables->pair_changes);
    if (!tables->conflicts || !tables->pair_changes) {
        score_tables_destroy(tables);
        return NULL;
    }
    tabulate_cells(tables);
    for (int tile = 0; tile < cells; tile++)
        for (int other = 0; other < cells; other++)
            tabulate_conflicts(tables, tile, other);
    for (int down = 1 - shape.rows; down < shape.rows; down++)
        for (int right = 1 - shape.columns; right < shape.columns; right++)
            for (int move = 0; move < MOVE_COUNT; move++)
                tabulate_slide(tables, move, (struct offset){right, down});
    return tables;
}

void score_tables_destroy(struct score_tables *tables)
{
    if (!tables)
        return;
    free(tables->conflicts);
    free(tables->pair_changes);
    free(tables);
}
