// One thread's memory for the wide search. It is all taken at the start, and never grows.
#pragma once

#include "engine/engine.h"
#include "kernel/search_context.h"

enum {
    SEARCH_CONTEXTS =
        3, // boards that take turns while they are opened: one for each part of a step
    STEPS_IN_FLIGHT = 4, // on one frozen board
    STEPS_PER_POLL = 96, // at the poller
};

#define WORKSPACE_BYTES ((size_t)64 << 20)

struct workspace {
    struct search_context contexts[SEARCH_CONTEXTS];

    struct step steps[STEPS_IN_FLIGHT];
    struct dfs dfs;
    uint32_t *leftovers;            // room to sort the places of the depth-first search's stack
    struct frontier split_frontier; // the last; it has no frontier entries before the first
    struct board split_board;       // whose it is

    struct pages pages; // hold this struct too
};

size_t workspace_bytes(const struct model *model, uint32_t frontier_limit);
/** NULL when memory runs out. */
struct workspace *workspace_create(const struct model *model, const struct stepper *stepper,
                                   uint32_t frontier_limit);
void workspace_destroy(void *workspace);

/** Takes over the frontier of a search context that has frozen. */
void workspace_keep_frontier(struct workspace *workspace, struct search_context *context,
                             const struct board *board);

// The engine's `open` and `search`.
bool expand_boards(void *workspace, const struct feed *feed, struct poller *poller,
                   struct error *error);
bool search_subtrees(void *workspace, const struct assignment *assignment, struct poller *poller,
                     struct task_result *result, struct error *error);
