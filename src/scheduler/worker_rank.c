#include "scheduler/worker_rank.h"

#include "base/clock.h"
#include "scheduler/foreman.h"
#include "scheduler/thread_pool.h"

// In mid-search, a rank of one thread learns nothing from the transport but cancellations. A
// solution may cancel subtrees at any time; whole boards are cancelled only when the job stops.
static const double lone_poll_seconds[] = {[TASK_BOARDS] = 0.1, [TASK_SUBTREES] = 0.004};
// A foreman's members hold a second task, so it can let a few of their reports gather.
#define FOREMANS_POLL_SECONDS 150e-6

struct worker_rank {
    const struct master_plan *plan;
    int rank;
    struct topology topology;
    struct thread_pool *pool;
    struct courier *courier;
    struct foreman *foreman; // NULL unless this rank is one
    bool released, asked_to_stop, is_sending;
    struct task last_task;
    double last_poll;
};

/** Carries out an order for one of this rank's threads, or passes it on to its own rank. */
static void deliver(struct worker_rank *worker_rank, const struct letter *letter)
{
    if (letter->rank != worker_rank->rank) {
        courier_send(worker_rank->courier, letter);
    } else if (letter->kind == LETTER_TASK) {
        task_decode(letter->body, worker_rank->plan->config->puzzle.shape, &worker_rank->last_task);
        thread_pool_assign(worker_rank->pool, letter->thread, letter->body);
    } else if (letter->kind == LETTER_CANCEL) {
        thread_pool_cancel(worker_rank->pool, letter->thread, letter->serial);
    } else {
        worker_rank->released = true;
    }
}

static void order_task(void *context, int worker, struct cursor task)
{
    struct address to = topology_address_of(&((struct worker_rank *)context)->topology, worker);
    deliver(context, &(struct letter){LETTER_TASK, to.rank, to.thread, .body = task});
}

static void cancel_task(void *context, int worker, uint64_t serial)
{
    struct address to = topology_address_of(&((struct worker_rank *)context)->topology, worker);
    deliver(context, &(struct letter){LETTER_CANCEL, to.rank, to.thread, .serial = serial});
}

static void report_on_lot(void *context, struct cursor report)
{
    struct worker_rank *worker_rank = context;
    courier_send(worker_rank->courier,
                 &(struct letter){LETTER_LOT_REPORT, worker_rank->rank, .body = report});
}

/** Returns whether the foreman has dealt with the letter. */
static bool show_foreman(struct worker_rank *worker_rank, const struct letter *letter)
{
    int worker =
        topology_worker_at(&worker_rank->topology, (struct address){letter->rank, letter->thread});
    switch (letter->kind) {
    case LETTER_TASK:
        foreman_pass_task(worker_rank->foreman, worker, letter->body);
        return true;
    case LETTER_CANCEL:
        foreman_pass_cancel(worker_rank->foreman, worker, letter->serial);
        return true;
    case LETTER_LOT:
        foreman_take_lot(worker_rank->foreman, letter->body);
        return true;
    case LETTER_CANCEL_LOT:
        foreman_cancel_lot(worker_rank->foreman, letter->serial);
        return true;
    case LETTER_REPORT:
        return foreman_take_report(worker_rank->foreman, worker, letter->body);
    default:
        return false;
    }
}

static void handle(struct worker_rank *worker_rank, const struct letter *letter)
{
    if (worker_rank->foreman && show_foreman(worker_rank, letter))
        return;
    if (letter_is_report(letter))
        courier_send(worker_rank->courier, letter);
    else
        deliver(worker_rank, letter);
}

static bool can_skip_post(const struct worker_rank *worker_rank, double now)
{
    double gap = worker_rank->foreman ? FOREMANS_POLL_SECONDS
                                      : lone_poll_seconds[worker_rank->last_task.kind];
    return worker_rank->plan->threads[worker_rank->rank] == 1 && now < worker_rank->last_poll + gap;
}

static enum progress_outcome progress(void *context, bool searching)
{
    struct worker_rank *worker_rank = context;
    const struct transport *transport = &worker_rank->plan->transport;
    double now = clock_seconds();
    // The receiver of a long message may be waiting for this rank to call MPI.
    worker_rank->is_sending = worker_rank->is_sending && transport->is_sending(transport->context);
    if (searching && can_skip_post(worker_rank, now))
        return PROGRESS_QUIET;
    worker_rank->last_poll = now;
    if (!worker_rank->asked_to_stop && master_plan_says_stop(worker_rank->plan)) {
        worker_rank->asked_to_stop = true;
        courier_send(worker_rank->courier,
                     &(struct letter){LETTER_STOP, .rank = worker_rank->rank});
    }
    for (struct letter report = {LETTER_REPORT, .rank = worker_rank->rank};
         thread_pool_collect(worker_rank->pool, &report.thread, &report.body);)
        handle(worker_rank, &report);
    bool active = false;
    for (struct letter letter;
         !worker_rank->released && courier_receive(worker_rank->courier, &letter); active = true)
        handle(worker_rank, &letter);
    if (worker_rank->foreman)
        foreman_deal(worker_rank->foreman);
    if (courier_flush(worker_rank->courier)) {
        active = true;
        worker_rank->is_sending = transport->is_sending(transport->context);
    }
    if (worker_rank->released)
        return PROGRESS_OVER;
    return active ? PROGRESS_ACTIVE : PROGRESS_QUIET;
}

static bool appoint_foreman(struct worker_rank *worker_rank)
{
    int gang = topology_gang_of(&worker_rank->topology, worker_rank->rank);
    if (gang == NO_GANG || topology_foreman(&worker_rank->topology, gang) != worker_rank->rank)
        return true;
    worker_rank->foreman =
        foreman_create(worker_rank->plan->config, topology_gang(&worker_rank->topology, gang),
                       (struct dispatch){order_task, cancel_task, worker_rank},
                       (struct lot_reporter){report_on_lot, worker_rank});
    return worker_rank->foreman;
}

bool worker_rank_serve(const struct master_plan *plan)
{
    struct worker_rank worker_rank = {plan, .rank = plan->transport.rank};
    bool is_ready =
        topology_init(&worker_rank.topology, plan->transport.ranks, plan->threads) &&
        (worker_rank.pool =
             thread_pool_create(plan->engine, plan->config, plan->threads[worker_rank.rank])) &&
        (worker_rank.courier = courier_create(plan->transport, worker_rank.topology.group_size)) &&
        appoint_foreman(&worker_rank);
    if (is_ready)
        thread_pool_run(worker_rank.pool, progress, &worker_rank);
    foreman_destroy(worker_rank.foreman);
    courier_destroy(worker_rank.courier);
    thread_pool_destroy(worker_rank.pool);
    topology_free(&worker_rank.topology);
    return is_ready;
}
