#include "beam/score_tables.h"

#include <stdlib.h>

static const struct offset MOVE_STEPS[MOVE_COUNT] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};
static const struct offset AROUND[TARGET_NEIGHBOURS] = {{-1, -1}, {0, -1}, {1, -1}, {-1, 0},
                                                        {1, 0},   {-1, 1}, {0, 1},  {1, 1}};

enum { NEAR_PLACES = 9 };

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

int class_of(struct offset way)
{
    return (cut(way.down) + LONGEST_WAY) * WAYS + cut(way.right) + LONGEST_WAY;
}

// Linear in the way, so a tile's part and a cell's can be added.
static int way_step(struct shape shape, struct offset way)
{
    return (way.down * (2 * shape.columns - 1) + way.right) * MOVE_COUNT;
}

static int step_number(struct shape shape, struct offset way, int move)
{
    return way_step(shape, plus(way, (struct offset){shape.columns - 1, shape.rows - 1})) + move;
}

uint8_t moves_from(struct shape shape, int cell)
{
    uint8_t moves = 0;
    for (int move = 0; move < MOVE_COUNT; move++)
        moves |= (shape_neighbour(shape, cell, move) != NO_CELL) << move;
    return moves;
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
        .key = hash_add(0, (uint64_t)blank) - hash_add(0, (uint64_t)from),
        .step = (int16_t)step_number(shape, offset_between(shape, from, 0), move),
        .from = (uint8_t)from,
        .next_moves = moves_from(shape, from) & ~(1 << move_opposite(move)),
        .left_line = (uint8_t)(in_rows ? from / columns : shape.rows + from % columns),
        .entered_line = (uint8_t)(in_rows ? blank / columns : shape.rows + blank % columns),
        .other_count = (uint8_t)((in_rows ? columns : shape.rows) - 1)};
    for (int at = 0; at < BOARD_NEIGHBOURS; at++)
        slide.neighbours[at] = cell_at(shape, blank, board_neighbour(move, at));
    int own = in_rows ? blank % columns : blank / columns, stride = in_rows ? 1 : columns;
    for (int at = 0; at < slide.other_count; at++) {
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
            if (shape_neighbour(shape, cell, move) != NO_CELL)
                tables->slides[cell][move] = slide_of(shape, cell, move);
        struct tile *tile = &tables->tiles[cell];
        tile->key = hash_add(1, (uint64_t)cell);
        tile->step = (int16_t)way_step(shape, offset_between(shape, 0, cell));
        for (int at = 0; at < TARGET_NEIGHBOURS; at++)
            tile->neighbours[at] = cell_at(shape, cell, AROUND[at]);
    }
}

static struct offset transposed(struct offset offset)
{
    return (struct offset){offset.down, offset.right};
}

/** For the rows; or, with the shape and the homes transposed, for the columns. */
static void tabulate_conflicts(const struct weights *weights, struct shape shape,
                               struct offset home, struct offset other_home, int other,
                               struct conflicts *lines)
{
    int side = other_home.right > home.right ? BEFORE : AFTER;
    for (int row = 0; row < shape.rows && other_home.right != home.right; row++)
        lines[row].with[side + other] =
            (int16_t)conflict_term(weights, shape, row, home, other_home);
}

/** Every pair term, by where the second is (see `near_place`) and by the two classes. Each is
 *  needed many times over. */
struct pair_terms {
    int16_t on_board[NEAR_PLACES][CLASSES][CLASSES], in_target[NEAR_PLACES][CLASSES][CLASSES];
    int16_t blank[NEAR_PLACES][CLASSES];
};

/** Tiles that are further apart have no term, like a tile with itself. */
static int near_place(struct offset apart)
{
    bool is_near = abs(apart.right) <= 1 && abs(apart.down) <= 1;
    return is_near ? 3 * (apart.down + 1) + apart.right + 1 : NEAR_PLACES / 2;
}

static struct offset way_of(int way_class)
{
    return (struct offset){way_class % WAYS - LONGEST_WAY, way_class / WAYS - LONGEST_WAY};
}

static bool fits(struct shape shape, struct offset way)
{
    return abs(way.right) < shape.columns && abs(way.down) < shape.rows;
}

static void tabulate_terms(const struct score_tables *tables, struct offset apart,
                           struct pair_terms *terms)
{
    const struct weights *weights = &tables->weights;
    int place = near_place(apart);
    for (int first = 0; first < NO_CLASS; first++) {
        terms->blank[place][first] = (int16_t)blank_pair_term(weights, apart, way_of(first));
        for (int second = 0; second < NO_CLASS && fits(tables->shape, way_of(first)); second++) {
            terms->on_board[place][first][second] =
                (int16_t)board_pair_term(weights, apart, way_of(first), way_of(second));
            terms->in_target[place][first][second] =
                (int16_t)target_pair_term(weights, apart, way_of(first), way_of(second));
        }
    }
}

/** The tile goes against the move, and has the class `before`, and then `after`. */
static void tabulate_pairs(const struct pair_terms *terms, int move, int before, int after,
                           struct pair_changes *changes)
{
    for (int at = 0; at < BOARD_NEIGHBOURS; at++) {
        int from_blank = near_place(board_neighbour(move, at));
        int from_tile = near_place(minus(board_neighbour(move, at), MOVE_STEPS[move]));
        // The tile is beside the blank before and after. Any one row can carry that change.
        int own = at ? 0
                     : terms->blank[near_place(MOVE_STEPS[move_opposite(move)])][after] -
                           terms->blank[near_place(MOVE_STEPS[move])][before];
        for (int other = 0; other < CLASSES; other++)
            changes->on_board[at][other] =
                (int16_t)(terms->on_board[from_blank][after][other] -
                          terms->on_board[from_tile][before][other] +
                          terms->blank[from_tile][other] - terms->blank[from_blank][other] + own);
    }
    for (int at = 0; at < TARGET_NEIGHBOURS; at++)
        for (int other = 0, place = near_place(AROUND[at]); other < CLASSES; other++)
            changes->in_target[at][other] = (int16_t)(terms->in_target[place][after][other] -
                                                      terms->in_target[place][before][other]);
}

static void tabulate_step(struct score_tables *tables, const struct pair_terms *terms, int move,
                          struct offset before)
{
    struct offset after = plus(before, MOVE_STEPS[move]);
    int number = step_number(tables->shape, before, move);
    int lines_before = abs(MOVE_STEPS[move].down ? before.down : before.right);
    int lines_after = abs(MOVE_STEPS[move].down ? after.down : after.right);
    tables->steps[number] =
        (struct step){(uint8_t)class_of(after), lines_after > lines_before,
                      lines_before <= FARTHEST_CONFLICT || lines_after <= FARTHEST_CONFLICT};
    tabulate_pairs(terms, move, class_of(before), class_of(after), &tables->pair_changes[number]);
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
    tables->pair_changes = calloc((size_t)ways * MOVE_COUNT, sizeof *tables->pair_changes);
    struct pair_terms *terms = calloc(1, sizeof *terms);
    if (!tables->conflicts || !tables->pair_changes || !terms) {
        free(terms);
        score_tables_destroy(tables);
        return NULL;
    }
    tabulate_cells(tables);
    for (int tile = 0; tile < cells; tile++)
        for (int other = 0; other < cells; other++) {
            struct offset home = offset_between(shape, 0, tile),
                          its = offset_between(shape, 0, other);
            tabulate_conflicts(weights, shape, home, its, other, tables->conflicts[tile]);
            tabulate_conflicts(weights, (struct shape){shape.columns, shape.rows}, transposed(home),
                               transposed(its), other, tables->conflicts[tile] + shape.rows);
        }
    for (int at = 0; at < TARGET_NEIGHBOURS; at++)
        tabulate_terms(tables, AROUND[at], terms);
    for (int down = 1 - shape.rows; down < shape.rows; down++)
        for (int right = 1 - shape.columns; right < shape.columns; right++)
            for (int move = 0; move < MOVE_COUNT; move++)
                tabulate_step(tables, terms, move, (struct offset){right, down});
    free(terms);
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
