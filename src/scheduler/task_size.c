#include "scheduler/task_size.h"

#include <math.h>

// Blocks shrink near the end, so that every worker has LAST_BLOCKS more to come.
enum { LARGEST_BLOCK = 1024, LAST_BLOCKS = 3 };

#define BLOCK_SECONDS 0.04
#define BLOCK_TIME_SLICE 0.1 // so that idle workers soon get a part of any hard board
#define BLOCK_MEMORY 0.9

#define SLICES_PER_AGE 256
#define SHORTEST_SLICE 0.01
#define SLICE_PER_WORKER 20e-6
#define LONGEST_SLICE 1.0
#define FILL 0.6
#define ROOT_MEMORY (1.0 / 32)
enum { LEFTOVER_PARTS = 4 };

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
    return clamp(age / SLICES_PER_AGE, fmax(SHORTEST_SLICE, SLICE_PER_WORKER * workforce.in_job),
                 LONGEST_SLICE);
}

struct portion size_subtrees(const struct work_item *item, double root_seconds, double time_slice)
{
    root_seconds = fmax(root_seconds, item->root_seconds);
    double roots = root_seconds > 0 ? FILL * time_slice / root_seconds : UINT32_MAX;
    // Branches come deepest first, so the last few hold nearly all the work: keep those for others.
    uint64_t branches = item->portion.branches;
    uint64_t kept = (branches + LEFTOVER_PARTS - 1) / LEFTOVER_PARTS;
    return (struct portion){(uint64_t)clamp(roots, 1, UINT32_MAX),
                            branches > 1 ? branches - kept : UINT64_MAX};
}

double revise_root_seconds(double mean, uint32_t frontier_size, struct roots_done done)
{
    double recent = ROOT_MEMORY * frontier_size;
    return (recent * mean + done.seconds) / (recent + (double)done.begun);
}

// Root costs are heavy-tailed, so one slow root does not make all those after it slow: the rest is
// cut into a few parts at most.
double leftover_root_seconds(struct roots_done done)
{
    return done.seconds / fmax(fmax((double)done.begun, (double)done.left / LEFTOVER_PARTS), 1);
}
