#include "solver/beam_steps.h"

// Narrower beams seldom reach the goal.
enum { FIRST_WIDTH = 8 };
// Beams up to this one take milliseconds, where a slow expansion can take a second.
enum { WIDEST_TO_GO_FIRST = 128 };

bool beams_are_certified(const struct beam_rule *rule, const struct answer *answer)
{
    return answer->cost - answer->lower_bound <=
           (int64_t)fmin((double)answer->lower_bound * rule->epsilon, (double)answer->cost);
}

int64_t beams_last_bound(const struct beam_rule *rule, const struct answer *answer)
{
    int64_t bound = (int64_t)((double)answer->cost / (1 + rule->epsilon));
    return bound > answer->lower_bound ? bound : answer->lower_bound;
}

// Either a shorter solution or a higher bound may end the search, and which comes cheaper is not
// known. So the two get equal work, unless epsilon is so small that a beam would have to be nearly
// optimal: with equal work, 0.05 took 1.5 times the exact search's nodes on random 15-puzzles.
double beams_share(double epsilon)
{
    const double for_equal_work = 0.2;
    return fmin(epsilon * epsilon / (for_equal_work * for_equal_work), 1);
}

static bool is_deepening_behind(const struct beam_rule *rule, const struct answer *answer)
{
    uint64_t of_beams = 0, of_deepening = 0;
    for (size_t at = 0; at < answer_iteration_count(answer); at++) {
        const struct iteration *row = &answer_iterations(answer)[at];
        *(row->width ? &of_beams : &of_deepening) += row->effort.generated;
    }
    return (double)of_deepening * beams_share(rule->epsilon) < (double)of_beams;
}

static uint32_t last_width(const struct answer *answer)
{
    size_t beams = answer_beam_count(answer);
    return beams ? answer_iterations(answer)[beams - 1].width : 0;
}

bool beams_go_first(const struct beam_rule *rule, const struct answer *answer)
{
    return rule->go_first && last_width(answer) < WIDEST_TO_GO_FIRST;
}

uint32_t beams_next_width(const struct beam_rule *rule, const struct answer *answer)
{
    uint32_t last = last_width(answer);
    if (last >= rule->widest ||
        (rule->deepens && !beams_go_first(rule, answer) && is_deepening_behind(rule, answer)))
        return 0;
    uint32_t width = last ? 2 * last : FIRST_WIDTH;
    return width < rule->widest ? width : rule->widest;
}
