#include "scheduler/held_lot.h"

void held_lot_begin(struct held_lot *lot, const struct lot *order)
{
    *lot = (struct held_lot){.order = *order,
                             .work_list = lot->work_list,
                             .cuts = lot->cuts,
                             .shares = lot->shares,
                             .failure = lot->failure};
    lot->order.assignment.subtrees = lot->order.cuts = (struct cursor){0};
    lot->cuts.size = lot->shares.size = lot->failure.size = 0;
    bytes_put(&lot->cuts, order->cuts.data, order->cuts.size);
    if (work_list_begin_part(&lot->work_list, &order->assignment, order->floor,
                             order->branch_and_bound))
        lot->work_list.first->strain.is_stuck = true;
    else
        lot->failure.failed = true;
}

void held_lot_free(struct held_lot *lot)
{
    work_list_free(&lot->work_list);
    bytes_free(&lot->cuts);
    bytes_free(&lot->shares);
    bytes_free(&lot->failure);
}

// All gangs hand back their cancelled lots at once, and marks would be most of what rank 0 reads.
void held_lot_cancel(struct held_lot *lot)
{
    lot->is_cancelled = lot->work_list.drops_marks = true;
}

static bool has_failed(const struct held_lot *lot)
{
    return lot->failure.size || lot->failure.failed;
}

bool held_lot_is_open(const struct held_lot *lot)
{
    return !lot->is_cancelled && !has_failed(lot) &&
           lot->work_list.effort.seconds < lot->order.budget;
}

bool held_lot_can_lend(const struct held_lot *lot)
{
    return work_list_has_waiting(&lot->work_list) && held_lot_is_open(lot);
}

bool held_lot_is_routine(const struct held_lot *lot)
{
    return !work_list_has_waiting(&lot->work_list) && !lot->is_cancelled && !has_failed(lot) &&
           lot->work_list.cost == COST_NONE;
}

struct slice_pace held_lot_pace(const struct held_lot *lot)
{
    return lot->is_hurried ? hurried_pace(lot->order.pace) : lot->order.pace;
}

/** The end of the planned slice that has the root, or NO_CUT. */
static uint32_t cut_after(const struct held_lot *lot, uint32_t root)
{
    const uint32_t *cuts = (const uint32_t *)(const void *)lot->cuts.data;
    for (size_t at = 0; at < lot->cuts.size / sizeof *cuts; at++)
        if (cuts[at] > root)
            return cuts[at];
    return NO_CUT;
}

struct work_item *held_lot_lend(struct held_lot *lot, struct shape shape, struct bytes *encoded)
{
    const struct work_item *next = lot->work_list.first_waiting;
    struct slice_plan plan = plan_slice(held_lot_pace(lot), next, cut_after(lot, next->first_root));
    struct work_item *item = work_list_assign(&lot->work_list, plan.roots, plan.shares_branches);
    encoded->size = 0;
    if (item)
        task_encode(&(struct task){TASK_SUBTREES, plan.time_slice,
                                   .assignment = work_list_assignment(
                                       &lot->work_list, &lot->order.assignment.query, item)},
                    shape, encoded);
    if (!item || encoded->failed) {
        lot->failure.failed = true;
        return NULL;
    }
    lot->slices_out++;
    return item;
}

bool held_lot_needs(const struct held_lot *lot, const struct work_item *item)
{
    return !lot->is_cancelled && !work_list_is_needless(&lot->work_list, item);
}

void held_lot_take_back(struct held_lot *lot, struct work_item *item, int worker,
                        struct cursor message, struct task_result *result)
{
    lot->slices_out--;
    struct report report;
    if (has_failed(lot))
        return;
    lot->failure.failed = !report_decode(message, &report);
    bytes_put(&lot->failure, report.failure.data, report.failure.size);
    if (has_failed(lot))
        return;
    struct haul *haul = &report.haul;
    lot->roots_begun += haul->made.roots_begun;
    share_put(&lot->shares, (struct share){worker, report.generated, report.busy_seconds});
    struct strain strain =
        haul->made.seconds ? strain_after(haul->made) : strain_as_planned(lot->order.pace, item);
    lot->failure.failed = !task_result_next(&haul->result, result) ||
                          !work_list_complete(&lot->work_list, item, result, strain);
}

static void note_solution(struct task_result *result, const struct work_list *work_list)
{
    result->cost = work_list->cost;
    bytes_put(&result->moves, work_list->moves.data, work_list->moves.size);
}

struct lot_report held_lot_solution(const struct held_lot *lot, struct task_result *result,
                                    struct bytes *encoded)
{
    task_result_clear(result);
    note_solution(result, &lot->work_list);
    encoded->size = 0;
    task_result_encode(result, encoded);
    return (struct lot_report){.stage = LOT_SOLVED, .haul.result = cursor_over(encoded)};
}

// Effort stays on its side of every leftover, in which a solution may yet be found.
static void retell(const struct work_list *work_list, struct task_result *result,
                   struct bytes *encoded)
{
    task_result_clear(result);
    for (const struct work_item *item = work_list->first; item; item = item->next) {
        if (item->state == ITEM_SEARCHED) {
            if (!work_list->drops_marks)
                marks_append(&result->marks, result->effort.expanded, marks_in(&item->marks));
            effort_add(&result->effort, item->effort);
        } else {
            bytes_put(&result->before, item->subtrees.data, item->subtrees.size);
        }
        const struct work_item *next = item->next;
        bool meets_solution = work_list->cost != COST_NONE && !item->after_solution &&
                              (!next || next->after_solution);
        if (meets_solution)
            note_solution(result, work_list);
        if (!next || meets_solution ||
            (result->before.size && next->state == ITEM_SEARCHED &&
             (next->effort.generated || next->effort.expanded))) {
            result->overflow = work_list->overflow;
            task_result_encode(result, encoded);
            task_result_clear(result);
        }
    }
}

struct lot_report held_lot_report(const struct held_lot *lot, struct task_result *result,
                                  struct bytes *encoded)
{
    encoded->size = 0;
    if (!has_failed(lot))
        retell(&lot->work_list, result, encoded);
    struct progress_made made = {lot->roots_begun, lot->work_list.waiting.roots,
                                 lot->work_list.effort.seconds};
    return (struct lot_report){.stage = LOT_OVER,
                               cursor_over(&lot->failure),
                               {cursor_over(encoded), made},
                               cursor_over(&lot->shares)};
}
