#include "tables/walk.h"

enum { INTERLEAVED_WALKS = 8, LONGEST_WALK = 400 };

// Moves here are those of members. Each axis has two masks of cells in one word: left and right,
// or up and down.
enum { SIDEWAYS, VERTICAL, AXES, FORWARDS = 32 };

struct walk {
    struct lookup *lookup;
    struct placement at;
    uint32_t bit;
    bool odd;
    uint64_t untried[AXES], homeward[AXES];
    int from, to; // the slide being tried
    struct bit_address ahead;
};

static uint64_t both_ways(uint32_t backwards, uint32_t forwards)
{
    return backwards | (uint64_t)forwards << FORWARDS;
}

static uint64_t way_between(int from, int to)
{
    return both_ways(to < from, from < to);
}

// Adds the homeward moves of a member in `cell`, or takes them out again.
static void toggle_homeward(struct walk *walk, const struct pattern *pattern, int member, int cell)
{
    const uint8_t *row = pattern->grid.row, *column = pattern->grid.column;
    int home = pattern->home_of[member];
    walk->homeward[SIDEWAYS] ^= way_between(column[cell], column[home]) << cell;
    walk->homeward[VERTICAL] ^= way_between(row[cell], row[home]) << cell;
}

// Lists the slides from where the walk now stands. False at the goal.
static bool find_slides(struct walk *walk, const struct pattern *pattern)
{
    const struct grid *grid = &pattern->grid;
    uint32_t cells = walk->at.cells, region = grid_region(grid, cells, walk->at.blank);
    walk->untried[SIDEWAYS] = both_ways(cells & (region & ~grid->last_column) << 1,
                                        cells & (region & ~grid->first_column) >> 1);
    walk->untried[VERTICAL] =
        both_ways(cells & region << grid->shape.columns, cells & region >> grid->shape.columns);
    return cells != pattern->home || walk->at.rank != 0 || !cells_hold(region, pattern->blank);
}

// Picks an untried slide and prefetches its bit. A homeward slide is likelier to lead down,
// and a sideways one's bit to be in the cache.
static bool try_slide(struct walk *walk)
{
    const struct pattern_table *table = walk->lookup->table;
    uint64_t sideways = walk->untried[SIDEWAYS] & walk->homeward[SIDEWAYS];
    uint64_t vertical = walk->untried[VERTICAL] & walk->homeward[VERTICAL];
    if (!(sideways | vertical)) {
        sideways = walk->untried[SIDEWAYS];
        vertical = walk->untried[VERTICAL];
    }
    if (!(sideways | vertical) || walk->lookup->distance == LONGEST_WALK) {
        walk->lookup->distance = NO_DISTANCE;
        return false;
    }
    int axis = sideways ? SIDEWAYS : VERTICAL;
    int pick = __builtin_ctzll(sideways ? sideways : vertical);
    int stride = axis == SIDEWAYS ? 1 : table->pattern.grid.shape.columns;
    walk->untried[axis] ^= (uint64_t)1 << pick;
    walk->from = pick % FORWARDS;
    walk->to = walk->from + (pick < FORWARDS ? -stride : stride);
    walk->ahead = table->locate(table, walk->at.cells ^ cell_bit(walk->from) ^ cell_bit(walk->to),
                                placement_rank_after(&walk->at, walk->from, walk->to), walk->from);
    __builtin_prefetch(walk->ahead.word);
    return true;
}

// Makes the slide if it leads down, and tries the next. False once the walk is over.
static bool step(struct walk *walk)
{
    // Bit 1 flips on the way down from an even distance, and on the way up from an odd one.
    uint32_t bit = bit_read(walk->ahead);
    if ((bit != walk->bit) == walk->odd)
        return try_slide(walk);

    const struct pattern *pattern = &walk->lookup->table->pattern;
    toggle_homeward(walk, pattern, walk->at.member[walk->from], walk->from);
    toggle_homeward(walk, pattern, walk->at.member[walk->from], walk->to);
    placement_move(&walk->at, walk->from, walk->to);
    walk->bit = bit;
    walk->odd = !walk->odd;
    walk->lookup->distance++;
    return find_slides(walk, pattern) && try_slide(walk);
}

static void prepare(struct walk *walk, struct lookup *lookup)
{
    const struct pattern_table *table = lookup->table;
    const struct placement *at = &lookup->placement;
    *walk = (struct walk){.lookup = lookup,
                          .at = *at,
                          .odd = pattern_is_odd(&table->pattern, at->cells),
                          .ahead = table->locate(table, at->cells, at->rank, at->blank)};
    __builtin_prefetch(walk->ahead.word);
    for (uint32_t left = at->cells; left; left &= left - 1)
        toggle_homeward(walk, &table->pattern, at->member[cells_first(left)], cells_first(left));
    lookup->distance = 0;
}

static bool begin(struct walk *walk)
{
    walk->bit = bit_read(walk->ahead);
    return find_slides(walk, &walk->lookup->table->pattern) && try_slide(walk);
}

void walk_downhill(struct lookup *lookups, int count)
{
    for (; count > 0; lookups += INTERLEAVED_WALKS, count -= INTERLEAVED_WALKS) {
        struct walk walks[INTERLEAVED_WALKS];
        int batch = count < INTERLEAVED_WALKS ? count : INTERLEAVED_WALKS;
        unsigned walking = 0;
        for (int i = 0; i < batch; i++)
            prepare(&walks[i], &lookups[i]);
        for (int i = 0; i < batch; i++)
            walking |= (unsigned)begin(&walks[i]) << i;
        while (walking)
            for (int i = 0; i < batch; i++)
                if (walking >> i & 1 && !step(&walks[i]))
                    walking ^= 1U << i;
    }
}
