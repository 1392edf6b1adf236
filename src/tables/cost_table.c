// A table is its list of values, then its codes. Its identity has one pattern, and after that
// pattern's home each member's cost, in two words.
#include "tables/cost_table.h"

#include <string.h>

#include "puzzle/frame.h"

// Each vector of costs has its own tables, so those that take under half a second to build are not
// worth a file. That covers every board of ten cells or fewer.
enum { MOST_ENTRIES_IN_MEMORY = 4 << 20 };

enum { AUDIT_SAMPLES = 20000 };

struct table_identity cost_table_identity(struct shape shape, int blank, uint32_t home,
                                          const int64_t *home_costs)
{
    struct table_identity identity = table_identity_of(&cost_form, shape, blank);
    identity.pattern_count = 1;
    identity.homes[0] = home;
    for (uint32_t *words = identity.homes + 1; home; home &= home - 1, words += 2)
        memcpy(words, &home_costs[cells_first(home)], sizeof *home_costs);
    return identity;
}

static void read_costs(const struct table_identity *identity, int64_t costs[MAX_MEMBERS + 1])
{
    costs[NO_MEMBER] = 0;
    memcpy(costs + 1, identity->homes + 1, MAX_MEMBERS * sizeof *costs);
}

// A table of all tiles must be exact, so it has room for a value for each entry.
static struct surpluses layout_of(struct shape shape, int members, uint64_t entries)
{
    bool is_wide = members == shape_cells(shape) - 1;
    uint64_t most = is_wide || entries <= UINT16_MAX ? entries : UINT16_MAX + 1;
    return (struct surpluses){.most_values = (uint32_t)most, .has_wide_codes = is_wide};
}

struct cost_table_size cost_table_size(struct shape shape, int members)
{
    struct grid grid = grid_of(shape);
    uint64_t entries = (uint64_t)rank_count(members) * slots_count(&grid, members);
    struct surpluses layout = layout_of(shape, members, entries);
    size_t code_size = layout.has_wide_codes ? sizeof(uint32_t) : sizeof(uint16_t);
    return (struct cost_table_size){entries,
                                    layout.most_values * sizeof(int64_t) + entries * code_size};
}

static struct cost_table_size size_of(const struct table_identity *identity)
{
    return cost_table_size(table_shape(identity), cells_count(identity->homes[0]));
}

/** Leaves `slots` for the caller to destroy. */
static bool attach(struct cost_table *table, const struct table_identity *identity,
                   const void *data, struct error *error)
{
    table->pattern = table_pattern(identity, 0);
    int members = table->pattern.members;
    table->slots = slots_create(&table->pattern.grid, members, error);
    if (!table->slots)
        return false;
    table->surpluses = layout_of(table_shape(identity), members,
                                 (uint64_t)rank_count(members) * table->slots->count);
    table->surpluses.values = (int64_t *)data;
    table->surpluses.codes = table->surpluses.values + table->surpluses.most_values;
    return true;
}

static uint64_t bytes(const struct table_identity *identity)
{
    return size_of(identity).bytes;
}

static uint64_t bytes_to_build(const struct table_identity *identity)
{
    struct pattern pattern = table_pattern(identity, 0);
    return bytes(identity) +
           cost_sweep_bytes(pattern.members, slots_count(&pattern.grid, pattern.members));
}

static bool build(const struct table_identity *identity, struct pages *pages,
                  struct build_progress *progress, struct error *error)
{
    struct cost_table table = {0};
    int64_t costs[MAX_MEMBERS + 1];
    read_costs(identity, costs);
    build_progress_stage(progress, 1);
    bool built = pages_allocate(pages, bytes(identity), error) &&
                 attach(&table, identity, pages->data, error) &&
                 cost_sweep(&table.pattern, costs, table.slots, &table.surpluses, progress, error);
    slots_destroy(table.slots);
    return built;
}

static int64_t cost_to_go(const struct cost_table *table, const int64_t *costs,
                          const struct board *board)
{
    const struct pattern *pattern = &table->pattern;
    struct placement at = pattern_place(pattern, board);
    int64_t cost = table->surpluses.values[cost_table_code(table, at.cells, at.rank, at.blank)];
    for (uint32_t left = at.cells; left; left &= left - 1) {
        int cell = cells_first(left), member = at.member[cell];
        cost += costs[member] * shape_distance(pattern->grid.shape, cell, pattern->home_of[member]);
    }
    return cost;
}

// An estimate that is 0 at the goal, and that no move changes by more than it costs, is admissible.
static bool is_consistent_at(const struct cost_table *table, const int64_t *costs,
                             const struct board *board)
{
    int64_t here = cost_to_go(table, costs, board);
    for (int move = 0; move < MOVE_COUNT; move++) {
        struct board next = *board;
        int tile = board_move(table->pattern.grid.shape, &next, move);
        int64_t change = cost_to_go(table, costs, &next) - here;
        if ((change < 0 ? -change : change) > costs[table->pattern.member_of[tile]])
            return false;
    }
    return true;
}

static bool audit(const struct table_identity *identity, const void *data,
                  struct build_progress *progress, struct error *error)
{
    struct cost_table table = {0};
    if (!attach(&table, identity, data, error))
        return false;
    int64_t costs[MAX_MEMBERS + 1];
    read_costs(identity, costs);
    struct shape shape = table_shape(identity);
    struct board goal = canonical_goal(shape, table.pattern.blank);
    struct random random = random_stream(table.pattern.home, 0);
    bool is_sound = cost_to_go(&table, costs, &goal) == 0;
    for (int sample = 0; is_sound && sample < AUDIT_SAMPLES; sample++) {
        struct board board = board_random(shape, &goal, &random);
        is_sound = is_consistent_at(&table, costs, &board);
    }
    slots_destroy(table.slots);
    return is_sound ? build_progress_check(progress, error)
                    : error_fail(error, "a cost disagrees with those of its neighbours");
}

const struct table_form cost_form = {"costs", 1, bytes, bytes_to_build, build, audit};

static bool build_in_memory(struct table_file *file, const struct table_identity *identity,
                            const struct table_store *store, struct error *error)
{
    struct build_progress progress;
    table_name(identity, file->name);
    build_progress_begin(&progress, store, "building", file->name, 1);
    bool built = build(identity, &file->mapping, &progress, error);
    file->data = file->mapping.data;
    return built;
}

bool cost_table_open(struct cost_table *table, const struct table_identity *identity,
                     const struct table_store *store, struct error *error)
{
    *table = (struct cost_table){0};
    bool is_small = size_of(identity).entries <= MOST_ENTRIES_IN_MEMORY;
    return (is_small ? build_in_memory(&table->file, identity, store, error)
                     : table_file_open(&table->file, &cost_form, identity, store, error)) &&
           attach(table, identity, table->file.data, error);
}

void cost_table_close(struct cost_table *table)
{
    slots_destroy(table->slots);
    table_file_close(&table->file);
}
