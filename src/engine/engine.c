#include "engine/engine.h"

#include "deepening/bounds.h"

int64_t rule_next_bound(const struct deepening_rule *rule, int64_t bound, int64_t overflow)
{
    int64_t next = bound_after(bound, overflow, rule->least_step, rule->epsilon);
    if (rule->greatest_step && next - bound > rule->greatest_step)
        return bound_after(bound, overflow, rule->greatest_step, 0);
    return next;
}

void findings_clear(struct findings *findings)
{
    findings->effort = (struct effort){0};
    findings->overflow = findings->cost = COST_NONE;
    findings->before.size = findings->moves.size = findings->after.size = findings->marks.size = 0;
}

void findings_free(struct findings *findings)
{
    bytes_free(&findings->before);
    bytes_free(&findings->moves);
    bytes_free(&findings->after);
    bytes_free(&findings->marks);
}

bool findings_failed(const struct findings *findings)
{
    return findings->before.failed || findings->moves.failed || findings->after.failed ||
           findings->marks.failed;
}
