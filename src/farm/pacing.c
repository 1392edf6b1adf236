#include "farm/pacing.h"

#include <math.h>

// Blocks shrink near the end, so that every worker has LAST_ROUNDS more to come.
enum { LARGEST_BLOCK = 1024, LAST_ROUNDS = 3 };

#define BLOCK_SECONDS 0.04
#define LONGEST_ALLOWANCE 0.1 // so that idle workers soon get a part of any hard board
#define SHORTEST_SLICE 0.0003 // several round trips of a message
#define OVERRUN \
    1.5 // of a slice, before it is cut short: most end by themselves, and leave no branches
#define SECONDS_PER_REPORT 6e-6 // of the schedule's own time
#define BLOCK_MEMORY 0.9
#define ROOT_MEMORY 0.95
#define USUAL_GROWTH 6.0 // of the work from one iteration to the next

// A slice's part in the time that its board has taken. The larger bounds what is searched in vain
// beyond a solution; the smaller, how long workers wait at the end of an iteration.
#define LARGEST_SLICE (1.0 / 16)
#define SMALLEST_SLICE (1.0 / 256)

static double clamp(double value, double least, double most)
{
    return fmax(least, fmin(value, most));
}

void board_pace_note(struct board_pace *pace, double seconds, uint64_t answered)
{
    pace->seconds = BLOCK_MEMORY * pace->seconds + seconds;
    pace->boards = BLOCK_MEMORY * pace->boards + (double)answered;
    pace->answered += answered;
}

struct block_plan plan_block(const struct board_pace *pace, uint64_t boards_left, int workers)
{
    double by_cost = pace->seconds > 0 ? BLOCK_SECONDS * pace->boards / pace->seconds : 1;
    double by_experience = 1 + 2 * (double)pace->answered / workers;
    double by_fair_share = (double)boards_left / (LAST_ROUNDS * workers);
    double boards = clamp(fmin(by_cost, fmin(by_experience, by_fair_share)), 1, LARGEST_BLOCK);
    // With workers to spare, a hard board comes back for sharing as soon as it freezes.
    bool spare_workers = boards_left < (uint64_t)workers;
    return (struct block_plan){(size_t)boards, spare_workers ? 0 : LONGEST_ALLOWANCE};
}

void root_pace_restart(struct root_pace *pace, const struct pursuit *pursuit)
{
    const struct answer *answer = &pursuit->answer;
    size_t count = answer_iteration_count(answer);
    double last = count ? answer_iterations(answer)[count - 1].effort.seconds : 0;
    pace->roots = 1;
    pace->seconds = USUAL_GROWTH * last / pursuit->ledger.frontier_size;
    pace->board_seconds = answer_effort(answer).seconds + pursuit->ledger.effort.seconds;
}

void root_pace_note(struct root_pace *pace, double seconds, uint64_t roots_begun)
{
    pace->seconds = ROOT_MEMORY * pace->seconds + seconds;
    pace->roots = ROOT_MEMORY * pace->roots + (double)roots_begun;
    pace->board_seconds += seconds;
}

struct slice_plan plan_slice(const struct root_pace *pace, const struct ledger *ledger, int crew)
{
    if (crew == 1)
        return (struct slice_plan){UINT64_MAX, LONGEST_ALLOWANCE, false};
    double per_root = pace->seconds / pace->roots;
    double roots_each = (double)ledger->waiting.roots / crew;
    double elapsed = pace->board_seconds / crew;
    double aim =
        clamp(per_root * roots_each / 2, elapsed * SMALLEST_SLICE, elapsed * LARGEST_SLICE);
    // Slices shorter than two rounds of reports would swamp the schedule. A small iteration ends
    // soonest with fewer workers, when dealing all slices takes as long as searching one.
    double iteration = per_root * ledger->frontier_size;
    double at_work = roots_each < 1 ? (double)ledger->lent : crew;
    double least = fmin(2 * at_work * SECONDS_PER_REPORT, sqrt(iteration * SECONDS_PER_REPORT));
    aim = fmin(fmax(aim, fmax(least, SHORTEST_SLICE)), LONGEST_ALLOWANCE / OVERRUN);
    double roots = fmax(aim / per_root, 1);
    return (struct slice_plan){(uint64_t)fmin(roots, UINT32_MAX), OVERRUN * aim,
                               roots_each >= 4 * roots};
}
