#include "scheduler/held_lot.h"

void held_lot_begin(struct held_lot *lot, const struct lot *order)
{
    *lot = (struct held_lot){.order = *order,
                             .ledger = lot->ledger,
                             .cuts = lot->cuts,
                             .shares = lot->shares,
                             .failure = lot->failure};
    lot->order.assignment.subtrees = lot->order.cuts = (struct cursor){0};
    lot->cuts.size = lot->shares.size = lot->failure.size = 0;
    bytes_put(&lot->cuts, order->cuts.data, order->cuts.size);
    if (ledger_begin_part(&lot->ledger, &order->assignment, order->floor, order->branch_and_bound))
        lot->ledger.first->strain.is_stuck = true;
    else
        lot->failure.failed = true;
}

void held_lot_free(struct held_lot *lot)
{
    ledger_free(&lot->ledger);
    bytes_free(&lot->cuts);
    bytes_free(&lot->shares);
    bytes_free(&lot->failure);
}

// All gangs hand back their cancelled lots at once, and marks would be most of what rank 0 reads.
void held_lot_cancel(struct held_lot *lot)
{
    lot->is_cancelled = lot->ledger.drops_marks = true;
}

static bool has_failed(const struct held_lot *lot)
{
    return lot->failure.size || lot->failure.failed;
}

bool held_lot_is_open(const struct held_lot *lot)
{
    return !lot->is_cancelled && !has_failed(lot) && lot->ledger.effort.seconds < lot->order.budget;
}

bool held_lot_can_lend(const struct held_lot *lot)
{
    return ledger_has_waiting(&lot->ledger) && held_lot_is_open(lot);
}

bool held_lot_is_routine(const struct held_lot *lot)
{
    return !ledger_has_waiting(&lot->ledger) && !lot->is_cancelled && !has_failed(lot) &&
           lot->ledger.cost == COST_NONE;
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

struct piece *held_lot_lend(struct held_lot *lot, struct shape shape, struct bytes *encoded)
{
    const struct piece *next = lot->ledger.first_waiting;
    struct slice_plan plan = plan_slice(held_lot_pace(lot), next, cut_after(lot, next->first_root));
    struct piece *piece = ledger_lend(&lot->ledger, plan.roots, plan.shares_branches);
    encoded->size = 0;
    if (piece)
        task_encode(&(struct task){TASK_SUBTREES, plan.allowance,
                                   .assignment = ledger_assignment(
                                       &lot->ledger, &lot->order.assignment.query, piece)},
                    shape, encoded);
    if (!piece || encoded->failed) {
        lot->failure.failed = true;
        return NULL;
    }
    lot->slices_out++;
    return piece;
}

bool held_lot_needs(const struct held_lot *lot, const struct piece *piece)
{
    return !lot->is_cancelled && !ledger_is_needless(&lot->ledger, piece);
}

void held_lot_take_back(struct held_lot *lot, struct piece *piece, int worker,
                        struct cursor message, struct findings *findings)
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
        haul->made.seconds ? strain_after(haul->made) : strain_as_planned(lot->order.pace, piece);
    lot->failure.failed = !findings_next(&haul->findings, findings) ||
                          !ledger_settle(&lot->ledger, piece, findings, strain);
}

static void note_solution(struct findings *findings, const struct ledger *ledger)
{
    findings->cost = ledger->cost;
    bytes_put(&findings->moves, ledger->moves.data, ledger->moves.size);
}

struct lot_report held_lot_solution(const struct held_lot *lot, struct findings *findings,
                                    struct bytes *encoded)
{
    findings_clear(findings);
    note_solution(findings, &lot->ledger);
    encoded->size = 0;
    findings_encode(findings, encoded);
    return (struct lot_report){.stage = LOT_SOLVED, .haul.findings = cursor_over(encoded)};
}

// Effort stays on its side of every leftover, in which a solution may yet be found.
static void retell(const struct ledger *ledger, struct findings *findings, struct bytes *encoded)
{
    findings_clear(findings);
    for (const struct piece *piece = ledger->first; piece; piece = piece->next) {
        if (piece->state == PIECE_SEARCHED) {
            if (!ledger->drops_marks)
                marks_append(&findings->marks, findings->effort.expanded, marks_in(&piece->marks));
            effort_add(&findings->effort, piece->effort);
        } else {
            bytes_put(&findings->before, piece->subtrees.data, piece->subtrees.size);
        }
        const struct piece *next = piece->next;
        bool meets_solution =
            ledger->cost != COST_NONE && !piece->after_solution && (!next || next->after_solution);
        if (meets_solution)
            note_solution(findings, ledger);
        if (!next || meets_solution ||
            (findings->before.size && next->state == PIECE_SEARCHED &&
             (next->effort.generated || next->effort.expanded))) {
            findings->overflow = ledger->overflow;
            findings_encode(findings, encoded);
            findings_clear(findings);
        }
    }
}

struct lot_report held_lot_report(const struct held_lot *lot, struct findings *findings,
                                  struct bytes *encoded)
{
    encoded->size = 0;
    if (!has_failed(lot))
        retell(&lot->ledger, findings, encoded);
    struct progress_made made = {lot->roots_begun, lot->ledger.waiting.roots,
                                 lot->ledger.effort.seconds};
    return (struct lot_report){.stage = LOT_OVER,
                               cursor_over(&lot->failure),
                               {cursor_over(encoded), made},
                               cursor_over(&lot->shares)};
}
