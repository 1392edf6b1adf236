// Turns the subtrees listed in an assignment into nodes on a depth-first search's stack, a block at
// a time and only when they are needed. Each node is labelled with its root's number.
#pragma once

#include "engine/subtrees.h"
#include "kernel/frontier.h"

struct intake {
    const struct stepper *stepper;
    const struct frontier *frontier;
    struct cursor list;
    struct subtrees current; // what is left of the range that was read last
    bool failed;             // the list names a subtree that this frontier lacks
};

static inline bool intake_has_more(const struct intake *intake)
{
    return !intake->failed && (intake->current.count > 0 || cursor_has_more(&intake->list));
}

/** Admits the next block of subtrees, using a step that is not in flight. Returns how many steps
 * this cost. */
int intake_admit(struct intake *intake, struct dfs *dfs, struct step *step);
