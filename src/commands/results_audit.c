#include "commands/results_audit.h"

void findings_note(struct findings *findings, const struct answer *answer, const char *fault)
{
    if (findings->faults < MOST_FAULTS_SHOWN) {
        answer_name(answer, findings->first[findings->faults].name);
        findings->first[findings->faults].fault = fault;
    }
    findings->faults++;
}

void findings_move(struct findings *all, struct findings *more)
{
    for (uint64_t at = 0; at < more->faults && all->faults + at < MOST_FAULTS_SHOWN; at++)
        all->first[all->faults + at] = more->first[at];
    all->faults += more->faults;
    all->replayed += more->replayed;
    all->later_masks += more->later_masks;
    more->faults = more->replayed = more->later_masks = 0;
}

void results_audit_show_new_faults(struct results_audit *audit)
{
    const struct findings *findings = &audit->findings;
    for (; audit->shown < findings->faults && audit->shown < MOST_FAULTS_SHOWN; audit->shown++)
        console_notice(audit->console, "%s: board %s: %s", audit->path,
                       findings->first[audit->shown].name, findings->first[audit->shown].fault);
}
