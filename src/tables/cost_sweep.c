// Going outwards, a slide away from home adds nothing to the surplus, and a homeward one adds twice
// the member's cost. So no heap is needed. Placements are listed in levels of equal surplus, each
// member has a cursor to the first level whose homeward slides it has yet to make, and the next
// level begins with the cursor that gives the least surplus.
#include "tables/cost_sweep.h"

#include <stdlib.h>

enum { BITS_PER_WORD = 64, PLACEMENTS_PER_UPDATE = 1 << 16 };

/** The order of the members that a rank stands for. A place counts members in reading order. */
struct order {
    uint8_t member_at[MAX_MEMBERS], place_of[MAX_MEMBERS + 1];
};

/** A slide out of a slot. */
struct arc {
    uint32_t slot;        // after it
    uint16_t homeward;    // a bit for each member that it would bring nearer to home
    uint8_t place, after; // of the member that slides
};

struct cost_sweep {
    const struct pattern *pattern;
    const struct surpluses *surpluses;
    uint32_t slot_count, entries;
    struct order *orders; // [rank]
    struct arc *arcs;
    uint32_t *first_arc; // [slot], and one more

    uint64_t *seen;       // a bit for each entry
    uint32_t *listed;     // entries, by level
    uint16_t *postponed;  // for each of those, a bit for each member with a homeward slide to make
    uint32_t *level_ends; // in `listed`
    uint32_t count, levels;
};

static void list_orders(struct cost_sweep *sweep)
{
    int members = sweep->pattern->members;
    for (uint32_t rank = 0; rank < rank_count(members); rank++) {
        struct placement placement = placement_at(cell_bit(members) - 1, rank, members);
        for (int place = 0; place < members; place++) {
            sweep->orders[rank].member_at[place] = placement.member[place];
            sweep->orders[rank].place_of[placement.member[place]] = (uint8_t)place;
        }
    }
}

static struct arc arc_of(const struct pattern *pattern, const struct slots *slots, uint32_t cells,
                         struct slide slide)
{
    uint32_t after = cells ^ cell_bit(slide.from) ^ cell_bit(slide.to);
    struct arc arc = {.slot = slots_find(slots, after, slide.from),
                      .place = (uint8_t)cells_before(cells, slide.from),
                      .after = (uint8_t)cells_before(after, slide.to)};
    for (int member = 1; member <= pattern->members; member++)
        if (shape_distance(pattern->grid.shape, slide.to, pattern->home_of[member]) <
            shape_distance(pattern->grid.shape, slide.from, pattern->home_of[member]))
            arc.homeward |= 1U << member;
    return arc;
}

static void list_arcs(struct cost_sweep *sweep, const struct slots *slots)
{
    uint32_t count = 0;
    for (uint32_t number = 0; number < slots->count; number++) {
        struct slot slot = slots->list[number];
        struct slide slides[MAX_SLIDES];
        int slide_count = list_slides(&sweep->pattern->grid, slot.cells, slot.region, slides);
        for (int at = 0; at < slide_count; at++)
            sweep->arcs[count++] = arc_of(sweep->pattern, slots, slot.cells, slides[at]);
        sweep->first_arc[number + 1] = count;
    }
}

static inline uint32_t entry_after(const struct cost_sweep *sweep, uint32_t rank,
                                   const struct arc *arc)
{
    const uint8_t *member_at = sweep->orders[rank].member_at;
    int member = member_at[arc->place];
    for (int passed = arc->place + 1; passed <= arc->after; passed++)
        rank += rank_gain(member, member_at[passed]);
    for (int passed = arc->after; passed < arc->place; passed++)
        rank -= rank_gain(member, member_at[passed]);
    return rank * sweep->slot_count + arc->slot;
}

static inline bool is_seen(const struct cost_sweep *sweep, uint32_t entry)
{
    return sweep->seen[entry / BITS_PER_WORD] >> entry % BITS_PER_WORD & 1;
}

static inline void set_code(const struct surpluses *surpluses, uint32_t entry, uint32_t code)
{
    if (surpluses->has_wide_codes)
        ((uint32_t *)surpluses->codes)[entry] = code;
    else
        ((uint16_t *)surpluses->codes)[entry] = (uint16_t)code;
}

/** Puts the entry in the level that is being made, unless it is in one already. */
static inline void reach(struct cost_sweep *sweep, uint32_t entry)
{
    if (is_seen(sweep, entry))
        return;
    sweep->seen[entry / BITS_PER_WORD] |= (uint64_t)1 << entry % BITS_PER_WORD;
    sweep->listed[sweep->count++] = entry;
    set_code(sweep->surpluses, entry, sweep->levels);
}

static uint32_t level_start(const struct cost_sweep *sweep, uint32_t level)
{
    return level ? sweep->level_ends[level - 1] : 0;
}

/** Ends the level that is being made, with all that free slides reach. False if it was stopped. */
static bool close_level(struct cost_sweep *sweep, int64_t surplus, struct build_progress *progress)
{
    for (uint32_t at = level_start(sweep, sweep->levels); at < sweep->count; at++) {
        uint32_t rank = sweep->listed[at] / sweep->slot_count;
        uint32_t slot = sweep->listed[at] % sweep->slot_count, postponed = 0;
        const struct arc *end = sweep->arcs + sweep->first_arc[slot + 1];
        for (const struct arc *arc = sweep->arcs + sweep->first_arc[slot]; arc < end; arc++) {
            uint32_t entry = entry_after(sweep, rank, arc);
            uint32_t homeward = arc->homeward & 1U << sweep->orders[rank].member_at[arc->place];
            if (homeward)
                postponed |= is_seen(sweep, entry) ? 0 : homeward;
            else
                reach(sweep, entry);
        }
        sweep->postponed[at] = (uint16_t)postponed;
        if (at % PLACEMENTS_PER_UPDATE == 0 &&
            !build_progress_update(progress, (double)at / sweep->entries))
            return false;
    }
    sweep->surpluses->values[sweep->levels] = surplus;
    sweep->level_ends[sweep->levels++] = sweep->count;
    return true;
}

static void slide_homeward(struct cost_sweep *sweep, uint32_t level, int member)
{
    for (uint32_t at = level_start(sweep, level); at < sweep->level_ends[level]; at++) {
        if (!(sweep->postponed[at] >> member & 1))
            continue;
        uint32_t rank = sweep->listed[at] / sweep->slot_count;
        uint32_t slot = sweep->listed[at] % sweep->slot_count;
        int place = sweep->orders[rank].place_of[member];
        const struct arc *end = sweep->arcs + sweep->first_arc[slot + 1];
        for (const struct arc *arc = sweep->arcs + sweep->first_arc[slot]; arc < end; arc++)
            if (arc->place == place && arc->homeward >> member & 1)
                reach(sweep, entry_after(sweep, rank, arc));
    }
}

static void sweep_levels(struct cost_sweep *sweep, const int64_t *costs,
                         struct build_progress *progress)
{
    const int64_t *values = sweep->surpluses->values;
    int members = sweep->pattern->members;
    uint32_t cursors[MAX_MEMBERS + 1] = {0};
    for (int64_t surplus = 0; surplus != INT64_MAX;) {
        if (sweep->count > level_start(sweep, sweep->levels) &&
            (!close_level(sweep, surplus, progress) ||
             sweep->levels == sweep->surpluses->most_values))
            return;
        surplus = INT64_MAX;
        for (int member = 1; member <= members; member++)
            if (cursors[member] < sweep->levels &&
                values[cursors[member]] + 2 * costs[member] < surplus)
                surplus = values[cursors[member]] + 2 * costs[member];
        for (int member = 1; member <= members; member++)
            if (cursors[member] < sweep->levels &&
                values[cursors[member]] + 2 * costs[member] == surplus)
                slide_homeward(sweep, cursors[member]++, member);
    }
}

uint64_t cost_sweep_bytes(int members, uint32_t slot_count)
{
    uint64_t ranks = rank_count(members);
    return ranks * slot_count * (2 * sizeof(uint32_t) + sizeof(uint16_t) + 1) +
           ranks * sizeof(struct order) +
           (uint64_t)slot_count * members * MOVE_COUNT * sizeof(struct arc);
}

bool cost_sweep(const struct pattern *pattern, const int64_t *costs, const struct slots *slots,
                const struct surpluses *surpluses, struct build_progress *progress,
                struct error *error)
{
    uint32_t ranks = rank_count(pattern->members), entries = ranks * slots->count;
    struct cost_sweep sweep = {
        .pattern = pattern,
        .surpluses = surpluses,
        .slot_count = slots->count,
        .entries = entries,
        .orders = calloc(ranks, sizeof *sweep.orders),
        .arcs = calloc((size_t)slots->count * pattern->members * MOVE_COUNT, sizeof *sweep.arcs),
        .first_arc = calloc(slots->count + 1, sizeof *sweep.first_arc),
        .seen = calloc(entries / BITS_PER_WORD + 1, sizeof *sweep.seen),
        .listed = calloc(entries, sizeof *sweep.listed),
        .postponed = calloc(entries, sizeof *sweep.postponed),
        .level_ends = calloc(surpluses->most_values, sizeof *sweep.level_ends)};
    bool has_memory = sweep.orders && sweep.arcs && sweep.first_arc && sweep.seen && sweep.listed &&
                      sweep.postponed && sweep.level_ends;
    if (has_memory) {
        list_orders(&sweep);
        list_arcs(&sweep, slots);
        reach(&sweep, slots_find(slots, pattern->home, pattern->blank));
        sweep_levels(&sweep, costs, progress);
        for (uint32_t entry = 0; entry < entries; entry++)
            if (!is_seen(&sweep, entry))
                set_code(surpluses, entry, sweep.levels - 1);
    }
    free(sweep.orders);
    free(sweep.arcs);
    free(sweep.first_arc);
    free(sweep.seen);
    free(sweep.listed);
    free(sweep.postponed);
    free(sweep.level_ends);
    return has_memory ? build_progress_check(progress, error) : error_no_memory(error);
}
