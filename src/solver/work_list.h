// The account of one iteration of a split board: which subtrees wait, which are lent out, and what
// the searched ones found. Work items stay in search order, so the iteration's answer is the first
// of its cheapest solutions in that order, however the work items were cut and whenever they came
// back.
#pragma once

#include "engine/engine.h"

enum work_item_state { ITEM_WAITING, ITEM_ASSIGNED, ITEM_SEARCHED };

/** How the search fared that left a work item over. All zeros if none did. */
struct strain {
    double root_seconds;
    bool is_stuck; // a root or two took all its time
};

struct work_item {
    struct work_item *previous, *next;
    struct work_item *next_waiting;
    uint32_t first_root; // of `subtrees`
    enum work_item_state state;
    bool after_solution;
    struct bytes subtrees;  // unless searched
    struct portion portion; // of `subtrees`
    struct effort effort;   // if searched
    struct bytes marks;     // likewise; they count nodes from the work item's start
    struct strain strain;
};

/** Starts as all zeros. */
struct work_list {
    int64_t bound;
    int64_t floor; // no solution costs less
    bool branch_and_bound;
    uint32_t frontier_size;
    bool drops_marks; // since no later iteration will want them

    struct work_item *first;
    struct work_item *first_waiting;  // by their first roots; few wait, however many are lent
    struct work_item *newest_waiting; // or NULL; the next mostly belongs just after it
    struct portion waiting;
    size_t lent;
    struct work_item *first_spare; // these three spare rank 0 an allocation for each slice
    int spare_count;
    struct bytes uncut;

    struct effort effort; // of all who worked on it
    int64_t overflow;
    int64_t cost; // of the best solution so far, or COST_NONE
    struct bytes moves;
};

/** Makes the whole frontier wait. Nothing may be lent. False when memory runs out. */
bool work_list_begin(struct work_list *work_list, uint32_t frontier_size, int64_t bound,
                     int64_t floor, bool branch_and_bound);
/** For the account of a work item that another work list has lent. Such a one is never encoded. */
bool work_list_begin_part(struct work_list *work_list, const struct assignment *part, int64_t floor,
                          bool branch_and_bound);
void work_list_free(struct work_list *work_list);

static inline bool work_list_has_waiting(const struct work_list *work_list)
{
    return work_list->waiting.roots + work_list->waiting.branches > 0;
}

static inline bool work_list_is_complete(const struct work_list *work_list)
{
    return !work_list->lent && !work_list_has_waiting(work_list);
}

/** Lends the earliest waiting subtrees, of which there must be some: at least one, and at most
 *  `most_roots` roots. With `share_branches`, the largest of a run of branches are kept back for
 *  others. NULL when memory runs out. */
struct work_item *work_list_assign(struct work_list *work_list, uint64_t most_roots,
                                   bool share_branches);

/** An empty lent work item just after a lent one, for a loan that comes back in several parts.
 *  Settle it before the work list is next read. NULL when memory runs out. */
struct work_item *work_list_extend_loan(struct work_list *work_list, struct work_item *item);

/** The work item, under the bound that the solutions known by now leave it. */
struct assignment work_list_assignment(const struct work_list *work_list, const struct query *query,
                                       const struct work_item *item);
/** Whether nothing that the work item might hold could change the answer. */
bool work_list_is_needless(const struct work_list *work_list, const struct work_item *item);

/** Takes back a lent work item, which ceases to exist. What is left of it keeps `strain`. False
 * when memory runs out. */
bool work_list_complete(struct work_list *work_list, struct work_item *item,
                        const struct task_result *result, struct strain strain);

/** What one thread, going in order, would have spent up to the solution. */
struct effort work_list_effort_before_solution(const struct work_list *work_list);
/** How far the search has come without a gap; all zeros if that is not known. */
struct mark work_list_reached(const struct work_list *work_list);
/** The share of the work that is done, from 0 to 1, if it lies as in an earlier iteration's
 *  `outline`. Without one, all roots count alike. */
double work_list_share_done(const struct work_list *work_list, struct marks outline);

/** Lent work items are written as waiting. Journals hold these bytes, which run to the end. */
void work_list_encode(const struct work_list *work_list, struct bytes *bytes);
bool work_list_decode(struct cursor *cursor, struct work_list *work_list);
