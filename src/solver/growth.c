#include "solver/growth.h"

#include <math.h>

// Assumed until there are two iterations to compare. Those of the 15- and 24-puzzles grow by 5
// to 8.
#define USUAL_GROWTH 8.0
// Shown while an iteration outlasts its estimate.
#define NEARLY_DONE 0.99

// Over two steps, since with tile costs single steps are uneven.
double likely_growth(const struct answer *answer)
{
    const struct iteration *iterations = answer_deepening(answer).iterations;
    size_t count = answer_deepening(answer).count;
    if (count < 2)
        return USUAL_GROWTH;
    size_t steps = count == 2 ? 1 : 2;
    double grown = (1 + (double)iterations[count - 1].effort.generated) /
                   (1 + (double)iterations[count - 1 - steps].effort.generated);
    return fmax(pow(grown, 1 / (double)steps), 1);
}

// With the last iteration too, since the present one may have done little more than its probe.
double seconds_per_node(const struct board_search *search)
{
    struct effort effort = search->work_list.effort;
    struct deepening_log log = answer_deepening(&search->answer);
    if (log.count)
        effort_add(&effort, log.iterations[log.count - 1].effort);
    return effort.generated ? effort.seconds / (double)effort.generated : 0;
}

struct iteration_forecast forecast_iterations(const struct board_search *search)
{
    const struct probe_choice *choice = &search->work_list.choice;
    double hours = seconds_per_node(search) / 3600;
    return (struct iteration_forecast){hours * choice->likely_nodes,
                                       hours * choice->likely_next_nodes};
}

// A label's iteration lies below one of the board's moves, and has about its share of the board's.
// Each move along the path about halves that.
static struct effort likely_effort(const struct board_search *search)
{
    const struct probe_choice *choice = &search->work_list.choice;
    if (choice->state == CHOICE_MADE)
        return (struct effort){.generated = (uint64_t)fmin(choice->likely_nodes, 0x1p63),
                               .seconds = choice->likely_nodes * seconds_per_node(search)};
    struct deepening_log log = answer_deepening(&search->answer);
    if (!log.count || search->work_list.beam_width)
        return (struct effort){0};
    struct effort last = log.iterations[log.count - 1].effort;
    double times = likely_growth(&search->answer);
    if (search->subproblem != MAIN_PROBLEM)
        times = ldexp(times / (MOVE_COUNT - 1), -(int)search->row.step);
    return (struct effort){.generated = (uint64_t)(times * (double)last.generated),
                           .seconds = times * last.seconds};
}

double likely_seconds(const struct board_search *search)
{
    return likely_effort(search).seconds;
}

double share_done(const struct board_search *search)
{
    double likely = (double)likely_effort(search).generated;
    return likely > 0 ? fmin((double)search->work_list.effort.generated / likely, NEARLY_DONE) : 0;
}
