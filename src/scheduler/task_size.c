#include "scheduler/task_size.h"

#include <math.h>

// The figures are from tests/benchmarks/simulation. Those of blocks are times for two million
// boards of 50 microseconds on 64 ranks; those of slices are efficiencies on one hard board.

// Longer blocks spare rank 0, and shorter ones end more evenly. A tenth or ten times as long costs
// up to 1%.
#define BLOCK_SECONDS 0.04
enum { LARGEST_BLOCK = 1024 };
// Blocks shrink near the end, so that every worker has so many more to come. 1 is as good; 10 costs
// 9%.
enum { LAST_BLOCKS = 3 };
// The weight of earlier blocks in a board's mean cost. Going by the last block alone costs 2%.
#define BLOCK_MEMORY 0.9
// Idle workers soon get a part of any hard board. On 640 boards of a second and 64 ranks this gives
// 95.5%; a tenth of it, 95.1%; ten times it, 94.7%.
#define BLOCK_TIME_SLICE 0.1

// Long slices search far beyond the solution. A minute on 64 ranks: 97.1%; with 16, 95.4%; with
// 1,024, 97.2% for four times the reports.
#define SLICES_PER_AGE 256
// A small job gains nothing from shorter ones. A model of 16 workers gave 97.2%; with 1 ms, 96.5%.
#define SHORTEST_SLICE 0.01
// Rank 0 must keep up with the reports. Ten seconds on 1,024 ranks: 95%; with a quarter of it, 58%;
// with four times it, 93%.
#define SLICE_PER_WORKER 40e-6
// A limit, not a tuning: a kill loses the tasks that are out.
#define LONGEST_SLICE 1.0
// Ten seconds on 256 ranks: 96.0%; with 2, 95.7%; with 6, 95.5%.
#define LEFTOVER_PARTS 3

static double clamp(double value, double least, double most)
{
    return fmax(least, fmin(value, most));
}

void board_cost_note(struct board_cost *cost, double seconds, uint64_t answered)
{
    cost->seconds = BLOCK_MEMORY * cost->seconds + seconds;
    cost->boards = BLOCK_MEMORY * cost->boards + (double)answered;
    cost->answered += answered;
}

struct block_size size_block(const struct board_cost *cost, uint64_t boards_left, int workers)
{
    double by_cost = cost->seconds > 0 ? BLOCK_SECONDS * cost->boards / cost->seconds : 1;
    double by_experience = 1 + 2 * (double)cost->answered / workers;
    double by_fair_share = (double)boards_left / (LAST_BLOCKS * workers);
    double boards = clamp(fmin(by_cost, fmin(by_experience, by_fair_share)), 1, LARGEST_BLOCK);
    // With workers to spare, a hard board comes back for sharing as soon as it is split.
    bool spare_workers = boards_left < (uint64_t)workers;
    return (struct block_size){(size_t)boards, spare_workers ? 0 : BLOCK_TIME_SLICE};
}

double size_time_slice(double board_seconds, struct workforce workforce)
{
    if (workforce.on_board == 1)
        return BLOCK_TIME_SLICE;
    double age = board_seconds / workforce.on_board;
    double slice = clamp(age / SLICES_PER_AGE, SLICE_PER_WORKER * workforce.in_job, LONGEST_SLICE);
    // Idle workers wait for leftovers, and send no reports meanwhile.
    return fmax(slice * (workforce.in_job - workforce.idle) / workforce.in_job, SHORTEST_SLICE);
}

static uint64_t at_most(uint64_t count, uint64_t limit)
{
    return limit && limit < count ? limit : count;
}

struct portion size_subtrees(const struct work_item *item, double root_seconds, double time_slice)
{
    const struct cutting *cutting = &item->cutting;
    double filling = root_seconds > 0 ? time_slice / root_seconds : UINT32_MAX;
    uint64_t roots = at_most((uint64_t)clamp(filling, 1, UINT32_MAX), cutting->part.roots);
    if (item->portion.branches > cutting->last_branches)
        return (struct portion){roots, item->portion.branches - cutting->last_branches};
    return (struct portion){roots, at_most(UINT64_MAX, cutting->part.branches)};
}

static uint64_t part_of(uint64_t count)
{
    return (uint64_t)ceil((double)count / LEFTOVER_PARTS);
}

// The branches that a task has opened are many and small, beside any that it has not begun. Cut by
// their common count, the large ones would all stay in the last part.
struct cutting size_leftovers(struct cursor given, struct cursor left)
{
    struct portion portion = subtrees_portion(left);
    uint64_t unbegun = subtrees_common_end(left, given);
    uint64_t branches = unbegun ? unbegun : portion.branches;
    return (struct cutting){branches, {part_of(portion.roots), part_of(branches)}};
}
