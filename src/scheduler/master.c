#include "scheduler/master.h"

#include <stdlib.h>

#include "base/clock.h"
#include "scheduler/thread_pool.h"
#include "scheduler/topology.h"

// Engines poll about this often, but also after every board, however easy. Heeding every poll costs
// 7% on 8-puzzles, with two ranks over TCP.
#define SHORTEST_POLL_GAP 20e-6

struct master {
    struct master_plan plan;
    struct topology topology;
    struct thread_pool *pool;
    struct bytes received;
    struct scheduler *scheduler;
    const struct work_source *source;
    progress_step *step;
    bool asked_to_stop;
    double last_poll;
};

static void send_task(void *context, int worker, struct cursor task)
{
    struct master *master = context;
    struct address to = topology_address_of(&master->topology, worker);
    if (to.rank == 0)
        thread_pool_assign(master->pool, to.thread, task);
    else
        message_send(&master->plan.transport,
                     &(struct message){MESSAGE_TASK, to.rank, to.thread, .body = task});
}

static void cancel_task(void *context, int worker, uint64_t serial)
{
    struct master *master = context;
    struct address to = topology_address_of(&master->topology, worker);
    if (to.rank == 0)
        thread_pool_cancel(master->pool, to.thread, serial);
    else
        message_send(&master->plan.transport,
                     &(struct message){MESSAGE_CANCEL, to.rank, to.thread, .serial = serial});
}

// Only the threads of its own rank can share a beam, so a few boards must not all go to one rank.
static bool spread_over_ranks(struct master *master)
{
    int *workers = calloc((size_t)master->topology.workers + 1, sizeof *workers);
    if (!workers)
        return false;
    topology_interleave(&master->topology, workers);
    scheduler_order_workers(master->scheduler, workers);
    free(workers);
    return true;
}

struct master *master_create(const struct master_plan *plan)
{
    struct master *master = calloc(1, sizeof *master);
    if (!master)
        return NULL;
    master->plan = *plan;
    if (topology_init(&master->topology, plan->transport.ranks, plan->threads) &&
        (master->pool =
             thread_pool_create(plan->engine, plan->config, plan->store, plan->threads[0])) &&
        (master->scheduler = scheduler_create(plan->config, !plan->engine || plan->engine->splits,
                                              master->topology.workers,
                                              (struct dispatch){send_task, cancel_task, master})) &&
        (!plan->config->rule.beams.widest || spread_over_ranks(master)))
        return master;
    master_destroy(master);
    return NULL;
}

void master_destroy(struct master *master)
{
    if (!master)
        return;
    for (int rank = 1; master->scheduler && rank < master->plan.transport.ranks; rank++)
        message_send(&master->plan.transport, &(struct message){MESSAGE_RELEASE, .rank = rank});
    scheduler_destroy(master->scheduler);
    thread_pool_destroy(master->pool);
    bytes_free(&master->received);
    topology_free(&master->topology);
    free(master);
}

static void handle_message(struct master *master, const struct message *message, double now)
{
    struct address from = {message->rank, message->thread};
    if (message->kind == MESSAGE_STOP)
        master->asked_to_stop = true;
    else if (message->kind == MESSAGE_RECEIPT)
        scheduler_receipt(master->scheduler, message->body);
    else
        scheduler_report(master->scheduler, topology_worker_at(&master->topology, from),
                         message->body, now);
}

// Takes a bounded number, so that a flood of reports cannot hold up the progress step or a stop.
static bool receive_reports(struct master *master, double now)
{
    const struct transport *transport = &master->plan.transport;
    int own = 0, received = 0;
    for (struct message report = {.kind = MESSAGE_REPORT};
         own < TASKS_PER_WORKER * master->plan.threads[0] &&
         thread_pool_collect(master->pool, &report.thread, &report.body);
         own++)
        handle_message(master, &report, now);
    for (struct message message;
         received <= transport->ranks && message_receive(transport, &master->received, &message);
         received++)
        handle_message(master, &message, now);
    struct cursor receipt;
    if (thread_pool_poll_store(master->pool, &receipt))
        scheduler_receipt(master->scheduler, receipt);
    return own + received > 0;
}

static enum progress_outcome make_progress(void *context, bool searching)
{
    struct master *master = context;
    double now = clock_seconds();
    if (searching && now < master->last_poll + SHORTEST_POLL_GAP)
        return PROGRESS_ACTIVE;
    master->last_poll = now;
    struct error error;
    if (master->asked_to_stop || master_plan_says_stop(&master->plan)) {
        (void)error_stopped(&error);
        scheduler_stop(master->scheduler, &error);
    }
    bool active = receive_reports(master, now), more = false;
    if (master->step && scheduler_outcome(master->scheduler)->fault == FAULT_NONE &&
        !master->step(master->source->context, &more, &error))
        scheduler_stop(master->scheduler, &error);
    scheduler_tick(master->scheduler, now);
    if (active || more || searching)
        return PROGRESS_ACTIVE;
    return scheduler_is_over(master->scheduler) ? PROGRESS_OVER : PROGRESS_QUIET;
}

bool master_run(struct master *master, const struct work_source *source, progress_step *step,
                struct error *error)
{
    master->source = source;
    master->step = step;
    scheduler_begin(master->scheduler, source, clock_seconds());
    thread_pool_run(master->pool, make_progress, master);
    const struct error *outcome = scheduler_outcome(master->scheduler);
    if (outcome->fault == FAULT_NONE)
        return true;
    *error = *outcome;
    return false;
}

int master_workers(const struct master *master)
{
    return master->topology.workers;
}

struct tally master_tally(const struct master *master, int rank)
{
    struct tally total = {0};
    struct worker_range workers = topology_rank(&master->topology, rank);
    for (int worker = workers.first; worker < workers.first + workers.count; worker++) {
        struct tally tally = scheduler_tally(master->scheduler, worker);
        total.boards += tally.boards;
        total.subtree_tasks += tally.subtree_tasks;
        total.generated += tally.generated;
        total.busy_seconds += tally.busy_seconds;
    }
    return total;
}

struct longest_board master_longest_board(const struct master *master)
{
    return scheduler_longest_board(master->scheduler);
}
