#include "scheduler/task_size.h"

#include <math.h>

// Blocks shrink near the end, so that every worker has LAST_ROUNDS more to come.
enum { LARGEST_BLOCK = 1024, LAST_ROUNDS = 3 };

#define BLOCK_SECONDS 0.04
#define LONGEST_TIME_SLICE 0.1 // so that idle workers soon get a part of any hard board
#define BLOCK_MEMORY 0.9

enum { GROWTH_MEMORY = 4 }; // iterations
#define GROWTH_MARGIN 1.25  // slices that are too long cost more than those that are too short

#define SHORTEST_SLICE 0.0003  // several round trips of a message
#define ROOT_MEMORY (1.0 / 32) // the part of a frontier whose roots count as recent
#define MOST_PARTS 4.0         // times finer than the rest, for what a slice left over
#define HURRY 6.0              // times shorter are the slices of a gang that has run out of work
// A slice is cut short at this multiple of its aim: most end by themselves, and leave no branches.
#define OVERRUN 1.7

// A slice's part in the time that its board has taken. The larger bounds what is searched in vain
// beyond a solution; the smaller, how long workers wait at the end of the last iteration.
#define LARGEST_SLICE (1.0 / 64)
#define SMALLEST_SLICE (1.0 / 256)

// The time that the scheduler gets for each report, which grows with the age of the batch.
#define LEAST_SECONDS_PER_REPORT 10e-6
#define AMPLE_SECONDS_PER_REPORT 50e-6
#define SLICE_OF_BATCH (1.0 / 128)
#define FOREMANS_SECONDS_PER_REPORT 64e-6

// A lot's slices for each member. With more, more is searched beyond a solution.
enum { LOT_ROUNDS = 2 };
// A gang hands back the rest of a lot that has taken so many times its aim, for all to share.
#define LOT_OVERRUN 3.0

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
    return (struct block_plan){(size_t)boards, spare_workers ? 0 : LONGEST_TIME_SLICE};
}

double likely_growth(const struct answer *answer)
{
    const struct iteration *iterations = answer_iterations(answer);
    size_t count = answer_iteration_count(answer);
    count -= count && !iterations[count - 1].complete;
    if (count < 2)
        return USUAL_GROWTH;
    size_t steps = count - 1 < GROWTH_MEMORY ? count - 1 : GROWTH_MEMORY;
    double grown = (1 + (double)iterations[count - 1].effort.generated) /
                   (1 + (double)iterations[count - 1 - steps].effort.generated);
    return clamp(GROWTH_MARGIN * pow(grown, 1 / (double)steps), 1, USUAL_GROWTH);
}

double expected_root_seconds(const struct board_search *search, double growth)
{
    const struct answer *answer = &search->answer;
    size_t count = answer_iteration_count(answer);
    double last = count ? answer_iterations(answer)[count - 1].effort.seconds : 0;
    return growth * last / search->work_list.frontier_size;
}

void note_root_seconds(double *root_seconds, const struct work_list *work_list,
                       struct progress_made made)
{
    double recent = ROOT_MEMORY * work_list->frontier_size;
    *root_seconds = (recent * *root_seconds + made.seconds) / (recent + (double)made.roots_begun);
}

// One dear root says little of the many after it.
struct strain strain_after(struct progress_made made)
{
    double roots = fmax((double)made.roots_begun, (double)made.roots_left / MOST_PARTS);
    return (struct strain){made.seconds / fmax(roots, 1),
                           made.seconds > 0 && made.roots_begun <= 2};
}

// Shorter slices would swamp the scheduler with reports.
static double shortest_aim(struct workforce workforce, bool has_work_for_all)
{
    if (workforce.gang_size)
        return has_work_for_all ? workforce.gang_size * FOREMANS_SECONDS_PER_REPORT : 0;
    double reporting = has_work_for_all ? workforce.all : fmax(workforce.busy, workforce.all / 4.0);
    return clamp(workforce.batch_seconds * SLICE_OF_BATCH, reporting * LEAST_SECONDS_PER_REPORT,
                 reporting * AMPLE_SECONDS_PER_REPORT);
}

struct slice_pace pace_slices(const struct slice_outlook *outlook)
{
    int crew = outlook->workforce.crew;
    if (crew == 1)
        return (struct slice_pace){.aim = LONGEST_TIME_SLICE / OVERRUN};
    double waiting_each = outlook->root_seconds * (double)outlook->work_list->waiting.roots / crew;
    double elapsed = outlook->board_seconds / crew, aim = elapsed * LARGEST_SLICE;
    if (!outlook->has_later_work)
        aim = clamp(waiting_each / 2, elapsed * SMALLEST_SLICE, aim);
    double shortest =
        shortest_aim(outlook->workforce, outlook->has_later_work || waiting_each > SHORTEST_SLICE);
    // A second slice would double the wait of what the first leaves over, which is long already.
    bool is_held_up = !outlook->workforce.gang_size && shortest > fmax(aim, SHORTEST_SLICE);
    aim = clamp(fmax(aim, shortest), SHORTEST_SLICE, LONGEST_TIME_SLICE / OVERRUN);
    bool runs_short = waiting_each < 4 * aim;
    return (struct slice_pace){aim, outlook->root_seconds, runs_short,
                               !is_held_up && (outlook->has_later_work || !runs_short)};
}

struct slice_pace hurried_pace(struct slice_pace pace)
{
    pace.aim = fmax(pace.aim / HURRY, SHORTEST_SLICE);
    pace.has_plenty = false;
    return pace;
}

struct strain strain_as_planned(struct slice_pace pace, const struct work_item *slice)
{
    if (slice->strain.root_seconds)
        return slice->strain;
    return strain_after((struct progress_made){slice->portion.roots, .seconds = pace.aim});
}

// What a slice left over is dearer than the rest.
static double root_seconds_in(const struct work_item *item, struct slice_pace pace)
{
    return fmax(item->strain.root_seconds, pace.root_seconds);
}

uint32_t plan_cut(struct slice_pace pace, struct forecast *forecast, uint32_t root)
{
    if (!forecast->nodes_per_second)
        return NO_CUT;
    uint32_t cut = forecast_advance(forecast, pace.aim);
    return cut > root ? cut : root + 1;
}

static double roots_per_slice(struct slice_pace pace, const struct work_item *item, uint32_t cut)
{
    if (cut == NO_CUT)
        return pace.aim / root_seconds_in(item, pace);
    double roots = cut - item->first_root;
    return item->strain.root_seconds ? fmin(roots, pace.aim / item->strain.root_seconds) : roots;
}

struct slice_plan plan_slice(struct slice_pace pace, const struct work_item *item, uint32_t cut)
{
    if (!pace.root_seconds)
        return (struct slice_plan){UINT32_MAX, OVERRUN * pace.aim, false};
    return (struct slice_plan){.roots =
                                   (uint64_t)clamp(roots_per_slice(pace, item, cut), 1, UINT32_MAX),
                               .time_slice = OVERRUN * pace.aim,
                               .shares_branches = pace.runs_short && item->strain.is_stuck};
}

static struct lot_plan cut_lot(struct slice_pace pace, const struct work_item *item, int slices,
                               struct forecast forecast, struct bytes *cuts)
{
    struct lot_plan plan = {0};
    uint32_t cut = item->first_root;
    do {
        cut = plan_cut(pace, &forecast, cut);
        bytes_put(cuts, &cut, sizeof cut);
        plan.roots = cut - item->first_root;
    } while (++plan.slices < slices && plan.roots < item->portion.roots);
    return plan;
}

// Without a forecast most slices turn out nearly empty, so only half of them count.
static struct lot_plan guess_lot(struct slice_pace pace, const struct work_item *item, int slices)
{
    uint64_t roots_each = plan_slice(pace, item, NO_CUT).roots;
    slices = (int)fmin(slices, 1 + floor((double)item->portion.roots / (double)roots_each));
    return (struct lot_plan){roots_each * (uint64_t)slices, .slices = (slices + 1) / 2};
}

double lot_seconds(struct slice_pace pace, int members)
{
    return LOT_ROUNDS * members * pace.aim;
}

struct lot_plan plan_lot(struct slice_pace pace, const struct work_item *item, int members,
                         struct forecast forecast, struct bytes *cuts)
{
    cuts->size = 0;
    struct lot_plan plan = forecast.nodes_per_second && pace.root_seconds
                               ? cut_lot(pace, item, LOT_ROUNDS * members, forecast, cuts)
                               : guess_lot(pace, item, LOT_ROUNDS * members);
    plan.pace = pace;
    plan.pace.root_seconds = root_seconds_in(item, pace);
    plan.pace.runs_short = true; // within the lot, which has few slices for each member
    // If nothing is known of the roots, the first slice shows what they take.
    plan.budget = plan.pace.root_seconds ? LOT_OVERRUN * lot_seconds(pace, members) : pace.aim;
    return plan;
}
