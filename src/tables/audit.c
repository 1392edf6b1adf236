#include "tables/audit.h"

#include "puzzle/frame.h"

enum { SAMPLES = 4000, SCRAMBLE_MOVES = 120, SAMPLES_PER_SCRAMBLE = 10 };

static int distance_of(const struct pattern_table *table, const struct board *board)
{
    struct lookup lookup = {table, pattern_place(&table->pattern, board), 0};
    walk_downhill(&lookup, 1);
    return lookup.distance;
}

static bool agrees_with_neighbours(const struct pattern_table *table, const struct board *board)
{
    int distance = distance_of(table, board);
    for (int move = 0; move < MOVE_COUNT; move++) {
        struct board next = *board;
        int tile = board_move(table->pattern.grid.shape, &next, move);
        int change = distance_of(table, &next) - distance;
        if (change * change != (table->pattern.member_of[tile] != NO_MEMBER))
            return false;
    }
    return distance != NO_DISTANCE;
}

static bool admissible_on_scramble(const struct pattern_table *table, struct board board,
                                   struct random *random)
{
    int members_moved = 0, last = MOVE_COUNT;
    for (int step = 0; step < SCRAMBLE_MOVES; step++) {
        int move = (int)random_below(random, MOVE_COUNT);
        int tile = move == move_opposite(last)
                       ? BLANK
                       : board_move(table->pattern.grid.shape, &board, move);
        if (tile == BLANK)
            continue;
        last = move;
        members_moved += table->pattern.member_of[tile] != NO_MEMBER;
        int distance = distance_of(table, &board);
        if (distance == NO_DISTANCE || distance > members_moved)
            return false;
    }
    return true;
}

bool audit_distances(const struct pattern_table *table, struct build_progress *progress,
                     struct error *error)
{
    struct shape shape = table->pattern.grid.shape;
    struct board goal = canonical_goal(shape, table->pattern.blank);
    struct random random = random_stream(table->pattern.home, 0);
    for (int i = 0; i < SAMPLES && build_progress_update(progress, (double)i / SAMPLES); i++) {
        struct board board = board_random(shape, &goal, &random);
        if (!agrees_with_neighbours(table, &board))
            return error_fail(error, "a distance disagrees with those of its neighbours");
        if (i % SAMPLES_PER_SCRAMBLE == 0 && !admissible_on_scramble(table, goal, &random))
            return error_fail(error, "a distance exceeds the moves that made its board");
    }
    return build_progress_check(progress, error);
}
