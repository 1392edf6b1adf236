// One iteration of a split board: which subtrees wait, which are assigned, and what the searched
// ones found. Work items stay in search order, so the iteration's answer is the first of its
// cheapest solutions in that order, however the items were cut and whenever they came back.
#pragma once

#include "engine/engine.h"

enum work_item_state { ITEM_WAITING, ITEM_ASSIGNED, ITEM_SEARCHED };

/** How to cut what a task left over into further tasks. */
struct cutting {
    uint64_t last_branches; // any branches before these stay together
    struct portion part;    // of those last branches, and of the roots after them
};

struct work_item {
    struct work_item *previous, *next;
    struct work_item *next_waiting;
    enum work_item_state state;
    bool after_solution;
    struct bytes subtrees;  // unless searched
    struct subtrees first;  // of those, while it waits
    struct portion portion; // of those
    struct effort effort;   // if searched
    struct cutting cutting; // if a task left it over; else all zeros
};

/** Starts as all zeros. */
struct work_list {
    int64_t bound;
    int64_t floor; // no solution costs less
    bool branch_and_bound;
    uint32_t frontier_size;
    struct probe_choice choice;
    uint32_t beam_width; // unless 0, the list has one root, which stands for a beam

    struct work_item *first;
    struct work_item *first_waiting; // in search order; few wait, however many are assigned
    size_t assigned;

    struct effort effort; // of all who worked on it
    int64_t overflow;
    int64_t cost; // of the best solution so far, or COST_NONE
    struct bytes moves;
};

/** Makes the whole frontier wait, or the probe if the rule has one. Nothing may be assigned. False
 * when memory runs out. */
bool work_list_begin(struct work_list *list, uint32_t frontier_size, int64_t bound, int64_t floor,
                     const struct deepening_rule *rule);
/** Makes a beam wait, for solutions up to `bound`. The list keeps `frontier_size` for the iteration
 *  that may follow. */
bool work_list_begin_beam(struct work_list *list, uint32_t frontier_size, int64_t bound,
                          int64_t floor, uint32_t width);
void work_list_free(struct work_list *list);

static inline bool work_list_is_complete(const struct work_list *list)
{
    return !list->assigned && !list->first_waiting;
}

#define WHOLE_ITEM ((struct portion){UINT64_MAX, UINT64_MAX})

/** Assigns the front of the first waiting item, of which there must be one, until it has either
 *  count of `most`. Both are at least 1. The rest goes on waiting. NULL when memory runs out. */
struct work_item *work_list_assign(struct work_list *list, struct portion most);

/** The item's subtrees, under the bound that the solutions known by now leave them. */
struct assignment work_list_assignment(const struct work_list *list, const struct query *query,
                                       const struct work_item *item);
/** Whether nothing that the item might hold could change the answer. */
bool work_list_is_needless(const struct work_list *list, const struct work_item *item);

/** Records the result of an assigned item, which may be freed. What is left of it waits again, with
 *  this `cutting`. False when memory runs out. */
bool work_list_complete(struct work_list *list, struct work_item *item,
                        const struct task_result *result, struct cutting cutting);

/** What one thread, going in order, would have spent up to the solution. */
struct effort work_list_effort_before_solution(const struct work_list *list);

/** Assigned items are written as waiting. Journals hold these bytes, which run to the end. */
void work_list_encode(const struct work_list *list, struct bytes *bytes);
bool work_list_decode(struct cursor *cursor, struct work_list *list);
