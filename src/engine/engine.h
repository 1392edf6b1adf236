// The one interface to every search. An engine does two things: it expands boards, deepening each
// until it is answered or its frontier reaches a limit, and it searches subtrees of that frontier
// under a bound. Splitting, limits, labels and resume are written once, above this.
//
// Boards, moves and costs are the puzzle's own on both sides; any relabelling stays inside.
#pragma once

#include "base/effort.h"
#include "base/error.h"
#include "engine/choice.h"
#include "engine/method.h"
#include "engine/poller.h"
#include "engine/subtrees.h"

/** A solvable board, which may be the goal itself. */
struct query {
    struct board board;
    int64_t ceiling; // costlier solutions are of no interest; COST_NONE for no ceiling
    // A bit for each first move that is known to lead above the ceiling, and so need not be tried.
    uint8_t barred_moves;
    // Unless 0, iterations after those that generate so many nodes are of no interest. An engine
    // may still run them if each of its bounds is a proved lower bound.
    uint64_t most_nodes;
    // For an engine with beams: give a lower bound at once, with the frontier hash NO_FRONTIER.
    bool wants_estimate_only;
};

enum { NO_FRONTIER = 0 };

/** Whether the two have one frontier. */
static inline bool query_starts_alike(const struct query *query, const struct query *other)
{
    return board_equals(&query->board, &other->board) && query->barred_moves == other->barred_moves;
}

enum outcome {
    OUTCOME_SOLVED,
    OUTCOME_ABOVE_CEILING,  // `lower_bound` has passed the query's ceiling
    OUTCOME_FRONTIER_LIMIT, // `search` does the iterations from `next_bound` on, or their rest
    OUTCOME_STOPPED,        // by the poller
    OUTCOME_MEMORY_LIMIT,   // the search cannot go on within its memory; `lower_bound` holds
    OUTCOME_NODE_LIMIT,     // it has generated the query's `most_nodes`; `lower_bound` holds
};

/** What expanding a board found. Its pointers hold only during the call that receives it. Apart
 * from seconds and OUTCOME_STOPPED it depends on the method and the query alone: not on the kernel,
 * the thread, or the boards expanded before it or beside it. */
struct expansion {
    enum outcome outcome;
    int64_t estimate;    // the heuristic at the start
    int64_t lower_bound; // proved; when solved, the solution's cost unless the method is inexact
    const struct iteration *iterations;
    size_t iteration_count;

    const uint8_t *moves; // when solved
    size_t length;

    int64_t next_bound;     // at the frontier limit
    uint32_t frontier_size; // at least 1
    uint64_t frontier_hash; // changes if any subtree's name would come to mean something else
};

/** Where an engine gets boards from and leaves what it found, in any order. */
struct feed {
    /** NULL when there is no more; it is not called again. A query stays valid until given back. */
    const struct query *(*take)(void *context);
    void (*give)(void *context, const struct query *query, const struct expansion *expansion);
    void *context;
};

/** Subtrees of a query that reached the frontier limit, to be searched in order under one bound. */
struct assignment {
    struct query query;
    int64_t bound;
    struct cursor subtrees;
    struct probe_choice choice;
    /** Unless 0, it is a beam over the whole board, and `subtrees` is one root that stands for it.
     *  Its overflow is COST_NONE if it has left nothing within the bound out. */
    uint32_t beam_width;
};

/** What came of an assignment. In search order it now consists of: the part that was searched and
 *  holds no solution; `before`; the solution, if any; `after`. Without a solution `after` is empty,
 *  unless a probe has made it.
 *  Searching what is left, in any pieces, adds up to the counts of one unbroken search. */
struct task_result {
    struct effort effort;
    /** The smallest f of a node that was cut off, or COST_NONE. It is within the bound only if
     *  that node was too deep for the engine. */
    int64_t overflow;
    struct bytes before;        // subtrees still to search
    int64_t cost;               // of the solution, or COST_NONE
    struct bytes moves;         // of the solution, from the query's board
    struct bytes after;         // may be left empty unless the engine has `branch_and_bound`
    struct probe_choice choice; // if a probe has made one; what is left is then named by its roots
};

/** For an engine that runs beams of its own; else all zeros. A board that reaches the frontier
 * limit gets a constructed solution, which wider and wider beams shorten. */
struct beam_rule {
    uint32_t widest;
    bool go_first;  // the first narrow ones, on an estimate alone, since expanding is slow
    bool deepens;   // between beams, to raise the lower bound
    double epsilon; // a solution within 1 + epsilon times the lower bound ends the search
};

/** How an engine's iterations follow one another. */
struct deepening_rule {
    int64_t least_step;     // the next bound is at least this far above the last,
    double epsilon;         // at least 1 + epsilon times the last, and at least the overflow
    int64_t greatest_step;  // unless 0, the most that those two may ask for
    bool branch_and_bound;  // a solution above the proved lower bound does not end its iteration
    bool sequential_counts; // work that lies after the solution in search order is not counted
    bool adapts_step;       // `least_step` is only the first step: see rule_adapted
    bool probes;            // each iteration of a split board begins with CHOICE_WANTED
    struct beam_rule beams;
};

static inline bool rule_has_only_beams(const struct deepening_rule *rule)
{
    return rule->beams.widest && !rule->beams.deepens;
}

/** The rule for the iteration that follows these complete ones. If it adapts its step, that is set
 *  so that each iteration takes a few times the work of the last. */
struct deepening_rule rule_adapted(const struct deepening_rule *rule,
                                   const struct iteration *iterations, size_t count);
int64_t rule_next_bound(const struct deepening_rule *rule, int64_t bound, int64_t overflow);

enum { MOST_ENGINE_PARTITIONS = 3 };

/** Read-only once open, and shared by all threads; each brings its own workspace. */
struct engine {
    struct deepening_rule rule;
    /** Whether `expand` leaves hard boards to `search`. If not, `search` is never called. */
    bool splits;
    /** Whether `expand` can spend more than milliseconds on a board. It then takes them singly. */
    bool expands_slowly;
    size_t beam_bytes;  // the most that a thread takes besides its workspace, while a beam runs
    const char *kernel; // the instruction set in use, or ""
    const char *tables; // names the tables in use, or ""
    /** Their partitions, each as --partition takes it, with spaces between; or "". */
    char patterns[MOST_ENGINE_PARTITIONS * PARTITION_TEXT_SIZE];

    /** NULL when memory runs out. */
    void *(*workspace_create)(const struct engine *engine);
    void (*workspace_destroy)(void *workspace);

    /** Gives back every query that it took, also when the poller stops it. False is a failure. */
    bool (*expand)(void *workspace, const struct feed *feed, struct poller *poller,
                   struct error *error);

    /** Ends at the first solution that it meets, when the subtrees run out, or when the poller says
     *  so, though never before it has made some progress. May have to expand the board again,
     *  which is not counted as effort. `result` arrives cleared. A probe or a beam cannot be done
     * in parts, so it heeds no deadline, and makes no progress if it is stopped. */
    bool (*search)(void *workspace, const struct assignment *assignment, struct poller *poller,
                   struct task_result *result, struct error *error);

    void (*close)(struct engine *engine);
};

/** Adds a partition to the engine's `patterns`, unless it is there. */
void engine_add_patterns(struct engine *engine, struct tile_partition partition);

/** Makes zeroed or used results ready for a search, keeping their memory. */
void task_result_clear(struct task_result *result);
void task_result_free(struct task_result *result);
/** Whether memory ran out while they were written. */
bool task_result_failed(const struct task_result *result);
