#include "engine/engine.h"

int64_t rule_next_bound(const struct deepening_rule *rule, int64_t bound, int64_t overflow)
{
    int64_t step = (int64_t)(rule->epsilon * (double)bound);
    if (step < rule->least_step)
        step = rule->least_step;
    return bound + step > overflow ? bound + step : overflow;
}

void findings_clear(struct findings *findings)
{
    findings->effort = (struct effort){0};
    findings->overflow = findings->cost = COST_NONE;
    findings->before.size = findings->moves.size = findings->after.size = 0;
}

void findings_free(struct findings *findings)
{
    bytes_free(&findings->before);
    bytes_free(&findings->moves);
    bytes_free(&findings->after);
}

bool findings_failed(const struct findings *findings)
{
    return findings->before.failed || findings->moves.failed || findings->after.failed;
}
