// Checks residuals on samples, by finding them afresh: a search forwards from the board, in which
// the blank takes single steps and members may move uphill only as often as the residual allows.
#include "tables/residuals.h"

#include "base/key_set.h"
#include "puzzle/frame.h"
#include "puzzle/scramble.h"
#include "tables/audit.h"

#include <stdlib.h>

enum { SAMPLES = 200, LONGEST_SCRAMBLE = 150 };

struct plan_end {
    uint32_t cells, rank, blank;
    uint32_t climbs; // that are still allowed
};

static struct plan_end end_of(const struct placement *placement, uint32_t climbs)
{
    return (struct plan_end){placement->cells, placement->rank, (uint32_t)placement->blank, climbs};
}

static uint32_t bit_of(const struct pattern_table *table, const struct placement *at)
{
    return bit_read(table->locate(table, at->cells, at->rank, at->blank));
}

/** Follows one plan's moves: a member's goes to `level`, another tile's to `next`. */
static void extend_plan(const struct pattern_table *table, struct plan_end end,
                        struct key_set *seen, struct key_set *level, struct key_set *next)
{
    const struct pattern *pattern = &table->pattern;
    struct placement at = placement_at(end.cells, end.rank, (int)end.blank);
    for (uint32_t near = grid_touching(&pattern->grid, cell_bit(at.blank)); near;
         near &= near - 1) {
        struct placement after = at;
        bool is_member = cells_hold(at.cells, cells_first(near));
        if (is_member)
            placement_move(&after, cells_first(near), at.blank);
        after.blank = cells_first(near);
        // Bit 1 flips on the way down from an even distance.
        bool climbs = is_member && (bit_of(table, &after) != bit_of(table, &at)) ==
                                       pattern_is_odd(pattern, at.cells);
        struct plan_end longer = end_of(&after, end.climbs - climbs);
        if (climbs <= end.climbs && key_set_find(seen, &longer) == NO_KEY)
            key_set_add(is_member ? level : next, &longer);
    }
}

/** -1 when memory runs out, or no plan gets home. */
static int find_residual(const struct pattern_table *table, const struct placement *start,
                         uint32_t climbs)
{
    const struct key_set empty = {.key_size = sizeof(struct plan_end)};
    const struct plan_end home = {table->pattern.home, 0, (uint32_t)table->pattern.blank, 0},
                          first = end_of(start, climbs);
    struct key_set seen = empty, level = empty;
    key_set_add(&level, &first);
    key_set_add(&level, &(struct plan_end){first.cells, first.rank, first.blank, 0});
    int residual = 0;
    for (; level.count && key_set_find(&seen, &home) == NO_KEY; residual++) {
        struct key_set next = empty;
        for (size_t at = 0; at < level.count; at++)
            if (key_set_add(&seen, key_set_key(&level, at)))
                extend_plan(table, *(const struct plan_end *)key_set_key(&level, at), &seen, &level,
                            &next);
        key_set_free(&level);
        level = next;
    }
    bool is_home = key_set_find(&seen, &home) != NO_KEY;
    key_set_free(&seen);
    key_set_free(&level);
    return is_home ? residual - 1 : -1;
}

static bool audit_residuals(const struct pattern_table *table, uint32_t entry_words,
                            struct build_progress *progress, struct error *error)
{
    struct shape shape = table->pattern.grid.shape;
    struct board goal = canonical_goal(shape, table->pattern.blank);
    struct random random = random_stream(table->pattern.home, 1);
    for (int sample = 0;
         sample < SAMPLES && build_progress_update(progress, (double)sample / SAMPLES); sample++) {
        struct board board =
            board_walked(shape, &goal, sample * LONGEST_SCRAMBLE / SAMPLES, &random);
        struct placement at = pattern_place(&table->pattern, &board);
        uint32_t word = (uint32_t)sample % entry_words;
        uint32_t entry = table->locate(table, at.cells, at.rank, at.blank).word[word];
        int half = (int)residual_half(entry, at.cells, at.blank),
            residual = find_residual(table, &at, word);
        bool is_capped = half == (int)(entry >> BASE_SHIFT) + GREATEST_RISE;
        if (residual < 0 || half > residual / 2 || (half < residual / 2 && !is_capped))
            return error_fail(error, "a residual is not that of its board's shortest plans");
    }
    return build_progress_check(progress, error);
}

bool residuals_audit(const struct table_identity *identity, const void *data,
                     struct build_progress *progress, struct error *error)
{
    uint16_t *column = calloc(CELL_SETS, sizeof *column);
    bool is_sound =
        (column || error_no_memory(error)) && residuals_number_sets(identity, column, error);
    for (int pattern = 0; is_sound && pattern < 2; pattern++) {
        struct pattern_table table = residuals_table(identity, pattern, data, column);
        build_progress_stage(progress, 0.25);
        is_sound = audit_distances(&table, progress, error);
        build_progress_stage(progress, 0.25);
        is_sound =
            is_sound && audit_residuals(&table, residual_entry_words(identity), progress, error);
    }
    free(column);
    return is_sound;
}
