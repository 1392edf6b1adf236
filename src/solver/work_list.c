#include "solver/work_list.h"

#include <stdlib.h>

#include "solver/answer.h"

static void start_waiting(struct work_list *list, struct work_item *item)
{
    struct cursor encoded = cursor_over(&item->subtrees);
    subtrees_next(&encoded, &item->first);
    struct work_item **link = &list->first_waiting;
    while (*link && subtrees_precede((*link)->first, item->first))
        link = &(*link)->next_waiting;
    item->next_waiting = *link;
    *link = item;
    item->state = ITEM_WAITING;
}

static void free_item(struct work_item *item)
{
    bytes_free(&item->subtrees);
    free(item);
}

// Adds a searched item of no effort after `previous`, or first of all.
static struct work_item *insert_after(struct work_list *list, struct work_item *previous)
{
    struct work_item *item = malloc(sizeof *item);
    if (!item)
        return NULL;
    struct work_item **link = previous ? &previous->next : &list->first;
    *item = (struct work_item){.previous = previous,
                               .next = *link,
                               .state = ITEM_SEARCHED,
                               .after_solution = previous && previous->after_solution,
                               .cutting = previous ? previous->cutting : (struct cutting){0}};
    if (item->next)
        item->next->previous = item;
    return *link = item;
}

static struct work_item *insert_waiting(struct work_list *list, struct work_item *previous,
                                        struct cursor encoded)
{
    struct work_item *item = insert_after(list, previous);
    if (!item)
        return NULL;
    bytes_put(&item->subtrees, encoded.data, encoded.size);
    item->portion = subtrees_portion(encoded);
    start_waiting(list, item);
    return item->subtrees.failed ? NULL : item;
}

// Joins two searched neighbours, which keeps the list as short as the work in hand. Returns whether
// it did.
static bool absorb_next(struct work_item *item)
{
    struct work_item *next = item->next;
    if (!next || item->state != ITEM_SEARCHED || next->state != ITEM_SEARCHED ||
        item->after_solution != next->after_solution)
        return false;
    effort_add(&item->effort, next->effort);
    item->next = next->next;
    if (item->next)
        item->next->previous = item;
    free_item(next);
    return true;
}

void work_list_free(struct work_list *list)
{
    for (struct work_item *item = list->first, *next; item; item = next) {
        next = item->next;
        free_item(item);
    }
    bytes_free(&list->moves);
    *list = (struct work_list){0};
}

static bool add_roots(struct work_list *list, uint32_t count)
{
    struct bytes all = {0};
    subtrees_put(&all, (struct subtrees){.count = count});
    bool added = !all.failed && insert_waiting(list, NULL, cursor_over(&all));
    bytes_free(&all);
    return added;
}

bool work_list_begin(struct work_list *list, uint32_t frontier_size, int64_t bound, int64_t floor,
                     const struct deepening_rule *rule)
{
    work_list_free(list);
    *list = (struct work_list){bound,
                               floor,
                               rule->branch_and_bound,
                               rule->probes ? 1 : frontier_size,
                               .choice.state = rule->probes ? CHOICE_WANTED : CHOICE_NONE,
                               .overflow = COST_NONE,
                               .cost = COST_NONE};
    return add_roots(list, list->frontier_size);
}

bool work_list_begin_beam(struct work_list *list, uint32_t frontier_size, int64_t bound,
                          int64_t floor, uint32_t width)
{
    work_list_free(list);
    *list = (struct work_list){bound,
                               floor,
                               .frontier_size = frontier_size,
                               .beam_width = width,
                               .overflow = COST_NONE,
                               .cost = COST_NONE};
    return add_roots(list, 1);
}

// Copies up to `most` of `encoded` to `front`, and the rest to `back`. Returns the front's size.
static struct portion cut(struct cursor encoded, struct portion most, struct bytes *front,
                          struct bytes *back)
{
    struct portion left = most;
    for (struct subtrees subtrees;
         left.roots && left.branches && subtrees_next(&encoded, &subtrees);) {
        uint64_t *room = subtrees.depth ? &left.branches : &left.roots;
        if (subtrees.count > *room) {
            subtrees_put(back, (struct subtrees){.first = subtrees.first + (uint32_t)*room,
                                                 .count = subtrees.count - (uint32_t)*room});
            subtrees.count = (uint32_t)*room;
        }
        subtrees_put(front, subtrees);
        *room -= subtrees.count;
    }
    bytes_put(back, encoded.data, encoded.size);
    return (struct portion){most.roots - left.roots, most.branches - left.branches};
}

/** Makes what the item has beyond `most` wait. False when memory runs out. */
static bool keep_back(struct work_list *list, struct work_item *item, struct portion most)
{
    struct bytes front = {0}, back = {0};
    item->portion = cut(cursor_over(&item->subtrees), most, &front, &back);
    bytes_free(&item->subtrees);
    item->subtrees = front;
    bool kept = !front.failed && !back.failed && insert_waiting(list, item, cursor_over(&back));
    bytes_free(&back);
    return kept;
}

struct work_item *work_list_assign(struct work_list *list, struct portion most)
{
    struct work_item *item = list->first_waiting;
    list->first_waiting = item->next_waiting;
    item->state = ITEM_ASSIGNED;
    list->assigned++;
    bool is_too_much = item->portion.roots > most.roots || item->portion.branches > most.branches;
    return !is_too_much || keep_back(list, item, most) ? item : NULL;
}

// A solution never prunes an earlier one that costs the same, so the earliest always wins.
static int64_t bound_for(const struct work_list *list, const struct work_item *item)
{
    if (list->cost == COST_NONE || !list->branch_and_bound)
        return list->bound;
    return item->after_solution ? list->cost - 1 : list->cost;
}

struct assignment work_list_assignment(const struct work_list *list, const struct query *query,
                                       const struct work_item *item)
{
    return (struct assignment){*query, bound_for(list, item), cursor_over(&item->subtrees),
                               list->choice, list->beam_width};
}

// Sound because a later solution wins only by being cheaper, and none is cheaper than the floor.
bool work_list_is_needless(const struct work_list *list, const struct work_item *item)
{
    return item->after_solution && (!list->branch_and_bound || list->cost <= list->floor);
}

static void drop_needless(struct work_list *list)
{
    for (struct work_item **link = &list->first_waiting, *item; (item = *link);)
        if (work_list_is_needless(list, item)) {
            item->state = ITEM_SEARCHED;
            *link = item->next_waiting;
        } else {
            link = &item->next_waiting;
        }
}

// The solution lies between `last_before` and the work item after it.
static void record_solution(struct work_list *list, const struct work_item *last_before,
                            const struct task_result *result)
{
    list->cost = result->cost;
    list->moves.size = 0;
    bytes_put(&list->moves, result->moves.data, result->moves.size);
    bool after = false;
    for (struct work_item *item = list->first; item; item = item->next) {
        item->after_solution = after;
        after |= item == last_before;
    }
}

bool work_list_complete(struct work_list *list, struct work_item *item,
                        const struct task_result *result, struct cutting cutting)
{
    bool wins = !work_list_is_needless(list, item) && result->cost <= bound_for(list, item);
    list->assigned--;
    effort_add(&list->effort, result->effort);
    if (result->overflow < list->overflow)
        list->overflow = result->overflow;
    item->state = ITEM_SEARCHED;
    item->effort = result->effort;
    item->cutting = cutting;
    bytes_free(&item->subtrees);
    if (result->choice.state == CHOICE_MADE) {
        list->choice = result->choice;
        list->frontier_size = result->choice.roots;
        item->cutting = (struct cutting){0};
    }

    struct work_item *last_before = item;
    if (result->before.size)
        last_before = insert_waiting(list, item, cursor_over(&result->before));
    if (!last_before ||
        (result->after.size && !insert_waiting(list, last_before, cursor_over(&result->after))))
        return false;
    if (wins)
        record_solution(list, last_before, result);
    if (list->cost != COST_NONE)
        drop_needless(list);

    struct work_item *previous = item->previous;
    if (previous && absorb_next(previous))
        item = previous;
    while (absorb_next(item))
        continue;
    return !list->moves.failed && !task_result_failed(result);
}

struct effort work_list_effort_before_solution(const struct work_list *list)
{
    struct effort effort = {0};
    for (const struct work_item *item = list->first; item && !item->after_solution;
         item = item->next)
        effort_add(&effort, item->effort);
    return effort;
}

// Flags in a checkpoint. Format 1 has only the first.
enum { BRANCH_AND_BOUND = 1, HAS_CHOICE = 2, IS_BEAM = 4 };

void work_list_encode(const struct work_list *list, struct bytes *bytes)
{
    bytes_put_count(bytes, list->frontier_size);
    bytes_put_count(bytes, (uint64_t)list->bound);
    bytes_put_count(bytes, (uint64_t)list->floor);
    bool has_choice = list->choice.state != CHOICE_NONE;
    bytes_put_count(bytes, list->branch_and_bound * BRANCH_AND_BOUND + has_choice * HAS_CHOICE +
                               (list->beam_width ? IS_BEAM : 0));
    if (list->beam_width)
        bytes_put_count(bytes, list->beam_width);
    if (has_choice)
        choice_encode(&list->choice, bytes);
    bytes_put_count(bytes, (uint64_t)list->overflow);
    bytes_put_count(bytes, (uint64_t)list->cost);
    bytes_put_sized(bytes, list->moves.data, list->moves.size);
    for (const struct work_item *item = list->first; item; item = item->next) {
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

static bool lies_in_frontier(struct cursor encoded, uint32_t frontier_size)
{
    bool any = false;
    for (struct subtrees subtrees; subtrees_next(&encoded, &subtrees); any = true)
        if (!subtrees.count || (uint64_t)subtrees.first + subtrees.count > frontier_size ||
            (subtrees.depth && subtrees.count > 1) || !are_moves(subtrees.moves, subtrees.depth))
            return false;
    return any && !encoded.failed;
}

static struct work_item *decode_item(struct cursor *cursor, struct work_list *list,
                                     struct work_item *previous)
{
    bool after_solution = cursor_count_up_to(cursor, list->cost != COST_NONE);
    struct work_item *item = NULL;
    if (cursor_count_up_to(cursor, true)) {
        item = insert_after(list, previous);
        if (item) {
            item->effort = effort_decode(cursor);
            effort_add(&list->effort, item->effort);
        }
    } else {
        struct cursor encoded = cursor_sized(cursor);
        if (lies_in_frontier(encoded, list->frontier_size))
            item = insert_waiting(list, previous, encoded);
    }
    if (item)
        item->after_solution = after_solution;
    return item;
}

bool work_list_decode(struct cursor *cursor, struct work_list *list)
{
    work_list_free(list);
    list->frontier_size = (uint32_t)cursor_count_up_to(cursor, UINT32_MAX);
    list->bound = (int64_t)cursor_count_up_to(cursor, COST_NONE - 1);
    list->floor = (int64_t)cursor_count_up_to(cursor, (uint64_t)list->bound);
    uint64_t flags = cursor_count_up_to(cursor, BRANCH_AND_BOUND | HAS_CHOICE | IS_BEAM);
    list->branch_and_bound = flags & BRANCH_AND_BOUND;
    if (flags & IS_BEAM)
        list->beam_width = (uint32_t)cursor_count_up_to(cursor, GREATEST_BEAM_WIDTH);
    if (flags & HAS_CHOICE)
        list->choice = choice_decode(cursor);
    list->overflow = (int64_t)cursor_count_up_to(cursor, COST_NONE);
    list->cost = (int64_t)cursor_count_up_to(cursor, COST_NONE);
    struct cursor moves = cursor_sized(cursor);
    bytes_put(&list->moves, moves.data, moves.size);
    for (struct work_item *last = NULL; cursor_has_more(cursor);) {
        last = decode_item(cursor, list, last);
        if (!last)
            return false;
    }
    drop_needless(list);
    return !cursor->failed && !list->moves.failed && list->frontier_size &&
           are_moves(moves.data, moves.size);
}
