// One thread's memory for the wide search. It is all taken at the start, and never grows.
#pragma once

#include "engine/engine.h"
#include "kernel/search_context.h"

enum {
    STRANDS = 3, // boards that take turns while they are opened: one for each part of a step
    STEPS_IN_FLIGHT = 4, // on one frozen board
    STEPS_PER_LOOK = 96, // at the watch
};

#define WORKSPACE_BYTES ((size_t)64 << 20)

struct workspace {
    struct strand strands[STRANDS];

    struct step steps[STEPS_IN_FLIGHT];
    struct dive dive;
    uint32_t *leftovers;       // room to sort the places of the dive's stack
    struct frontier frozen;    // the last; it has no tickets before the first
    struct board frozen_board; // whose it is

    struct pages pages; // hold this struct too
};

size_t workspace_bytes(const struct model *model, uint32_t frontier_limit);
/** NULL when memory runs out. */
struct workspace *workspace_create(const struct model *model, const struct stepper *stepper,
                                   uint32_t frontier_limit);
void workspace_destroy(void *workspace);

/** Takes over the frontier of a strand that has frozen. */
void workspace_keep_frozen(struct workspace *workspace, struct strand *strand,
                           const struct board *board);

// The engine's `open` and `search`.
bool open_boards(void *workspace, const struct feed *feed, struct watch *watch,
                 struct error *error);
bool search_subtrees(void *workspace, const struct assignment *assignment, struct watch *watch,
                     struct findings *findings, struct error *error);
