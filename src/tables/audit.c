#include "tables/audit.h"

#include "puzzle/frame.h"

enum { SAMPLES = 4000, SCRAMBLE_MOVES = 120, SAMPLES_PER_SCRAMBLE = 10 };

static int distance_by_bits(const struct audited *audited, const struct placement *at)
{
    struct lookup lookup = {audited->table, *at, 0};
    walk_downhill(&lookup, 1);
    return lookup.distance;
}

// Bit 1 flips on the way down from an even distance.
static bool falls_by_bits(const struct audited *audited, const struct placement *at, int move)
{
    const struct pattern_table *table = audited->table;
    struct placement after = *at;
    placement_move(&after, shape_neighbour(table->pattern.grid.shape, at->blank, move), at->blank);
    bool flips = bit_read(table->locate(table, at->cells, at->rank, at->blank)) !=
                 bit_read(table->locate(table, after.cells, after.rank, after.blank));
    return flips != pattern_is_odd(&table->pattern, at->cells);
}

struct audited audited_bits(const struct pattern_table *table)
{
    return (struct audited){&table->pattern, table, distance_by_bits, falls_by_bits};
}

static int distance_of(const struct audited *audited, const struct board *board)
{
    struct placement at = pattern_place(audited->pattern, board);
    return audited->distance(audited, &at);
}

static bool agrees_with_neighbours(const struct audited *audited, const struct board *board)
{
    struct placement at = pattern_place(audited->pattern, board);
    int distance = audited->distance(audited, &at);
    for (int move = 0; move < MOVE_COUNT; move++) {
        struct board next = *board;
        int tile = board_move(audited->pattern->grid.shape, &next, move), change = 0;
        if (audited->pattern->member_of[tile] != NO_MEMBER)
            change = audited->falls(audited, &at, move) ? -1 : 1;
        if (distance_of(audited, &next) != distance + change)
            return false;
    }
    return distance != NO_DISTANCE;
}

static bool admissible_on_scramble(const struct audited *audited, struct board board,
                                   struct random *random)
{
    int members_moved = 0, last = MOVE_COUNT;
    for (int step = 0; step < SCRAMBLE_MOVES; step++) {
        int move = (int)random_below(random, MOVE_COUNT);
        int tile = move == move_opposite(last)
                       ? BLANK
                       : board_move(audited->pattern->grid.shape, &board, move);
        if (tile == BLANK)
            continue;
        last = move;
        members_moved += audited->pattern->member_of[tile] != NO_MEMBER;
        int distance = distance_of(audited, &board);
        if (distance == NO_DISTANCE || distance > members_moved)
            return false;
    }
    return true;
}

bool audit_distances(const struct audited *audited, struct build_progress *progress,
                     struct error *error)
{
    struct shape shape = audited->pattern->grid.shape;
    struct board goal = canonical_goal(shape, audited->pattern->blank);
    struct random random = random_stream(audited->pattern->home, 0);
    for (int i = 0; i < SAMPLES && build_progress_update(progress, (double)i / SAMPLES); i++) {
        struct board board = board_random(shape, &goal, &random);
        if (!agrees_with_neighbours(audited, &board))
            return error_fail(error, "a distance disagrees with those of its neighbours");
        if (i % SAMPLES_PER_SCRAMBLE == 0 && !admissible_on_scramble(audited, goal, &random))
            return error_fail(error, "a distance exceeds the moves that made its board");
    }
    return build_progress_check(progress, error);
}
