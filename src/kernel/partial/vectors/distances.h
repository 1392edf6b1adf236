// The table holds no distances, so each abstraction of a start walks downhill by the flags and
// counts its steps, as flags_distance does. All walks go in step, so that their cache misses
// overlap.
#pragma once

#include "kernel/partial/vectors/vectors.h"
#include "kernel/partial/workspace.h"

enum { WALKS = STARTS_TOGETHER * ABSTRACTIONS, NO_SLIDE = -1 };

struct downhill_walk {
    uint64_t members;     // a nibble for each cell
    const uint8_t *flags; // of all places
    uint32_t cells, rank;
    int pattern;
};

HOT void find_flags(const struct partial_model *model, struct downhill_walk *walk)
{
    walk->flags = flags_of_set(&model->table, walk->pattern, walk->rank, walk->cells);
}

HOT const uint8_t *last_place(const struct downhill_walk *walk)
{
    return walk->flags + (ptrdiff_t)RESIDUALS * (MOST_PLACES - 1 - walk->pattern);
}

/** The first bytes of eight entries. */
HOT uint64_t first_bytes(const uint8_t *entries)
{
    uint16_t pairs __attribute__((vector_size(16)));
    uint8_t firsts __attribute__((vector_size(8)));
    if (RESIDUALS == 1) {
        memcpy(&firsts, entries, sizeof firsts);
        return (uint64_t)firsts;
    }
    memcpy(&pairs, entries, sizeof pairs);
    return (uint64_t) __builtin_convertvector(pairs, __typeof__(firsts));
}

HOT void prefetch_walks(const struct downhill_walk *walks, uint64_t walking)
{
    for (; walking; walking &= walking - 1) {
        const struct downhill_walk *walk = &walks[__builtin_ctzll(walking)];
        __builtin_prefetch(walk->flags);
        __builtin_prefetch(last_place(walk));
    }
}

/** Byte c of lane 0 is for the blank in cell c, if that is free. */
HOT vector flags_by_cell(const struct partial_model *model, const struct downhill_walk *walk)
{
    typedef uint64_t vector64 __attribute__((vector_size(sizeof(vector))));
    uint8_t upper_free = ~walk->cells, lower_free = ~walk->cells >> 8;
    uint64_t upper, lower;
    memcpy(&upper, model->places[upper_free], sizeof upper);
    memcpy(&lower, model->places[lower_free], sizeof lower);
    lower += 0x0101010101010101U * (uint64_t)cells_count(upper_free);
    return shuffle((vector)(vector64){first_bytes(walk->flags), *last_place(walk)},
                   (vector)(vector64){upper, lower});
}

/** Slides a member downhill into the blank's region. Returns the cell that it leaves, or NO_SLIDE.
 */
HOT int step_down(const struct partial_model *model, struct downhill_walk *walk, uint32_t region)
{
    // Sideways moves come first: they keep the rank, so the next flags are near.
    static const int moves[MOVE_COUNT] = {MOVE_LEFT, MOVE_RIGHT, MOVE_DOWN, MOVE_UP};
    static const int steps[MOVE_COUNT] = {-1, 1, ROW_CELLS, -ROW_CELLS};
    const uint32_t cells = walk->cells;
    const uint32_t beside_member[MOVE_COUNT] = {cells << 1, cells >> 1, cells >> ROW_CELLS,
                                                cells << ROW_CELLS};
    const vector flags = flags_by_cell(model, walk);
    uint64_t downhill = 0;
    UNROLLED
    for (int i = 0; i < MOVE_COUNT; i++) // a move off the board has no flag
        downhill |= (uint64_t)(top_bits(flags << (7 - moves[i])) & region & beside_member[i])
                    << FIFTEEN_CELLS * i;
    if (!downhill)
        return NO_SLIDE;

    unsigned choice = __builtin_ctzll(downhill);
    unsigned to = choice % FIFTEEN_CELLS,
             from = (to + steps[choice / FIFTEEN_CELLS]) % FIFTEEN_CELLS;
    uint64_t member = walk->members >> 4 * from & 15,
             passed = walk->members >> 4 * (from < to ? from : to);
    const int16_t *gains = model->rank_gains[member];
    int gain = gains[passed >> 4 & 15] + gains[passed >> 8 & 15] + gains[passed >> 12 & 15];
    walk->rank += gain * (((int)to - (int)from) / ROW_CELLS);
    walk->members ^= member << 4 * from ^ member << 4 * to;
    walk->cells ^= cell_bit((int)from) ^ cell_bit((int)to);
    find_flags(model, walk);
    return (int)from;
}

// Grows each blank's cell into its region. The compiler does it in vectors.
HOT void flood(uint16_t regions[WALKS], const uint16_t free_cells[WALKS])
{
    enum { FIRST_COLUMN = 0x1111, LAST_COLUMN = 0x8888 };
    for (int round = 1; round < MOST_PLACES; round++)
        for (int i = 0; i < WALKS; i++) {
            uint16_t region = regions[i];
            uint16_t vertical = region << ROW_CELLS | region >> ROW_CELLS;
            uint16_t sideways = (region << 1 & ~FIRST_COLUMN) | (region >> 1 & ~LAST_COLUMN);
            regions[i] |= (vertical | sideways) & free_cells[i];
        }
}

static bool find_distances(const struct partial_model *model, struct start *starts, int count)
{
    struct downhill_walk walks[WALKS];
    uint16_t free_cells[WALKS] = {0}, regions[WALKS] = {0};
    for (int i = 0; i < count * ABSTRACTIONS; i++) {
        const struct placement *at = &starts[i / ABSTRACTIONS].placements[i % ABSTRACTIONS];
        walks[i] = (struct downhill_walk){
            .cells = at->cells, .rank = at->rank, .pattern = i % FIFTEEN_PATTERNS};
        find_flags(model, &walks[i]);
        for (int cell = 0; cell < FIFTEEN_CELLS; cell++)
            walks[i].members |= (uint64_t)at->member[cell] << 4 * cell;
        free_cells[i] = ~at->cells;
        regions[i] = cell_bit(at->blank);
    }
    uint64_t walking = ((uint64_t)1 << count * ABSTRACTIONS) - 1;
    for (int distance = 0; walking && distance <= FIFTEEN_LONGEST; distance++) {
        prefetch_walks(walks, walking);
        flood(regions, free_cells);
        for (uint64_t left = walking; left; left &= left - 1) {
            int i = __builtin_ctzll(left), blank = step_down(model, &walks[i], regions[i]);
            if (blank != NO_SLIDE) {
                free_cells[i] = ~walks[i].cells;
                regions[i] = cell_bit(blank);
                continue;
            }
            if (walks[i].rank != 0 ||
                walks[i].cells != model->table.patterns[walks[i].pattern].home)
                return false;
            starts[i / ABSTRACTIONS].node.facts.distances[i % ABSTRACTIONS] = distance;
            walking ^= (uint64_t)1 << i;
        }
    }
    return !walking;
}
