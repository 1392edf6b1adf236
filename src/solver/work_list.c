#include "solver/work_list.h"

#include <stdlib.h>

#include "solver/answer.h"

// Branches come deepest first, so the last of a run hold nearly all its work.
enum { BRANCHES_PER_ONE_KEPT = 4 };

enum { MOST_SPARE_BYTES = 1 << 14 }; // that a spare work item keeps for marks
enum { MOST_SPARE_ITEMS = 128 };     // more would hold up the end of an iteration, which frees them
enum { FEW_MARKS = 64 };

static void start_waiting(struct work_list *work_list, struct work_item *item)
{
    struct cursor list = cursor_over(&item->subtrees);
    struct subtrees first = {0};
    subtrees_next(&list, &first);
    item->first_root = first.first;
    struct work_item *newest = work_list->newest_waiting, **link = &work_list->first_waiting;
    if (newest && newest->first_root <= item->first_root)
        link = &newest->next_waiting;
    while (*link && (*link)->first_root < item->first_root)
        link = &(*link)->next_waiting;
    item->next_waiting = *link;
    *link = work_list->newest_waiting = item;
    item->state = ITEM_WAITING;
    work_list->waiting.roots += item->portion.roots;
    work_list->waiting.branches += item->portion.branches;
}

static void stop_waiting(struct work_list *work_list, struct work_item *item,
                         enum work_item_state state)
{
    struct work_item **link = &work_list->first_waiting;
    while (*link != item)
        link = &(*link)->next_waiting;
    *link = item->next_waiting;
    if (work_list->newest_waiting == item)
        work_list->newest_waiting = NULL;
    item->state = state;
    work_list->waiting.roots -= item->portion.roots;
    work_list->waiting.branches -= item->portion.branches;
}

static void free_item(struct work_item *item)
{
    bytes_free(&item->subtrees);
    bytes_free(&item->marks);
    free(item);
}

static void make_spare(struct work_list *work_list, struct work_item *item)
{
    if (work_list->spare_count == MOST_SPARE_ITEMS) {
        free_item(item);
        return;
    }
    work_list->spare_count++;
    if (item->marks.capacity > MOST_SPARE_BYTES)
        bytes_free(&item->marks);
    item->next = work_list->first_spare;
    work_list->first_spare = item;
}

static struct work_item *take_spare(struct work_list *work_list)
{
    struct work_item *item = work_list->first_spare;
    if (!item)
        return calloc(1, sizeof *item);
    work_list->first_spare = item->next;
    work_list->spare_count--;
    item->subtrees.size = item->marks.size = 0;
    return item;
}

// Adds a searched work item of no effort after `previous`, or first of all.
static struct work_item *insert_after(struct work_list *work_list, struct work_item *previous)
{
    struct work_item *item = take_spare(work_list);
    if (!item)
        return NULL;
    struct work_item **link = previous ? &previous->next : &work_list->first;
    *item = (struct work_item){.previous = previous,
                               .next = *link,
                               .state = ITEM_SEARCHED,
                               .after_solution = previous && previous->after_solution,
                               .subtrees = item->subtrees,
                               .marks = item->marks,
                               .strain = previous ? previous->strain : (struct strain){0}};
    if (item->next)
        item->next->previous = item;
    return *link = item;
}

static struct work_item *insert_waiting(struct work_list *work_list, struct work_item *previous,
                                        struct cursor list)
{
    struct work_item *item = insert_after(work_list, previous);
    if (!item)
        return NULL;
    bytes_put(&item->subtrees, list.data, list.size);
    item->portion = subtrees_portion(list);
    start_waiting(work_list, item);
    return item->subtrees.failed ? NULL : item;
}

static void free_items(struct work_item *first)
{
    for (struct work_item *item = first, *next; item; item = next) {
        next = item->next;
        free_item(item);
    }
}

// Keeps the list as short as the work in hand. Returns whether the next work item was absorbed.
// A work item with many marks waits for the first, or they would be copied at every gap that
// closes.
static bool absorb_next(struct work_list *work_list, struct work_item *item)
{
    struct work_item *next = item->next;
    if (!next || item->state != ITEM_SEARCHED || next->state != ITEM_SEARCHED ||
        item->after_solution != next->after_solution)
        return false;
    if (!work_list->drops_marks) {
        if (item != work_list->first && marks_count(marks_in(&next->marks)) > FEW_MARKS)
            return false;
        marks_append(&item->marks, item->effort.expanded, marks_in(&next->marks));
    }
    effort_add(&item->effort, next->effort);
    item->next = next->next;
    if (item->next)
        item->next->previous = item;
    make_spare(work_list, next);
    return true;
}

void work_list_free(struct work_list *work_list)
{
    free_items(work_list->first);
    free_items(work_list->first_spare);
    bytes_free(&work_list->uncut);
    bytes_free(&work_list->moves);
    *work_list = (struct work_list){0};
}

// Keeps the memory of the work items, for a foreman begins thousands of work lists in a second.
static bool begin_with(struct work_list *work_list, struct cursor list, int64_t bound,
                       int64_t floor, bool branch_and_bound)
{
    while (work_list->first) {
        struct work_item *item = work_list->first;
        work_list->first = item->next;
        make_spare(work_list, item);
    }
    *work_list = (struct work_list){.bound = bound,
                                    .floor = floor,
                                    .branch_and_bound = branch_and_bound,
                                    .first_spare = work_list->first_spare,
                                    .spare_count = work_list->spare_count,
                                    .uncut = work_list->uncut,
                                    .overflow = COST_NONE,
                                    .cost = COST_NONE,
                                    .moves = work_list->moves};
    work_list->moves.size = 0;
    return !list.failed && insert_waiting(work_list, NULL, list);
}

bool work_list_begin(struct work_list *work_list, uint32_t frontier_size, int64_t bound,
                     int64_t floor, bool branch_and_bound)
{
    struct bytes all = {0};
    subtrees_put(&all, (struct subtrees){.count = frontier_size});
    bool begun = begin_with(work_list, cursor_over(&all), bound, floor, branch_and_bound);
    work_list->frontier_size = frontier_size;
    bytes_free(&all);
    return begun;
}

bool work_list_begin_part(struct work_list *work_list, const struct assignment *part, int64_t floor,
                          bool branch_and_bound)
{
    return begin_with(work_list, part->subtrees, part->bound, floor, branch_and_bound);
}

// Deals `list` out to `front`, which takes up to `most`, and `back`. Returns what the front took.
static struct portion cut(struct cursor list, struct portion most, struct bytes *front,
                          struct bytes *back)
{
    struct portion left = most;
    for (struct subtrees subtrees;
         left.roots && left.branches && subtrees_next(&list, &subtrees);) {
        uint64_t *room = subtrees.depth ? &left.branches : &left.roots;
        if (subtrees.count > *room) {
            subtrees_put(back, (struct subtrees){.first = subtrees.first + (uint32_t)*room,
                                                 .count = subtrees.count - (uint32_t)*room});
            subtrees.count = (uint32_t)*room;
        }
        subtrees_put(front, subtrees);
        *room -= subtrees.count;
    }
    bytes_put(back, list.data, list.size);
    return (struct portion){most.roots - left.roots, most.branches - left.branches};
}

/** Makes what the work item has beyond `most` wait. False when memory runs out. */
static bool keep_back(struct work_list *work_list, struct work_item *item, struct portion most)
{
    struct work_item *rest = insert_after(work_list, item);
    if (!rest)
        return false;
    struct bytes whole = item->subtrees;
    item->subtrees = work_list->uncut;
    item->subtrees.size = 0;
    work_list->uncut = whole;
    struct portion front = cut(cursor_over(&whole), most, &item->subtrees, &rest->subtrees);
    rest->portion = (struct portion){item->portion.roots - front.roots,
                                     item->portion.branches - front.branches};
    item->portion = front;
    start_waiting(work_list, rest);
    return !item->subtrees.failed && !rest->subtrees.failed;
}

struct work_item *work_list_assign(struct work_list *work_list, uint64_t most_roots,
                                   bool share_branches)
{
    struct work_item *item = work_list->first_waiting;
    stop_waiting(work_list, item, ITEM_ASSIGNED);
    work_list->lent++;

    uint64_t branches = item->portion.branches;
    struct portion most = {most_roots ? most_roots : 1, UINT64_MAX};
    if (share_branches && branches > 1)
        most.branches = branches - (branches + BRANCHES_PER_ONE_KEPT - 1) / BRANCHES_PER_ONE_KEPT;
    bool is_too_much = item->portion.roots > most.roots || branches > most.branches;
    return !is_too_much || keep_back(work_list, item, most) ? item : NULL;
}

struct work_item *work_list_extend_loan(struct work_list *work_list, struct work_item *item)
{
    struct work_item *extension = insert_after(work_list, item);
    if (extension) {
        extension->state = ITEM_ASSIGNED;
        work_list->lent++;
    }
    return extension;
}

// A solution never prunes an earlier one that costs the same, so the earliest always wins.
static int64_t bound_for(const struct work_list *work_list, const struct work_item *item)
{
    if (work_list->cost == COST_NONE || !work_list->branch_and_bound)
        return work_list->bound;
    return item->after_solution ? work_list->cost - 1 : work_list->cost;
}

struct assignment work_list_assignment(const struct work_list *work_list, const struct query *query,
                                       const struct work_item *item)
{
    return (struct assignment){*query, bound_for(work_list, item), cursor_over(&item->subtrees)};
}

// Sound because a later solution wins only by being cheaper, and none is cheaper than the floor.
bool work_list_is_needless(const struct work_list *work_list, const struct work_item *item)
{
    return item->after_solution &&
           (!work_list->branch_and_bound || work_list->cost <= work_list->floor);
}

static void drop_needless(struct work_list *work_list)
{
    for (struct work_item *item = work_list->first_waiting; item; item = item->next_waiting)
        if (work_list_is_needless(work_list, item))
            stop_waiting(work_list, item, ITEM_SEARCHED);
}

// The solution lies between `last_before` and the work item after it.
static void record_solution(struct work_list *work_list, const struct work_item *last_before,
                            const struct task_result *result)
{
    work_list->cost = result->cost;
    work_list->moves.size = 0;
    bytes_put(&work_list->moves, result->moves.data, result->moves.size);
    bool after = false;
    for (struct work_item *item = work_list->first; item; item = item->next) {
        item->after_solution = after;
        after |= item == last_before;
    }
}

bool work_list_complete(struct work_list *work_list, struct work_item *item,
                        const struct task_result *result, struct strain strain)
{
    bool wins =
        !work_list_is_needless(work_list, item) && result->cost <= bound_for(work_list, item);
    work_list->lent--;
    effort_add(&work_list->effort, result->effort);
    if (result->overflow < work_list->overflow)
        work_list->overflow = result->overflow;
    item->state = ITEM_SEARCHED;
    item->effort = result->effort;
    if (!work_list->drops_marks)
        marks_append(&item->marks, 0, marks_in(&result->marks));

    struct work_item *last_before = item;
    if (result->before.size) {
        item->strain = strain;
        last_before = insert_waiting(work_list, item, cursor_over(&result->before));
    }
    if (!last_before || (result->after.size &&
                         !insert_waiting(work_list, last_before, cursor_over(&result->after))))
        return false;
    if (wins)
        record_solution(work_list, last_before, result);
    if (work_list->cost != COST_NONE)
        drop_needless(work_list);

    struct work_item *previous = item->previous;
    if (previous && absorb_next(work_list, previous))
        item = previous;
    while (absorb_next(work_list, item))
        continue;
    return !work_list->moves.failed && !task_result_failed(result);
}

struct effort work_list_effort_before_solution(const struct work_list *work_list)
{
    struct effort effort = {0};
    for (const struct work_item *item = work_list->first; item && !item->after_solution;
         item = item->next)
        effort_add(&effort, item->effort);
    return effort;
}

struct mark work_list_reached(const struct work_list *work_list)
{
    const struct work_item *first = work_list->first, *next = first->next;
    if (first->state != ITEM_SEARCHED || !next || next->state == ITEM_SEARCHED)
        return (struct mark){0};
    return (struct mark){next->first_root, (float)first->effort.expanded};
}

double work_list_share_done(const struct work_list *work_list, struct marks outline)
{
    struct mark even = {work_list->frontier_size, 1};
    if (!marks_count(outline))
        outline = (struct marks){&even, &even + 1};
    double open = 0, all = outline.end[-1].expanded;
    for (const struct work_item *item = work_list->first; item; item = item->next) {
        if (item->state == ITEM_SEARCHED)
            continue;
        uint32_t roots = (uint32_t)item->portion.roots + (item->portion.branches > 0);
        open += marks_spot(outline, item->first_root + roots).expanded -
                marks_spot(outline, item->first_root).expanded;
    }
    return open < all ? 1 - open / all : 0;
}

void work_list_encode(const struct work_list *work_list, struct bytes *bytes)
{
    bytes_put_count(bytes, work_list->frontier_size);
    bytes_put_count(bytes, (uint64_t)work_list->bound);
    bytes_put_count(bytes, (uint64_t)work_list->floor);
    bytes_put_count(bytes, work_list->branch_and_bound);
    bytes_put_count(bytes, (uint64_t)work_list->overflow);
    bytes_put_count(bytes, (uint64_t)work_list->cost);
    bytes_put_sized(bytes, work_list->moves.data, work_list->moves.size);
    for (const struct work_item *item = work_list->first; item; item = item->next) {
        bytes_put_count(bytes, item->after_solution);
        bytes_put_count(bytes, item->state == ITEM_SEARCHED);
        if (item->state == ITEM_SEARCHED)
            effort_encode(item->effort, bytes);
        else
            bytes_put_sized(bytes, item->subtrees.data, item->subtrees.size);
    }
}

static bool are_moves(const uint8_t *moves, size_t length)
{
    for (size_t step = 0; step < length; step++)
        if (moves[step] >= MOVE_COUNT)
            return false;
    return length <= MAX_SOLUTION_LENGTH;
}

static bool lies_in_frontier(struct cursor list, uint32_t frontier_size)
{
    bool any = false;
    for (struct subtrees subtrees; subtrees_next(&list, &subtrees); any = true)
        if (!subtrees.count || (uint64_t)subtrees.first + subtrees.count > frontier_size ||
            (subtrees.depth && subtrees.count > 1) || !are_moves(subtrees.moves, subtrees.depth))
            return false;
    return any && !list.failed;
}

static struct work_item *decode_item(struct cursor *cursor, struct work_list *work_list,
                                     struct work_item *previous)
{
    bool after_solution = cursor_count_up_to(cursor, work_list->cost != COST_NONE);
    struct work_item *item = NULL;
    if (cursor_count_up_to(cursor, true)) {
        item = insert_after(work_list, previous);
        if (item) {
            item->effort = effort_decode(cursor);
            effort_add(&work_list->effort, item->effort);
        }
    } else {
        struct cursor list = cursor_sized(cursor);
        if (lies_in_frontier(list, work_list->frontier_size))
            item = insert_waiting(work_list, previous, list);
    }
    if (item)
        item->after_solution = after_solution;
    return item;
}

bool work_list_decode(struct cursor *cursor, struct work_list *work_list)
{
    work_list_free(work_list);
    work_list->frontier_size = (uint32_t)cursor_count_up_to(cursor, UINT32_MAX);
    work_list->bound = (int64_t)cursor_count_up_to(cursor, COST_NONE - 1);
    work_list->floor = (int64_t)cursor_count_up_to(cursor, (uint64_t)work_list->bound);
    work_list->branch_and_bound = cursor_count_up_to(cursor, true);
    work_list->overflow = (int64_t)cursor_count_up_to(cursor, COST_NONE);
    work_list->cost = (int64_t)cursor_count_up_to(cursor, COST_NONE);
    struct cursor moves = cursor_sized(cursor);
    bytes_put(&work_list->moves, moves.data, moves.size);
    for (struct work_item *last = NULL; cursor_has_more(cursor);) {
        last = decode_item(cursor, work_list, last);
        if (!last)
            return false;
    }
    drop_needless(work_list);
    return !cursor->failed && !work_list->moves.failed && work_list->frontier_size &&
           are_moves(moves.data, moves.size);
}
