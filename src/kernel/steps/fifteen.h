// What the 4x4 models share: sliding a tile, and finding its pattern's new row in each view.
#pragma once

#include "kernel/fifteen_model.h"
#include "kernel/steps/rows.h"

HOT const struct fifteen_model *fifteen_of(const struct model *model)
{
    return (const struct fifteen_model *)model;
}

HOT lanes cell_in_view(const struct fifteen_model *fifteen, int view, lanes cell)
{
    return view ? look_up_byte(fifteen->tables.mirror.cell, cell) : cell;
}

HOT lanes tile_in_view(const struct fifteen_model *fifteen, int view, lanes tile)
{
    return view ? look_up_byte(fifteen->tables.mirror.tile, tile) : tile;
}

HOT lanes tile_at(const uint32_t *nodes, lanes cell)
{
    lanes half =
        choose(is_less(cell, lanes_of(8)), get(nodes, FIELD_BOARD), get(nodes, FIELD_BOARD + 1));
    return half >> cell % 8 * 4 & 15;
}

HOT void toggle_tile(uint32_t *nodes, lanes cell, lanes tile)
{
    lanes nibble = tile << cell % 8 * 4, first = only_if(is_less(cell, lanes_of(8)), nibble);
    set(nodes, FIELD_BOARD, get(nodes, FIELD_BOARD) ^ first);
    set(nodes, FIELD_BOARD + 1, get(nodes, FIELD_BOARD + 1) ^ nibble ^ first);
}

HOT lanes mirrored_if(verdict condition, const uint8_t mirror[16], lanes value)
{
    return choose(condition, look_up_byte(mirror, value), value);
}

// A move is vertical in exactly one view. There the tile passes three cells in reading order, and
// changes places with those of its own pattern; see rank_gain.
HOT void rerank(const struct fifteen_model *fifteen, uint32_t *nodes, lanes tile,
                struct sliding slide)
{
    static const uint32_t weights[16] = {0, 1, 1, 2, 6,  24,  120, 720,
                                         1, 1, 2, 6, 24, 120, 720, 5040};
    static const uint8_t transposed[16] = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
    const uint8_t *renamed = fifteen->tables.mirror.tile;
    verdict sideways = is_less(slide.from ^ slide.to, lanes_of(4));
    lanes first = mirrored_if(sideways, transposed, smaller(slide.from, slide.to));
    lanes mover = mirrored_if(sideways, renamed, tile);
    lanes own = -look_up_word(weights, mover), gain = lanes_of(0);
    for (uint32_t passed = 1; passed <= 3; passed++) {
        lanes other = tile_at(nodes, mirrored_if(sideways, transposed, first + passed));
        other = mirrored_if(sideways, renamed, other);
        lanes change = choose(is_less(other, mover), own, look_up_word(weights, other));
        gain += only_if(is_less(other ^ mover, lanes_of(8)), change);
    }
    gain = choose(is_less(slide.from, slide.to), gain, -gain) << (mover & 8) * 2;
    lanes mirrored = only_if(sideways, gain);
    set(nodes, FIELD_RANKS, get(nodes, FIELD_RANKS) + gain - mirrored);
    set(nodes, FIELD_RANKS + 1, get(nodes, FIELD_RANKS + 1) + mirrored);
}

/** Moves the tile on the board and in the ranks, and returns it. */
HOT lanes slide_tile(const struct fifteen_model *fifteen, uint32_t *nodes, struct sliding slide)
{
    lanes tile = tile_at(nodes, slide.from);
    rerank(fifteen, nodes, tile, slide);
    toggle_tile(nodes, slide.from, tile);
    toggle_tile(nodes, slide.to, tile);
    return tile;
}

/** The pattern that moved, as one view has it after the move. */
struct moved_pattern {
    verdict is_second;
    lanes cells, blank;
    lanes row; // the first word of its rank's row
};

/** Moves the tile in a view's cells. */
HOT struct moved_pattern slide_in_view(const struct fifteen_model *fifteen, uint32_t *nodes,
                                       int view, lanes tile, struct sliding slide)
{
    const struct fifteen_tables *tables = &fifteen->tables;
    verdict is_second = is_less(lanes_of(7), tile_in_view(fifteen, view, tile));
    lanes blank = cell_in_view(fifteen, view, slide.from);
    lanes swapped = lanes_bit(blank) | lanes_bit(cell_in_view(fifteen, view, slide.to));
    lanes both_views = get(nodes, FIELD_CELLS) ^ only_if(is_second, swapped) << 16 * view;
    set(nodes, FIELD_CELLS, both_views);
    lanes second = both_views >> 16 * view, ranks = get(nodes, FIELD_RANKS + view);
    return (struct moved_pattern){
        .is_second = is_second,
        .cells = choose(is_second, second, ~(second | lanes_bit(blank))) & 0xFFFF,
        .blank = blank,
        .row = choose(is_second, tables->first_word[1] + (ranks >> 16) * tables->row_words[1],
                      tables->first_word[0] + (ranks & 0xFFFF) * tables->row_words[0])};
}

HOT lanes distance_of(const uint32_t *nodes, int view, int pattern)
{
    return get(nodes, FIELD_DISTANCES) >> (16 * view + 8 * pattern) & 0xFF;
}

/** Takes the moved pattern one step up or down, by bit 1 of its new distance; see distance_after.
 */
HOT void update_distance(uint32_t *nodes, int view, verdict is_second, lanes bit)
{
    lanes distances = get(nodes, FIELD_DISTANCES);
    lanes shift = only_if(is_second, lanes_of(8)) + 16 * view;
    lanes closer = (((distances >> shift) + 1) >> 1 ^ bit) & 1;
    set(nodes, FIELD_DISTANCES, distances + ((1 - 2 * closer) << shift));
}

HOT verdict word_is_of_second(const struct fifteen_model *fifteen, lanes word)
{
    return is_less(lanes_of(fifteen->tables.first_word[1] - 1), word);
}

HOT verdict model_is_goal(const struct model *model, const uint32_t *nodes)
{
    (void)model;
    return is_equal(get(nodes, FIELD_DISTANCES) & 0xFFFF, lanes_of(0));
}

// Of each view: the place in `column`, and the row's first word, which becomes the word to read.
enum { NOTE_COLUMN, NOTE_WORD = FIFTEEN_VIEWS, FIFTEEN_NOTES = 2 * FIFTEEN_VIEWS };

HOT void model_prefetch_index(const struct model *model, const uint32_t *notes)
{
    FOR_VIEWS (view, fifteen_of(model))
        __builtin_prefetch(fifteen_of(model)->tables.column +
                           notes[(NOTE_COLUMN + view) * BLOCK_NODES]);
}

HOT void model_prefetch_entries(const struct model *model, const uint32_t *notes)
{
    FOR_VIEWS (view, fifteen_of(model))
        __builtin_prefetch(
            fifteen_of(model)->tables.words + notes[(NOTE_WORD + view) * BLOCK_NODES], 0, 2);
}
