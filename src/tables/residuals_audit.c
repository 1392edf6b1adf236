// Checks the tables with residuals and with flags on samples, by finding residuals afresh: a search
// forwards from the board, in which the blank takes single steps and members move only downhill,
// but for one rise in the plans of a second residual.
#include "tables/flags.h"
#include "tables/residuals.h"

#include "base/key_set.h"
#include "puzzle/frame.h"
#include "puzzle/scramble.h"
#include "tables/audit.h"

#include <stdlib.h>

enum { SAMPLES = 200, LONGEST_SCRAMBLE = 150, NO_RESIDUAL = -1 };

struct plan_end {
    uint32_t cells, rank, blank, rises_left;
};

/** Follows one plan's moves: a member's goes to `level`, another tile's to `next`. */
static void extend_plan(const struct audited *audited, struct plan_end end, struct key_set *seen,
                        struct key_set *level, struct key_set *next)
{
    const struct placement at = placement_at(end.cells, end.rank, (int)end.blank);
    for (int move = 0; move < MOVE_COUNT; move++) {
        int from = shape_neighbour(audited->pattern->grid.shape, at.blank, move);
        if (from == NO_CELL)
            continue;
        struct placement after = at;
        bool is_member = cells_hold(at.cells, from);
        if (is_member)
            placement_move(&after, from, at.blank);
        uint32_t rises = is_member && !audited->falls(audited, &at, move);
        struct plan_end longer = {after.cells, after.rank, (uint32_t)from, end.rises_left - rises};
        if (rises <= end.rises_left && key_set_find(seen, &longer) == NO_KEY)
            key_set_add(is_member ? level : next, &longer);
    }
}

static bool has_home(const struct audited *audited, const struct key_set *seen)
{
    struct plan_end home = {audited->pattern->home, 0, (uint32_t)audited->pattern->blank, 0};
    for (; home.rises_left < MOST_RESIDUALS; home.rises_left++)
        if (key_set_find(seen, &home) != NO_KEY)
            return true;
    return false;
}

/** NO_RESIDUAL when memory runs out, or no plan gets home. */
static int find_residual(const struct audited *audited, const struct placement *start,
                         uint32_t rises)
{
    const struct key_set empty = {.key_size = sizeof(struct plan_end)};
    struct key_set seen = empty, level = empty;
    key_set_add(&level,
                &(struct plan_end){start->cells, start->rank, (uint32_t)start->blank, rises});
    int residual = 0;
    for (; level.count && !has_home(audited, &seen); residual++) {
        struct key_set next = empty;
        for (size_t at = 0; at < level.count; at++)
            if (key_set_add(&seen, key_set_key(&level, at)))
                extend_plan(audited, *(const struct plan_end *)key_set_key(&level, at), &seen,
                            &level, &next);
        key_set_free(&level);
        level = next;
    }
    bool is_home = has_home(audited, &seen);
    key_set_free(&seen);
    key_set_free(&level);
    return is_home ? residual - 1 : NO_RESIDUAL;
}

/** Whether the table says of a placement what follows from its true residual, the
 *  first or the second as `rises` is 0 or 1. */
typedef bool residual_check(const struct audited *audited, struct placement at, uint32_t rises,
                            int residual);

static bool audit_pattern(const struct audited *audited, size_t residuals, residual_check *agrees,
                          struct build_progress *progress, struct error *error)
{
    build_progress_stage(progress, 0.25);
    if (!audit_distances(audited, progress, error))
        return false;
    build_progress_stage(progress, 0.25);
    struct shape shape = audited->pattern->grid.shape;
    struct board goal = canonical_goal(shape, audited->pattern->blank);
    struct random random = random_stream(audited->pattern->home, 1);
    for (int sample = 0;
         sample < SAMPLES && build_progress_update(progress, (double)sample / SAMPLES); sample++) {
        struct board board =
            board_walked(shape, &goal, sample * LONGEST_SCRAMBLE / SAMPLES, &random);
        struct placement at = pattern_place(audited->pattern, &board);
        for (uint32_t rises = 0; rises < residuals; rises++) {
            int residual = find_residual(audited, &at, rises);
            if (residual == NO_RESIDUAL || !agrees(audited, at, rises, residual))
                return error_fail(error, "a residual is not that of its board's shortest plans");
        }
    }
    return build_progress_check(progress, error);
}

static bool entry_agrees(const struct audited *audited, struct placement at, uint32_t rises,
                         int residual)
{
    (void)rises;
    const struct pattern_table *table = audited->table;
    uint32_t entry = *table->locate(table, at.cells, at.rank, at.blank).word;
    int half = (int)residual_half(entry, at.cells, at.blank);
    bool is_capped = half == (int)(entry >> BASE_SHIFT) + GREATEST_RISE;
    return half == residual / 2 || (half < residual / 2 && is_capped);
}

bool residuals_audit(const struct table_identity *identity, const void *data,
                     struct build_progress *progress, struct error *error)
{
    uint16_t *column = calloc(CELL_SETS, sizeof *column);
    bool is_sound = (column || error_no_memory(error)) && residuals_number_sets(column, error);
    for (int pattern = 0; is_sound && pattern < FIFTEEN_PATTERNS; pattern++) {
        struct pattern_table table = residuals_table(identity, pattern, data, column);
        struct audited audited = audited_bits(&table);
        is_sound = audit_pattern(&audited, 1, entry_agrees, progress, error);
    }
    free(column);
    return is_sound;
}

static int pattern_number(const struct audited *audited)
{
    return (int)(audited->pattern - ((const struct flag_table *)audited->table)->patterns);
}

static int distance_by_flags(const struct audited *audited, const struct placement *at)
{
    return flags_distance(audited->table, pattern_number(audited), *at);
}

static bool is_flagged(const struct audited *audited, const struct placement *at, int move)
{
    return *flags_at(audited->table, pattern_number(audited), at) >> move & 1;
}

static bool flags_agree(const struct audited *audited, struct placement at, uint32_t rises,
                        int residual)
{
    const uint8_t flags = flags_at(audited->table, pattern_number(audited), &at)[rises];
    for (int move = 0; move < MOVE_COUNT; move++) {
        struct placement after = at;
        after.blank = shape_neighbour(audited->pattern->grid.shape, at.blank, move);
        if (after.blank == NO_CELL)
            continue;
        bool falls = flags >> move & 1;
        if (cells_hold(at.cells, after.blank)
                ? falls != is_flagged(audited, &at, move)
                : find_residual(audited, &after, rises) != residual + (falls ? -1 : 1))
            return false;
    }
    int half = residual / 2 < GREATEST_HALF ? residual / 2 : GREATEST_HALF;
    return flags_half_residual(flags) == (half > HALF_OFFSET ? half : 0);
}

bool flags_audit(const struct table_identity *identity, const void *data,
                 struct build_progress *progress, struct error *error)
{
    struct flag_table *table = calloc(1, sizeof *table);
    if (!table)
        return error_no_memory(error);
    flag_table_init(table, identity, data);
    bool is_sound = true;
    for (int pattern = 0; is_sound && pattern < FIFTEEN_PATTERNS; pattern++) {
        struct audited audited = {&table->patterns[pattern], table, distance_by_flags, is_flagged};
        is_sound = audit_pattern(&audited, table->residuals, flags_agree, progress, error);
    }
    free(table);
    return is_sound;
}
