// The layout of the flag tables. flags_build.c fills them.
#include "tables/flags.h"

#include "tables/walk.h"

enum { HALF_CELLS = 8, HALVES = 1 << HALF_CELLS, ROW_CELLS = 4 };

/** The ways to leave `count` cells of two rows free, by the count in the lower row. */
static int list_halves(int count, uint32_t halves[HALVES])
{
    int listed = 0;
    for (int in_lower_row = 0; in_lower_row <= ROW_CELLS; in_lower_row++)
        for (uint32_t half = 0; half < HALVES; half++)
            if (cells_count(half) == count && cells_count(half >> ROW_CELLS) == in_lower_row)
                halves[listed++] = half;
    return listed;
}

// The order lets the search compute a set's number from a few tables of sixteen bytes. A sideways
// move keeps the rank and the count of each row, so it also stays near in memory.
static void number_sets(int pattern, uint16_t *set_number)
{
    uint16_t number = 0;
    for (int group = 0; group <= HALF_CELLS; group++) {
        int above = pattern ? group : HALF_CELLS - group;
        uint32_t uppers[HALVES], lowers[HALVES];
        int upper_count = list_halves(above, uppers);
        int lower_count = list_halves((int)PATTERN_PLACES[pattern] - above, lowers);
        for (int lower = 0; lower < lower_count; lower++)
            for (int upper = 0; upper < upper_count; upper++)
                set_number[(uint16_t) ~(lowers[lower] << HALF_CELLS | uppers[upper])] = number++;
    }
}

void flag_table_init(struct flag_table *table, const struct table_identity *identity,
                     const void *data)
{
    table->bytes = data;
    table->residuals = flags_residuals(identity);
    for (int pattern = 0; pattern < FIFTEEN_PATTERNS; pattern++) {
        table->patterns[pattern] = table_pattern(identity, pattern);
        number_sets(pattern, table->set_number);
    }
}

static bool step_down(const struct flag_table *table, int pattern, struct placement *at)
{
    const struct grid *grid = &table->patterns[pattern].grid;
    for (uint32_t left = grid_region(grid, at->cells, at->blank); left; left &= left - 1) {
        at->blank = cells_first(left);
        for (uint32_t flags = *flags_at(table, pattern, at) % (1 << MOVE_COUNT); flags;
             flags &= flags - 1) {
            int from = shape_neighbour(grid->shape, at->blank, __builtin_ctz(flags));
            if (from != NO_CELL && cells_hold(at->cells, from)) {
                placement_move(at, from, at->blank);
                return true;
            }
        }
    }
    return false;
}

int flags_distance(const struct flag_table *table, int pattern, struct placement at)
{
    const struct pattern *own = &table->patterns[pattern];
    for (int distance = 0; distance <= FIFTEEN_LONGEST; distance++)
        if (!step_down(table, pattern, &at)) {
            bool is_home = at.cells == own->home && at.rank == 0 &&
                           cells_hold(grid_region(&own->grid, at.cells, at.blank), own->blank);
            return is_home ? distance : NO_DISTANCE;
        }
    return NO_DISTANCE;
}
