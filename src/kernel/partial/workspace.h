// One thread's memory for partial expansion, and the loops that are compiled for each instruction
// set. The memory is all taken at the start, and never grows.
#pragma once

#include "kernel/partial/frontier.h"

/** The steps that take turns, and those of a group. More would crowd the first-level cache. */
enum { TURNS = 6, GROUP = 3 };
enum { PARTIAL_STEPS_PER_POLL = 256, STARTS_TOGETHER = 8 };

/** A node's root, and its moves below that root. Each move stands at its depth, the first in the
 * top bits of a word, and is stored as its opposite: paths then compare in the order of the search.
 */
enum { PATH_MOVE_BITS = 2, PATH_WORD_MOVES = 16, PATH_WORDS = 7 };
struct path {
    uint32_t root, moves[PATH_WORDS];
};

static inline void path_put(struct path *path, uint32_t depth, uint32_t move)
{
    uint32_t shift = (PATH_WORD_MOVES - 1 - depth % PATH_WORD_MOVES) * PATH_MOVE_BITS;
    path->moves[depth / PATH_WORD_MOVES] |= (uint32_t)move_opposite((int)move) << shift;
}

// Why the stack cannot overflow. Take the expanded steps that still have an edge on it, oldest
// first. A step TURNS or more places after one of them was made while that edge lay on the stack,
// so its own edges lay above it, and came from that step or a later one. The least depth among the
// nodes of a step and of all later ones therefore grows by one every TURNS places, and no depth
// exceeds the bound. Nodes above the parent of the top edge have no edges left, and are
// overwritten.
enum { MOST_STACKED_STEPS = TURNS * (FIFTEEN_LONGEST + 1) + 2 };

/** A depth-first search under one bound. All its steps share one stack. */
struct descent {
    struct partial_step steps[TURNS];
    struct path step_paths[TURNS][STEP_NODES];
    // The first STEP_NODES are for the parents of edges that come from outside.
    struct packed_node nodes[MOST_STACKED_STEPS * STEP_NODES];
    struct path paths[MOST_STACKED_STEPS * STEP_NODES];
    uint32_t edges[1 + MOST_STACKED_STEPS * STEP_EDGES]; // the first keeps those nodes in use
    uint32_t *top;
    uint32_t bound;
    int turn;
    uint64_t generated;
};

static inline uint32_t *descent_stack(struct descent *descent)
{
    return descent->edges + 1;
}

struct partial_workspace {
    struct partial_frontier frontiers[TURNS];
    int turn;
    struct start starts[STARTS_TOGETHER];

    struct descent descent;
    struct partial_frontier split; // the last whose roots were listed or searched

    const struct partial_model *model;
    const struct partial_kernel *kernel;
    struct pages pages; // all of the memory, this struct included
};

/** Why a kernel's loop returns. It concerns the step whose turn it is. */
enum pause {
    PAUSE_TO_POLL,
    PAUSE_AT_GOAL,  // the step holds it
    PAUSE_NO_EDGES, // within the bound; in a descent, too few for a step
    PAUSE_AT_LIMIT,
};

/** What a descent does as its stack runs low. */
enum descent_mode {
    DESCENT_FED,    // it pauses for more edges
    DESCENT_UNFED,  // it goes on until no edge is left and every step is expanded
    DESCENT_ENDING, // it makes no more nodes, and pauses once every step is expanded
};

struct partial_kernel {
    int boards; // whose frontiers take turns, TURNS at most
    /** Completes up to STARTS_TOGETHER starts. False if the table is wrong. */
    bool (*find_distances)(const struct partial_model *model, struct start *starts, int count);
    /** Once a frontier's stack is empty: lowers each excess by BOUND_STEP, and moves the edges that
     * are then within the bound to the stack, in a stable sort by their keys. */
    void (*raise_bound)(const struct partial_model *model, struct partial_frontier *frontier);
    /** Works on the busy frontiers, of which there must be one. Counts `steps` down to 0 at most.
     */
    enum pause (*expand)(struct partial_workspace *workspace, int *steps);
    enum pause (*descend)(const struct partial_model *model, struct descent *descent,
                          enum descent_mode mode, int *steps);
};

extern const struct partial_kernel partial_kernel_scalar; // for either table
extern const struct partial_kernel one_residual_neon, one_residual_sse41, one_residual_avx2,
    one_residual_avx512;
extern const struct partial_kernel two_residuals_neon, two_residuals_sse41, two_residuals_avx2,
    two_residuals_avx512;

/** Whether a lane holds the goal. */
static inline bool step_is_goal(const struct partial_step *step, size_t lane)
{
    return !step->facts[lane].distances[0] && !step->facts[lane].distances[1];
}

/** Makes the starts of up to STARTS_TOGETHER boards. As an interleaver's `place`. */
bool partial_place(void *workspace, const struct query *const *queries, int count,
                   uint32_t *estimates);
/** Begins the next iteration of a frontier whose stack is empty. */
void partial_deepen(const struct partial_workspace *workspace, struct partial_frontier *frontier);
/** Trades an idle frontier for `split`, where no new board overwrites it. */
void partial_keep_frontier(struct partial_workspace *workspace, struct partial_frontier *frontier);

// The engine's `expand` and `search`.
bool partial_expand_boards(void *workspace, const struct feed *feed, struct poller *poller,
                           struct error *error);
bool partial_search_subtrees(void *workspace, const struct assignment *assignment,
                             struct poller *poller, struct task_result *result,
                             struct error *error);
