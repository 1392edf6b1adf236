// Turns the subtrees listed in an assignment into edges on a descent's stack, only as they are
// needed.
#pragma once

#include "kernel/partial/workspace.h"

/** A node on the way down to a subtree, and the edge that was taken from it. */
struct waypoint {
    struct packed_node node;
    uint32_t edges[MOVE_COUNT], allowed;
    uint8_t taken;
};

struct partial_intake {
    const struct partial_model *model;
    const struct partial_frontier *frontier;
    struct cursor list;
    struct subtrees current; // what is left of the range that was read last
    bool failed;             // the list names a subtree that this frontier lacks

    // Subtrees come in order, so each shares most of its way with the one before.
    uint32_t way_root, way_length;
    struct waypoint way[FIFTEEN_LONGEST];
};

static inline bool partial_intake_has_more(const struct partial_intake *intake)
{
    return !intake->failed && (intake->current.count > 0 || cursor_has_more(&intake->list));
}

/** Fills the stack up to a step's edges, from beneath. The next step must take them all. Returns
 * how many steps' time this took. */
int partial_intake_admit(struct partial_intake *intake, struct descent *descent);
