#include "textbook/estimates.h"

enum { ROWS, COLUMNS };

// Tiles that stay in their home line cannot pass each other, so all but some that are in order must
// leave it and come back (Hansson, Mayer and Yung, 1992). The costliest such set stays. A row's
// conflicts cost vertical moves and a column's sideways ones, so all lines add up.
static int64_t line_conflicts(const struct tile_tree *tree, const uint8_t *tiles, int axis,
                              int line)
{
    int columns = tree->shape.columns, length = axis == ROWS ? columns : tree->shape.rows;
    int homes[MAX_SIDE], count = 0;
    int64_t staying[MAX_SIDE], all = 0, most = 0;
    for (int place = 0; place < length; place++) {
        int tile = tiles[axis == ROWS ? line * columns + place : place * columns + line];
        if (tile == BLANK || tree->line[axis][tree->home[tile]] != line)
            continue;
        int64_t before = 0;
        for (int other = 0; other < count; other++)
            if (homes[other] < tree->home[tile] && staying[other] > before)
                before = staying[other];
        homes[count] = tree->home[tile];
        staying[count] = before + tree->cost[tile];
        most = staying[count] > most ? staying[count] : most;
        all += tree->cost[tile];
        count++;
    }
    return 2 * (all - most);
}

// Only the tile's own home line can change, and only as the tile enters or leaves it.
int64_t conflicts_change(const struct tile_tree *tree, uint8_t *tiles, struct tile_slide slide)
{
    int axis = tree->line[ROWS][slide.from] != tree->line[ROWS][slide.to] ? ROWS : COLUMNS;
    int line = tree->line[axis][tree->home[slide.tile]];
    if (line != tree->line[axis][slide.from] && line != tree->line[axis][slide.to])
        return 0;
    int64_t before = line_conflicts(tree, tiles, axis, line);
    tiles[slide.from] = BLANK;
    tiles[slide.to] = (uint8_t)slide.tile;
    int64_t after = line_conflicts(tree, tiles, axis, line);
    tiles[slide.from] = (uint8_t)slide.tile;
    tiles[slide.to] = BLANK;
    return after - before;
}

static bool assess_move_tables(const struct tile_tree *tree, const struct board *board,
                               struct assessment *assessment, struct pattern_states *patterns)
{
    const struct partition *partition = &tree->partition;
    struct lookup lookups[MOST_VIEWS * MOST_PARTITION_PATTERNS];
    struct board canonical = frame_board(&tree->canonical, board);
    if (!partition_look_up(partition, partition->views, &canonical, lookups))
        return false;
    for (int number = 0; number < partition->views; number++) {
        const struct table_view *view = &tree->views[number];
        for (int pattern = 0; pattern < partition->count; pattern++) {
            const struct lookup *lookup = &lookups[number * partition->count + pattern];
            patterns->of[number][pattern] = (struct pattern_state){
                lookup->placement.cells, lookup->placement.rank, lookup->distance};
            assessment->surplus[number] += lookup->distance * view->cheapest[pattern];
        }
        for (int cell = 0; cell < shape_cells(tree->shape); cell++) {
            int tile = board->tiles[cell];
            if (tile != BLANK)
                assessment->surplus[number] -= shape_distance(tree->shape, cell, tree->home[tile]) *
                                               view->cheapest[view->pattern[tile]];
        }
    }
    return true;
}

static void assess_cost_tables(const struct tile_tree *tree, const struct board *board,
                               struct assessment *assessment, struct pattern_states *patterns)
{
    struct board canonical = frame_board(&tree->canonical, board);
    for (int view = 0; view < tree->cost_partitions.views; view++)
        for (int pattern = 0; pattern < tree->cost_partitions.count; pattern++) {
            const struct cost_table *table = &tree->cost_partitions.tables[view][pattern];
            struct placement at = pattern_place(&table->pattern, &canonical);
            uint32_t code = cost_table_code(table, at.cells, at.rank, at.blank);
            patterns->of[FIRST_COST_VIEW + view][pattern] =
                (struct pattern_state){at.cells, at.rank, (int32_t)code};
            assessment->surplus[FIRST_COST_VIEW + view] += table->surpluses.values[code];
        }
}

bool assess_board(const struct tile_tree *tree, const struct board *board,
                  struct assessment *assessment, struct pattern_states *patterns)
{
    *assessment = (struct assessment){0};
    for (int cell = 0; cell < shape_cells(tree->shape); cell++)
        assessment->manhattan += tree->homeward[board->tiles[cell]][cell];
    for (int axis = ROWS; tree->estimator == ESTIMATOR_LINEAR_CONFLICT && axis <= COLUMNS; axis++)
        for (int line = 0; line < (axis == ROWS ? tree->shape.rows : tree->shape.columns); line++)
            assessment->surplus[0] += line_conflicts(tree, board->tiles, axis, line);
    if (uses_cost_tables(tree->estimator))
        assess_cost_tables(tree, board, assessment, patterns);
    return !uses_move_tables(tree->estimator) ||
           assess_move_tables(tree, board, assessment, patterns);
}
