#include "scheduler/foreman.h"

#include <stdlib.h>

#include "scheduler/held_lot.h"

/** Without a lot, a task of the scheduler's. */
struct errand {
    struct held_lot *lot;
    struct work_item *item;
    bool cancelled;
};

struct member {
    uint64_t assigned, reported; // counts of tasks
    uint64_t slices;             // those of the assigned that came from lots
    int passed;                  // the scheduler's tasks that it holds
    struct errand errands[TASKS_PER_WORKER];
};

struct foreman {
    const struct search_config *config;
    struct worker_range gang;
    struct dispatch dispatch;
    struct lot_reporter reporter;
    struct held_lot *lots, *spare_lots; // the first: oldest first
    bool has_news, expects_lots;
    struct task_result result;
    struct bytes message, scratch;
    struct member members[];
};

struct foreman *foreman_create(const struct search_config *config, struct worker_range gang,
                               struct dispatch dispatch, struct lot_reporter reporter)
{
    struct foreman *foreman =
        calloc(1, sizeof *foreman + (size_t)gang.count * sizeof(struct member));
    if (foreman)
        *foreman = (struct foreman){config, gang, dispatch, .reporter = reporter};
    return foreman;
}

static void destroy_lots(struct held_lot *first)
{
    for (struct held_lot *lot = first, *next; lot; lot = next) {
        next = lot->next;
        held_lot_free(lot);
        free(lot);
    }
}

void foreman_destroy(struct foreman *foreman)
{
    if (!foreman)
        return;
    destroy_lots(foreman->lots);
    destroy_lots(foreman->spare_lots);
    task_result_free(&foreman->result);
    bytes_free(&foreman->message);
    bytes_free(&foreman->scratch);
    free(foreman);
}

static struct member *member_of(struct foreman *foreman, int worker)
{
    return &foreman->members[worker - foreman->gang.first];
}

static void assign(struct foreman *foreman, int worker, struct cursor task, struct errand errand)
{
    struct member *member = member_of(foreman, worker);
    member->errands[member->assigned++ % TASKS_PER_WORKER] = errand;
    member->slices += errand.lot != NULL;
    member->passed += errand.lot == NULL;
    foreman->dispatch.assign(foreman->dispatch.context, worker, task);
}

void foreman_pass_task(struct foreman *foreman, int worker, struct cursor task)
{
    assign(foreman, worker, task, (struct errand){0});
}

// The scheduler counts only its own tasks. No slice is newer than one of them that is still held.
void foreman_pass_cancel(struct foreman *foreman, int worker, uint64_t serial)
{
    const struct member *member = member_of(foreman, worker);
    if (member->passed)
        foreman->dispatch.cancel(foreman->dispatch.context, worker, serial + member->slices);
}

static void send_report(struct foreman *foreman, uint64_t serial, struct lot_report report)
{
    report.serial = serial;
    foreman->message.size = 0;
    lot_report_encode(&report, &foreman->message);
    foreman->reporter.report(foreman->reporter.context, cursor_over(&foreman->message));
}

static struct held_lot *first_to_lend(struct held_lot *lot)
{
    while (lot && !held_lot_can_lend(lot))
        lot = lot->next;
    return lot;
}

static void hand_back_finished_lots(struct foreman *foreman)
{
    for (struct held_lot **link = &foreman->lots, *lot; (lot = *link);) {
        if (lot->slices_out || held_lot_can_lend(lot)) {
            link = &lot->next;
            continue;
        }
        send_report(foreman, lot->order.serial,
                    held_lot_report(lot, &foreman->result, &foreman->scratch));
        *link = lot->next;
        lot->next = foreman->spare_lots;
        foreman->spare_lots = lot;
    }
}

/** After any change to a lot, which may cease to be. One that has ended as planned waits for the
 *  next report if that must come soon, since rank 0 pays for each message. */
static void review(struct foreman *foreman, struct held_lot *lot)
{
    if (held_lot_can_lend(lot))
        return;
    if (lot->slices_out && !lot->is_dealt_out) {
        lot->is_dealt_out = true;
        send_report(foreman, lot->order.serial, (struct lot_report){.stage = LOT_DEALT_OUT});
    } else if (lot->is_dealt_out && held_lot_is_routine(lot) && first_to_lend(foreman->lots)) {
        return;
    }
    hand_back_finished_lots(foreman);
}

void foreman_take_lot(struct foreman *foreman, struct cursor encoded)
{
    foreman->has_news = true;
    foreman->expects_lots = encoded.size > 0;
    if (!foreman->expects_lots)
        return;
    struct lot order = lot_decode(encoded, foreman->config->puzzle.shape);
    struct held_lot *lot = foreman->spare_lots ? foreman->spare_lots : calloc(1, sizeof *lot);
    if (!lot) {
        send_report(foreman, order.serial,
                    (struct lot_report){.stage = LOT_OVER, .failure.failed = true});
        return;
    }
    foreman->spare_lots = lot->next;
    struct held_lot **link = &foreman->lots;
    while (*link)
        link = &(*link)->next;
    *link = lot;
    held_lot_begin(lot, &order);
    review(foreman, lot);
}

static void cancel_slice(struct foreman *foreman, int at, uint64_t serial)
{
    struct errand *errand = &foreman->members[at].errands[serial % TASKS_PER_WORKER];
    if (!errand->cancelled)
        foreman->dispatch.cancel(foreman->dispatch.context, foreman->gang.first + at, serial);
    errand->cancelled = true;
}

static void cancel_unwanted_slices(struct foreman *foreman)
{
    for (int at = 0; at < foreman->gang.count; at++) {
        struct member *member = &foreman->members[at];
        for (uint64_t serial = member->reported; serial < member->assigned; serial++) {
            const struct errand *errand = &member->errands[serial % TASKS_PER_WORKER];
            if (errand->lot && !held_lot_needs(errand->lot, errand->item))
                cancel_slice(foreman, at, serial);
        }
    }
}

void foreman_cancel_lot(struct foreman *foreman, uint64_t serial)
{
    struct held_lot *lot = foreman->lots;
    while (lot && lot->order.serial != serial)
        lot = lot->next;
    if (!lot)
        return;
    held_lot_cancel(lot);
    cancel_unwanted_slices(foreman);
    review(foreman, lot);
}

bool foreman_take_report(struct foreman *foreman, int worker, struct cursor report)
{
    struct member *member = member_of(foreman, worker);
    struct errand errand = member->errands[member->reported++ % TASKS_PER_WORKER];
    struct held_lot *lot = errand.lot;
    foreman->has_news = true;
    if (!lot) {
        member->passed--;
        return false;
    }
    int64_t best = lot->work_list.cost;
    held_lot_take_back(lot, errand.item, worker, report, &foreman->result);
    if (lot->work_list.cost < best) {
        send_report(foreman, lot->order.serial,
                    held_lot_solution(lot, &foreman->result, &foreman->scratch));
        cancel_unwanted_slices(foreman);
    }
    review(foreman, lot);
    return true;
}

// The first member's thread is the foreman's own, so it is dealt to last. It is slow, and never
// waits for a message, so it gets no slice ahead.
static void deal_to_those_holding(struct foreman *foreman, uint64_t tasks)
{
    struct held_lot *lot = first_to_lend(foreman->lots);
    int last = tasks ? 1 : 0;
    for (int at = foreman->gang.count;
         at-- > last && lot && (!tasks || held_lot_pace(lot).has_plenty);) {
        const struct member *member = &foreman->members[at];
        if (member->passed || member->assigned - member->reported != tasks)
            continue;
        struct work_item *item =
            held_lot_lend(lot, foreman->config->puzzle.shape, &foreman->message);
        if (item)
            assign(foreman, foreman->gang.first + at, cursor_over(&foreman->message),
                   (struct errand){lot, item, false});
        struct held_lot *next = first_to_lend(lot);
        review(foreman, lot);
        lot = next;
    }
}

static bool has_idle_member(const struct foreman *foreman)
{
    for (int at = 0; at < foreman->gang.count; at++)
        if (foreman->members[at].assigned == foreman->members[at].reported)
            return true;
    return false;
}

// Slices that wait behind others are called back, to be cut finer for the idle.
static void hurry(struct foreman *foreman)
{
    for (int at = 0; at < foreman->gang.count; at++) {
        const struct member *member = &foreman->members[at];
        for (uint64_t serial = member->reported + 1; serial < member->assigned; serial++) {
            const struct held_lot *lot = member->errands[serial % TASKS_PER_WORKER].lot;
            if (lot && held_lot_is_open(lot))
                cancel_slice(foreman, at, serial);
        }
    }
    for (struct held_lot *lot = foreman->lots; lot; lot = lot->next)
        lot->is_hurried = true;
}

void foreman_deal(struct foreman *foreman)
{
    if (!foreman->has_news)
        return;
    foreman->has_news = false;
    for (uint64_t tasks = 0; tasks < TASKS_PER_WORKER; tasks++)
        deal_to_those_holding(foreman, tasks);
    if (!foreman->expects_lots && has_idle_member(foreman))
        hurry(foreman);
}
