#include "tables/slots.h"

#include <stdlib.h>

enum { MAX_REGIONS = MAX_TABLE_CELLS / 2 + 1 };

// The next larger mask with as many bits.
static uint32_t next_set(uint32_t cells)
{
    uint32_t carried = cells + (cells & -cells);
    return carried | (cells ^ carried) >> (cells_first(cells) + 2);
}

static uint32_t list_regions(const struct grid *grid, uint32_t cells, struct slot *slots)
{
    uint32_t count = 0;
    for (uint32_t left = grid->all & ~cells; left; left &= ~slots[count++].region)
        slots[count] = (struct slot){cells, grid_region(grid, cells, cells_first(left))};
    return count;
}

uint32_t slots_count(const struct grid *grid, int members)
{
    struct slot regions[MAX_REGIONS];
    uint32_t count = 0;
    for (uint32_t cells = cell_bit(members) - 1; cells <= grid->all; cells = next_set(cells))
        count += list_regions(grid, cells, regions);
    return count;
}

static uint32_t choose(int n, int k)
{
    uint32_t ways = 1;
    for (int i = 0; i < k; i++)
        ways = ways * (n - i) / (i + 1);
    return ways;
}

// The combinatorial number system: a set's n-th cell c adds the ways to choose n cells below c.
static uint32_t part_of_number(uint32_t cells, int cells_below)
{
    uint32_t number = 0;
    for (; cells; cells &= cells - 1)
        number += choose(cells_first(cells), ++cells_below);
    return number;
}

static void tabulate_set_numbers(struct slots *slots, const struct grid *grid, int members)
{
    for (uint32_t low = 0; low < 1 << LOW_CELLS && low <= grid->all; low++)
        if (cells_count(low) <= members)
            slots->low[low] = part_of_number(low, 0);
    for (uint32_t high = 0; high <= grid->all >> LOW_CELLS; high++)
        if (cells_count(high) <= members)
            slots->high[high] = part_of_number(high << LOW_CELLS, members - cells_count(high));
}

// The members per row, as the digits of one number.
static uint32_t row_profile(const uint32_t cell_weight[], uint32_t cells)
{
    uint32_t profile = 0;
    for (; cells; cells &= cells - 1)
        profile += cell_weight[cells_first(cells)];
    return profile;
}

// A counting sort by profile, of slots that come in the order of their sets' numbers.
static bool sort_slots(struct slots *slots, const struct grid *grid, const struct slot *unsorted)
{
    uint32_t cell_weight[MAX_TABLE_CELLS] = {0}, profiles = 1;
    for (int cell = shape_cells(grid->shape) - 1; cell >= 0; cell--) {
        cell_weight[cell] = profiles;
        profiles *= grid->column[cell] == 0 ? grid->shape.columns + 1 : 1;
    }
    uint32_t *next_place = calloc(profiles + 1, sizeof *next_place);
    if (!next_place)
        return false;
    for (uint32_t i = 0; i < slots->count; i++)
        next_place[row_profile(cell_weight, unsorted[i].cells) + 1]++;
    for (uint32_t profile = 1; profile < profiles; profile++)
        next_place[profile] += next_place[profile - 1];
    for (uint32_t i = 0, set = 0; i < slots->count; i++) {
        uint32_t place = next_place[row_profile(cell_weight, unsorted[i].cells)]++;
        slots->list[place] = unsorted[i];
        if (i == 0 || unsorted[i].cells != unsorted[i - 1].cells)
            slots->first[set++] = place;
    }
    free(next_place);
    return true;
}

static bool list_slots(struct slots *slots, const struct grid *grid, int members)
{
    slots->set_count = choose(shape_cells(grid->shape), members);
    struct slot *unsorted = calloc(slots->set_count, MAX_REGIONS * sizeof *unsorted);
    if (!unsorted)
        return false;
    for (uint32_t cells = cell_bit(members) - 1; cells <= grid->all; cells = next_set(cells))
        slots->count += list_regions(grid, cells, unsorted + slots->count);
    slots->list = calloc(slots->count + 1, sizeof *slots->list);
    slots->first = calloc(slots->set_count, sizeof *slots->first);
    bool listed = slots->list && slots->first && sort_slots(slots, grid, unsorted);
    free(unsorted);
    return listed;
}

struct slots *slots_create(const struct grid *grid, int members, struct error *error)
{
    struct slots *slots = calloc(1, sizeof *slots);
    if (!slots || !list_slots(slots, grid, members)) {
        slots_destroy(slots);
        (void)error_no_memory(error);
        return NULL;
    }
    tabulate_set_numbers(slots, grid, members);
    return slots;
}

void slots_destroy(struct slots *slots)
{
    if (!slots)
        return;
    free(slots->list);
    free(slots->first);
    free(slots);
}
